set(with_data ${CMAKE_CURRENT_SOURCE_DIR}/with_data.sh)

add_executable(mali_reencode reencode.c)
target_link_libraries(mali_reencode PRIVATE shale_run)
shale_test(mali/reencode slow ${with_data} baselines/lima-code.jsonl.xz $<TARGET_FILE:mali_reencode>)

add_executable(mali_calibrate calibrate.c)
target_link_libraries(mali_calibrate PRIVATE shale_run)
shale_test(mali/calibrate slow ${with_data} mali/draws.jsonl.xz $<TARGET_FILE:mali_calibrate>)
shale_test(mali/gp_limits quick bash tests/mali/gp_limits.sh)
shale_test(mali/code_quality quick bash tests/mali/code_quality.sh)

shale_test(mali/captures slow ${PROJECT_SOURCE_DIR}/tests/conformance/with_piglit.sh
  ${CMAKE_CURRENT_SOURCE_DIR}/captures.sh 4)
