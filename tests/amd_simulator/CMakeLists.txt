# Calibration of the AMD simulator on code that shale did not emit. See docs/amd-simulator.md.
add_executable(amd_kernels run_kernels.c)
target_link_libraries(amd_kernels PRIVATE shale_test_support)

if(TARGET shale_llvm)
  add_executable(amd_decoder decoder.c spell.c)
  target_include_directories(amd_decoder SYSTEM PRIVATE ${llvm_includes})
  target_link_directories(amd_decoder PRIVATE ${llvm_libraries})
  target_link_libraries(amd_decoder PRIVATE shale_test_support LLVM-19)
endif()

function(calibrate chip wave_size)
  set(name amd_simulator/${chip}/wave${wave_size})
  shale_test(${name}/kernels slow
    ${CMAKE_CURRENT_SOURCE_DIR}/kernels.sh $<TARGET_FILE:amd_kernels> ${chip} ${wave_size})
  if(TARGET amd_decoder AND wave_size EQUAL 64)
    shale_test(${name}/opcodes slow amd_decoder ${chip} ${wave_size})
    shale_test(${name}/corpus slow
      ${CMAKE_CURRENT_SOURCE_DIR}/corpus.sh $<TARGET_FILE:amd_decoder> ${chip} ${wave_size} 30)
  endif()
endfunction()

calibrate(polaris10 64)
calibrate(gfx1030 64)
calibrate(gfx1030 32)
