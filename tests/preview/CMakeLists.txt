shale_test(preview quick ${CMAKE_CURRENT_SOURCE_DIR}/preview.sh)
