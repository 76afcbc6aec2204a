add_executable(run_rows run_rows.c)
target_link_libraries(run_rows PRIVATE shale_test_support)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS suites.txt)
file(STRINGS suites.txt suites REGEX "^[a-z]")
if(NOT TARGET shale_llvm)
  list(FILTER suites EXCLUDE REGEX " amd:")
endif()
foreach(suite IN LISTS suites)
  separate_arguments(words UNIX_COMMAND "${suite}")
  list(SUBLIST words 0 3 name)
  list(JOIN name / name)
  shale_test(conformance/${name} slow
    ${CMAKE_CURRENT_SOURCE_DIR}/with_piglit.sh $<TARGET_FILE:run_rows> ${words})
endforeach()

add_custom_target(conformance USES_TERMINAL WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} -E env SHALE_SHARED=${SHALE_SHARED_DIR} tests/conformance/with_piglit.sh
          tests/conformance/report.sh $<TARGET_FILE:run_rows> $<TARGET_FILE:compile_rows>)
