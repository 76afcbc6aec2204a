shale_test(spirv_in/specialization quick ${CMAKE_CURRENT_SOURCE_DIR}/specialization.sh)
