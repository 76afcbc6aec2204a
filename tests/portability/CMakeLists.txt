add_executable(digest digest.c)
target_link_libraries(digest PRIVATE shale_compiler Threads::Threads)

# The sanitisers' frames are several times as large.
if(NOT SHALE_SANITIZE)
  shale_test(portability/stack slow ${CMAKE_CURRENT_SOURCE_DIR}/stack.sh $<TARGET_FILE:digest>)
endif()
