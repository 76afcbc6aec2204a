add_library(amd_trials STATIC trial.c world.c)
target_link_libraries(amd_trials PUBLIC shale_test_support)

set(borrowed_sources files folders jobs json messages pipeline_state pipelines tasks units)
list(TRANSFORM borrowed_sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/cli/\\1.c")
add_executable(amd_pipelines pipelines.c ${borrowed_sources})
target_link_libraries(amd_pipelines PRIVATE amd_trials)
shale_test(amd/pipelines/polaris10 slow amd_pipelines amd:polaris10 3)
shale_test(amd/pipelines/gfx1030 slow amd_pipelines amd:gfx1030 4)

foreach(name facts features options)
  add_executable(amd_${name} ${name}.c)
  target_link_libraries(amd_${name} PRIVATE amd_trials)
  shale_test(amd/${name} slow amd_${name})
endforeach()

shale_test(amd/corpora slow ${CMAKE_CURRENT_SOURCE_DIR}/corpora.sh 16)
shale_test(amd/command slow ${CMAKE_CURRENT_SOURCE_DIR}/command.sh)

# What LLVM held when it gave up is never freed.
add_executable(amd_fatal_error fatal_error.c)
target_link_libraries(amd_fatal_error PRIVATE shale_test_support)
shale_test(amd/fatal_error slow ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
           $<TARGET_FILE:amd_fatal_error>)
