add_executable(script_tests driver.c)
target_link_libraries(script_tests PRIVATE shale_test_support)
shale_test(scripts quick script_tests)
