foreach(language glsl spirv ir vec4 running)
  shale_test(limits/${language} full ${CMAKE_CURRENT_SOURCE_DIR}/${language}.sh)
endforeach()
