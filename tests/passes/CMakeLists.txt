add_executable(pass_tests driver.c)
target_link_libraries(pass_tests PRIVATE shale_test_support)
shale_test(passes quick pass_tests)
