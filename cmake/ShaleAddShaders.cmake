# shale_add_shaders(NAME TARGET target SOURCES file... [LINK] [OUTPUT_DIRECTORY folder]
#                   [OPTIONS flag...])
#
# Adds a target NAME, built by default, that compiles each source on its own into
# OUTPUT_DIRECTORY/FILE.EXT, or with LINK all of them into one program, OUTPUT_DIRECTORY/NAME.EXT.
# NAME_OUTPUTS lists the results. See docs/library.md.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Adds the rule for one run of the command, and appends the files that it writes to `outputs`.
function(_shale_compile stem sources target options)
  set(extension ${target})
  string(REGEX REPLACE "^mali-.*" "mbs" extension ${extension})
  string(REGEX REPLACE "^amd:.*" "elf" extension ${extension})
  string(REGEX REPLACE "^spirv$" "spv" extension ${extension})

  set(written ${stem}.${extension})
  if(extension STREQUAL "elf" AND sources MATCHES "\\.geom(\\.glsl)?$")
    set(written ${stem}.geom.elf ${stem}.copy.elf)
  endif()
  foreach(file IN LISTS written)
    if(file IN_LIST outputs)
      message(FATAL_ERROR "shale_add_shaders: two sources would both make ${file}. "
                          "Give each a call and an OUTPUT_DIRECTORY of its own.")
    endif()
  endforeach()

  add_custom_command(OUTPUT ${written}
    COMMAND shale::command compile --target ${target} ${options} -o ${stem}.${extension}
            --depfile ${stem}.${extension}.d -- ${sources}
    DEPENDS ${sources} shale::command
    DEPFILE ${stem}.${extension}.d
    VERBATIM)
  set(outputs ${outputs} ${written} PARENT_SCOPE)
endfunction()

function(shale_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINK" "TARGET;OUTPUT_DIRECTORY" "SOURCES;OPTIONS")
  if(NOT arg_TARGET OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: shale_add_shaders(NAME TARGET target SOURCES file... [LINK] "
                        "[OUTPUT_DIRECTORY folder] [OPTIONS flag...])")
  endif()
  # The others write a file for each hardware stage, and only compiling tells which those are.
  if(arg_LINK AND NOT arg_TARGET MATCHES "^(mali-.*|spirv|ir)$")
    message(FATAL_ERROR "shale_add_shaders: LINK needs a target that keeps a program in one file, "
                        "which ${arg_TARGET} does not.")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  file(MAKE_DIRECTORY ${folder})

  set(sources "")
  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(file ${source} NAME)
    list(APPEND sources ${source})
    if(NOT arg_LINK)
      _shale_compile(${folder}/${file} ${source} ${arg_TARGET} "-c;${arg_OPTIONS}")
    endif()
  endforeach()
  if(arg_LINK)
    _shale_compile(${folder}/${name} "${sources}" ${arg_TARGET} "${arg_OPTIONS}")
  endif()

  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
