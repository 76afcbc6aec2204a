add_executable(digest digest.c)
target_link_libraries(digest PRIVATE shale_compiler Threads::Threads)

if(TARGET shale_llvm)
  shale_test(portability/amd_threads slow ${CMAKE_CURRENT_SOURCE_DIR}/amd_threads.sh $<TARGET_FILE:digest>)
endif()

# The sanitisers' frames are several times as large.
if(NOT SHALE_SANITIZE)
  shale_test(portability/stack slow ${CMAKE_CURRENT_SOURCE_DIR}/stack.sh $<TARGET_FILE:digest>)
endif()
