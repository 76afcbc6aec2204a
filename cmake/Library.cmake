# libshale, shared and static. Each shows only the symbols of the public header.
include(GNUInstallDirs)

function(shale_publish_library target alias)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME shale EXPORT_NAME ${alias})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE m)
  add_library(shale::${alias} ALIAS ${target})
endfunction()

# Code that takes little of any compilation's time is made small. AMD's time goes to LLVM.
file(GLOB_RECURSE cold_sources src/target/amd/*.c src/ir/text/*.c)
file(GLOB_RECURSE listing_sources src/target/*/disassemble.c src/target/*/dump.c)
set_property(SOURCE ${cold_sources} ${listing_sources} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

# Together these save 3% of the time. Many Intel cores decode a jump that crosses 32 bytes anew each
# time, and `rep stos` is slow to start for a small structure.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(tuning_flags -Wa,-mbranches-within-32B-boundaries
                   -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
  target_compile_options(shale_compiler PRIVATE "$<$<CONFIG:Release>:${tuning_flags}>")
endif()

# All objects are first linked into one. Link-time optimisation thus runs once, for the libraries and
# the programs alike. In the libraries' copy the hidden symbols become local; otherwise a program
# that links the archive could not have a function of its own called `simplify`.
set(whole_object ${PROJECT_BINARY_DIR}/whole_library.o)
set(sealed_object ${PROJECT_BINARY_DIR}/sealed_library.o)
set(whole_flags -r -nostdlib)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_target_properties(shale_compiler PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
  list(APPEND whole_flags -flto=auto -flinker-output=nolto-rel -fPIC ${tuning_flags})
endif()
add_custom_command(OUTPUT ${whole_object} ${sealed_object}
  COMMAND ${CMAKE_C_COMPILER} ${whole_flags} -o ${whole_object}
          -Wl,--whole-archive $<TARGET_FILE:shale_compiler> -Wl,--no-whole-archive
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole_object} ${sealed_object}
  DEPENDS shale_compiler
  VERBATIM)
add_custom_target(shale_whole_object DEPENDS ${whole_object} ${sealed_object})

function(shale_link_whole_library program)
  target_link_options(${program} PRIVATE ${PROJECT_BINARY_DIR}/whole_library.o)
  set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS ${PROJECT_BINARY_DIR}/whole_library.o)
  add_dependencies(${program} shale_whole_object)
endfunction()
shale_link_whole_library(shale)
shale_link_whole_library(shale-glslc)

add_library(shale_shared SHARED ${sealed_object})
add_library(shale_static STATIC ${sealed_object})
add_dependencies(shale_shared shale_whole_object)
add_dependencies(shale_static shale_whole_object)
set_target_properties(shale_shared shale_static PROPERTIES LINKER_LANGUAGE C)
set_target_properties(shale_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
shale_publish_library(shale_shared shale)
shale_publish_library(shale_static static)
if(NOT SHALE_SANITIZE)
  set_target_properties(shale shale-glslc shale_shared PROPERTIES SKIP_BUILD_RPATH ON)
endif()
add_executable(shale::command ALIAS shale)
