shale_test(layers quick ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)
