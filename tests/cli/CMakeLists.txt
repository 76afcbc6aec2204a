shale_test(cli/contract quick ${CMAKE_CURRENT_SOURCE_DIR}/contract.sh)
shale_test(cli/files quick ${CMAKE_CURRENT_SOURCE_DIR}/files.sh)
shale_test(cli/limits full ${CMAKE_CURRENT_SOURCE_DIR}/limits.sh)
