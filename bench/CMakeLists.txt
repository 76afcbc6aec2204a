pkg_check_modules(OPENGL REQUIRED IMPORTED_TARGET egl opengl vulkan)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
set(borrowed_sources files folders jobs json messages pipeline_state pipelines tasks units)
list(TRANSFORM borrowed_sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/cli/\\1.c")
add_executable(shale_bench ${bench_sources} ${borrowed_sources})
target_link_libraries(shale_bench PRIVATE shale_compiler PkgConfig::OPENGL PkgConfig::JANSSON
                                          Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(shale_bench PRIVATE LINKER:--wrap=dlsym) # see amd.c
if(COMMAND shale_link_whole_library)
  shale_link_whole_library(shale_bench)
endif()

set(SHALE_BENCH_PARTS all CACHE STRING "Any of mali, spirv, amd, processes and growth, between commas")
add_custom_target(bench
  COMMAND shale_bench ${SHALE_SHARED_DIR} $<TARGET_FILE:shale> ${PROJECT_BINARY_DIR}/shaderc
          ${SHALE_BENCH_PARTS} $<$<STREQUAL:${SHALE_BENCH_PARTS},all>:${PROJECT_SOURCE_DIR}/docs>
  DEPENDS shale_bench shale shale-glslc
  USES_TERMINAL)
