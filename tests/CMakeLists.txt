pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Adds a test that may exit 77 to say that it was skipped. Those labelled "quick" take about a
# second at most, and need nothing from outside the project.
function(shale_test name label)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label}
    SKIP_RETURN_CODE 77
    ENVIRONMENT "SHALE=$<TARGET_FILE:shale>;SHALE_SHARED=${SHALE_SHARED_DIR}")
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(shale_test_support STATIC ${support_sources})
target_include_directories(shale_test_support PUBLIC .)
target_link_libraries(shale_test_support PUBLIC shale_run PkgConfig::CMOCKA Threads::Threads)

# Each file in unit/ is a cmocka program.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE shale_test_support)
  shale_test(unit/${name} quick test_${name})
endforeach()

# Any other folder may describe its own tests.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
