shale_test(cli/contract quick ${CMAKE_CURRENT_SOURCE_DIR}/contract.sh)
shale_test(cli/files quick ${CMAKE_CURRENT_SOURCE_DIR}/files.sh)
shale_test(cli/report quick ${CMAKE_CURRENT_SOURCE_DIR}/report.sh)
shale_test(cli/report_in_browser full ${CMAKE_CURRENT_SOURCE_DIR}/report.sh browser)
