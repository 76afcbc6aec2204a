add_executable(check_rules rules.c)
target_link_libraries(check_rules PRIVATE shale_test_support)
shale_test(random/rules quick check_rules)
