add_executable(repeat_inputs repeat.c harness.c)
target_link_libraries(repeat_inputs PRIVATE shale_test_support)
shale_test(fuzz/found quick repeat_inputs)

if(SHALE_FUZZ)
  add_executable(fuzzer fuzzer.c harness.c)
  target_link_libraries(fuzzer PRIVATE shale_test_support)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
