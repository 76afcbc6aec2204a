set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(with_piglit ${PROJECT_SOURCE_DIR}/tests/conformance/with_piglit.sh)

shale_test(vec4/tgsi_corpus slow ${here}/tgsi_corpus.sh)
shale_test(vec4/tgsi_length slow ${here}/tgsi_length.sh)
shale_test(vec4/arb_verdicts slow ${with_piglit} ${here}/arb_verdicts.sh)
shale_test(vec4/arb_on_mesa slow ${with_piglit} ${here}/arb_on_mesa.sh 20)
