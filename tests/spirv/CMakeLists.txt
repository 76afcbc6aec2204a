set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(vulkan_shaders ${here}/shaders/resources.frag ${here}/shaders/groups.comp)
set(opengl_program ${here}/shaders/opengl.shader_test)

shale_test(spirv/vulkan1.0 quick
  ${here}/validate.sh vulkan1.0 -- ${opengl_program})
shale_test(spirv/vulkan1.1 quick ${here}/validate.sh vulkan1.1 --vulkan -O0 -- ${vulkan_shaders})
shale_test(spirv/vulkan1.3 quick
  ${here}/validate.sh vulkan1.3 --vulkan -g -- ${vulkan_shaders})
shale_test(spirv/opengl quick ${here}/validate.sh opengl -g -- ${opengl_program})
shale_test(spirv/reflection quick ${here}/reflection.sh)
shale_test(spirv/corpus slow ${here}/corpus.sh)

add_executable(swap_shaders swap_shaders.c)
target_link_libraries(swap_shaders PRIVATE shale_test_support)
shale_test(spirv/mesa slow ${here}/mesa.sh $<TARGET_FILE:swap_shaders> 99)
