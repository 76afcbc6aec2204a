# shale_add_shaders(NAME TARGET target SOURCES file... [LINK] [OUTPUT_DIRECTORY folder]
#                   [OPTIONS flag...])
#
# Adds a target NAME, built by default, that compiles each source on its own into
# OUTPUT_DIRECTORY/FILE.EXT, or with LINK all of them into one program, OUTPUT_DIRECTORY/NAME.EXT.
# A change to an included file builds them again. NAME_OUTPUTS lists the results.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_shale_compile output sources target options)
  add_custom_command(OUTPUT ${output}
    COMMAND shale::command compile --target ${target} ${options} -o ${output}
            --depfile ${output}.d -- ${sources}
    DEPENDS ${sources} shale::command
    DEPFILE ${output}.d
    VERBATIM)
endfunction()

function(shale_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINK" "TARGET;OUTPUT_DIRECTORY" "SOURCES;OPTIONS")
  if(NOT arg_TARGET OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: shale_add_shaders(NAME TARGET target SOURCES file... [LINK] "
                        "[OUTPUT_DIRECTORY folder] [OPTIONS flag...])")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  file(MAKE_DIRECTORY ${folder})

  set(extension ${arg_TARGET})
  string(REGEX REPLACE "^mali-.*" "mbs" extension ${extension})
  string(REGEX REPLACE "^amd:.*" "elf" extension ${extension})
  string(REGEX REPLACE "^spirv$" "spv" extension ${extension})

  set(sources)
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(file ${source} NAME)
    list(APPEND sources ${source})
    if(NOT arg_LINK)
      list(APPEND outputs ${folder}/${file}.${extension})
      _shale_compile(${folder}/${file}.${extension} ${source} ${arg_TARGET} "-c;${arg_OPTIONS}")
    endif()
  endforeach()
  if(arg_LINK)
    set(outputs ${folder}/${name}.${extension})
    _shale_compile(${outputs} "${sources}" ${arg_TARGET} "${arg_OPTIONS}")
  endif()

  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
