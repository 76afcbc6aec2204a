pkg_check_modules(OPENGL REQUIRED IMPORTED_TARGET egl opengl)

add_executable(bench_mali mali.c measure.c mesa.c)
target_link_libraries(bench_mali PRIVATE shale_run PkgConfig::OPENGL)

add_custom_target(bench
  COMMAND bench_mali ${SHALE_SHARED_DIR} $<TARGET_FILE:shale>
  DEPENDS bench_mali shale
  USES_TERMINAL)
