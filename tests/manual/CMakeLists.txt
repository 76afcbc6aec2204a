shale_test(manual full ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh)
