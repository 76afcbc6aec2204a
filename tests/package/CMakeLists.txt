foreach(example engine mali_driver)
  add_executable(example_${example} ${PROJECT_SOURCE_DIR}/examples/${example}.c)
  target_link_libraries(example_${example} PRIVATE shale_compiler)
endforeach()

shale_test(examples/engine quick example_engine)
shale_test(examples/mali_driver quick example_mali_driver)
set_tests_properties(examples/engine PROPERTIES PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ bytes of code")
set_tests_properties(examples/mali_driver PROPERTIES PASS_REGULAR_EXPRESSION
                     "GP: [1-9][0-9]+ bytes.*row 0: transform.*PP: [1-9][0-9]* bytes")
