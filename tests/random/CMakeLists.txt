add_executable(check_rules rules.c)
target_link_libraries(check_rules PRIVATE shale_test_support)
shale_test(random/rules quick check_rules)

add_executable(check_invariance invariance.c rig.c)
target_link_libraries(check_invariance PRIVATE shale_test_support)
shale_test(random/invariance slow check_invariance)

add_executable(corpus_runs corpus.c rig.c)
target_link_libraries(corpus_runs PRIVATE shale_test_support)
shale_test(random/corpus slow corpus_runs)

add_executable(random_programs differential.c expression.c script.c statement.c tree.c)
target_link_libraries(random_programs PRIVATE shale_test_support)
shale_test(random/classic slow
  random_programs --count 300 --target ir --target spirv --target spirv-O0 --target mali-450 --target mali-400-O0)
shale_test(random/vec4 slow
  random_programs --count 200 --target vec4 --target tgsi --target tgsi-O0)
shale_test(random/tgsi slow random_programs --count 100 --modern --target tgsi)
shale_test(random/modern slow random_programs --count 200 --modern --target ir --target spirv)
if(TARGET shale_llvm)
  shale_test(random/amd slow
    random_programs --count 40 --modern --target amd:polaris10 --target amd:gfx1030+wave32)
endif()
