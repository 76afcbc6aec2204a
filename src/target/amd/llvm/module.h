/* What passes between the library and the module that links LLVM. */
#ifndef SHALE_TARGET_AMD_LLVM_MODULE_H
#define SHALE_TARGET_AMD_LLVM_MODULE_H

#include <stdbool.h>
#include <stddef.h>

/* The number in the symbol changes with the types below. */
#define LLVM_MODULE_FILE "libshale_llvm.so"
#define LLVM_MODULE_SYMBOL "shale_llvm_1"

typedef struct llvm_request {
    const char *triple;
    const char *processor;
    const char *features;
    const char *text; /* LLVM IR, terminated; or the code to disassemble */
    size_t size;
} llvm_request;

typedef struct llvm_result {
    const char *object; /* null after a failure */
    size_t size;
    char message[256]; /* why it failed */
    void *storage;
} llvm_result;

/* Any thread may call any of these. */
typedef struct llvm_module {
    void (*compile)(const llvm_request *request, llvm_result *result);
    void (*disassemble)(const llvm_request *request, llvm_result *result); /* gives text */
    void (*release)(llvm_result *result);
} llvm_module;

#endif
