set(here ${CMAKE_CURRENT_SOURCE_DIR})
shale_test(glslc/modules quick ${here}/modules.sh $<TARGET_FILE:shale-glslc>)
shale_test(glslc/beside-glslc slow ${here}/beside_glslc.sh $<TARGET_FILE:shale-glslc>)
shale_test(glslc/extensions slow ${here}/extensions.sh $<TARGET_FILE:shale-glslc>)
