add_executable(compile_rows compile_rows.c)
target_link_libraries(compile_rows PRIVATE shale_test_support)
shale_test(conformance/compile slow ${PROJECT_SOURCE_DIR}/tests/conformance/with_piglit.sh
  $<TARGET_FILE:compile_rows> tests/compile/known-failures.txt)
