/* LLVM ends the process on an intrinsic that the chip lacks, unless the module stops it. */
#include "support/program.h"
#include "support/unit.h"
#include "target/amd/llvm/module.h"

#include <dlfcn.h>

static llvm_result compile_for(const llvm_module *module, const char *processor)
{
    static const char text[] = "define amdgpu_ps float @main(i32 %lane, i32 %word) {\n"
                               "  %read = call i32 @llvm.amdgcn.ds.bpermute(i32 %lane, i32 %word)\n"
                               "  %result = bitcast i32 %read to float\n"
                               "  ret float %result\n"
                               "}\n";
    llvm_result result = {0};
    module->compile(&(llvm_request){"amdgcn--", processor, "", text, sizeof text - 1}, &result);
    return result;
}

static void becomes_a_message(void **state)
{
    (void)state;
    void *handle = dlopen(LLVM_MODULE_FILE, RTLD_LAZY | RTLD_NODELETE);
    assert_non_null(handle);
    const llvm_module *module = dlsym(handle, LLVM_MODULE_SYMBOL);
    for (unsigned i = 0; i < 2; i++) {
        llvm_result result = compile_for(module, "tahiti");
        assert_null(result.object);
        assert_contains(result.message, "Cannot select");

        result = compile_for(module, "polaris10");
        assert_non_null(result.object);
        module->release(&result);
    }
    dlclose(handle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(becomes_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
