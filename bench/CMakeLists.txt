pkg_check_modules(OPENGL REQUIRED IMPORTED_TARGET egl opengl)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(shale_bench ${bench_sources} ${PROJECT_SOURCE_DIR}/src/cli/files.c)
target_link_libraries(shale_bench PRIVATE shale_compiler PkgConfig::OPENGL ${CMAKE_DL_LIBS})
if(COMMAND shale_link_whole_library)
  shale_link_whole_library(shale_bench)
endif()

set(SHALE_BENCH_PARTS all CACHE STRING "Any of mali, spirv, processes and growth, between commas")
add_custom_target(bench
  COMMAND shale_bench ${SHALE_SHARED_DIR} $<TARGET_FILE:shale> ${PROJECT_BINARY_DIR}/shaderc
          ${SHALE_BENCH_PARTS} $<$<STREQUAL:${SHALE_BENCH_PARTS},all>:${PROJECT_SOURCE_DIR}/docs>
  DEPENDS shale_bench shale
  USES_TERMINAL)
