cmake_minimum_required(VERSION 3.21)
project(shale VERSION 0.1.0 DESCRIPTION "A small, fast shader compiler" LANGUAGES C)

option(SHALE_TESTS "Build the tests" OFF)
option(SHALE_BENCH "Build the benchmark" OFF)
option(SHALE_WERROR "Treat warnings as errors" OFF)
option(SHALE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHALE_FUZZ "Build the fuzzer, with clang and SHALE_SANITIZE" OFF)
set(SHALE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Reference data for tests")

include(cmake/Flags.cmake)
include(cmake/SpirvGrammar.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)

function(shale_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.c")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# The compiler itself, which needs only libc and libm.
shale_sources(compiler_sources base ir front link pass target api)
add_library(shale_compiler STATIC ${compiler_sources})
target_include_directories(shale_compiler PUBLIC src include)
target_link_libraries(shale_compiler PUBLIC m)
set_property(SOURCE src/api/job.c PROPERTY COMPILE_DEFINITIONS SHALE_VERSION="${PROJECT_VERSION}")

include(cmake/Llvm.cmake)

# The interpreter, the simulators and what drives them.
shale_sources(run_sources run)
add_library(shale_run STATIC ${run_sources})
target_link_libraries(shale_run PUBLIC shale_compiler PkgConfig::JANSSON PkgConfig::PNG)

shale_sources(cli_sources cli)
add_executable(shale ${cli_sources})
target_link_libraries(shale PRIVATE shale_run Threads::Threads)
include(cmake/ReportPage.cmake)

shale_sources(glslc_sources glslc)
add_executable(shale-glslc ${glslc_sources} src/cli/depfile.c src/cli/files.c src/cli/folders.c
                           src/cli/jobs.c src/cli/messages.c)
target_link_libraries(shale-glslc PRIVATE shale_compiler)
add_executable(shale::glslc ALIAS shale-glslc)

# A checked build is for the tests, and is never installed.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Checked")
  set_target_properties(shale_compiler PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                  C_VISIBILITY_PRESET hidden)
  include(cmake/Library.cmake)
  include(cmake/ShaleAddShaders.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(SHALE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SHALE_BENCH)
  add_subdirectory(bench)
endif()
