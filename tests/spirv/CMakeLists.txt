add_executable(swap_shaders swap_shaders.c)
target_link_libraries(swap_shaders PRIVATE shale_test_support)
shale_test(spirv/mesa slow ${CMAKE_CURRENT_SOURCE_DIR}/mesa.sh $<TARGET_FILE:swap_shaders> 50)
