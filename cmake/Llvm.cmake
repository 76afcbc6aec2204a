# The module that the AMD targets load on first use. Without LLVM 19, all else still builds.
find_program(LLVM_CONFIG llvm-config-19)
if(LLVM_CONFIG)
  execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_includes
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${LLVM_CONFIG} --libdir OUTPUT_VARIABLE llvm_libraries
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

if(LLVM_CONFIG AND EXISTS ${llvm_includes}/llvm-c/Core.h)
  add_library(shale_llvm MODULE src/module/llvm.c)
  target_include_directories(shale_llvm PRIVATE src)
  target_include_directories(shale_llvm SYSTEM PRIVATE ${llvm_includes})
  target_link_directories(shale_llvm PRIVATE ${llvm_libraries})
  target_link_libraries(shale_llvm PRIVATE LLVM-19 Threads::Threads)
  add_dependencies(shale_compiler shale_llvm)
else()
  message(STATUS "LLVM 19 (llvm-19-dev) is missing, so the AMD targets will not run")
endif()

include(GNUInstallDirs)
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE src/target/amd/llvm/compile.c PROPERTY COMPILE_DEFINITIONS
             SHALE_LIBRARIES_FROM_PROGRAMS="${libraries_from_programs}")

# Tests find the module through DT_RPATH, which also holds when a sanitizer wraps dlopen().
target_link_libraries(shale_compiler PUBLIC ${CMAKE_DL_LIBS})
target_link_options(shale_compiler INTERFACE LINKER:--disable-new-dtags)
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
