/* The module that links LLVM: LLVM IR in, an ELF object out. See target/amd/llvm/module.h. */
#include "target/amd/llvm/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Our own optimiser has run, so these only tidy, and they pay for themselves in code generation. */
#define PASSES "function(mem2reg,simplifycfg,early-cse,instcombine<no-verify-fixpoint>)"

/* A target machine is dear to make and serves one thread at a time, so idle ones are kept. */
typedef struct machine {
    struct machine *next;
    char name[128];
    LLVMTargetMachineRef handle;
} machine;

static pthread_once_t initialization = PTHREAD_ONCE_INIT;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static machine *idle_machines;

/* Of the compilation that this thread is in. */
typedef struct way_out {
    jmp_buf target;
    llvm_result *result;
} way_out;

static _Thread_local way_out *current_way_out;

/* If this returns, LLVM ends the process. It does so only for the host's own use of LLVM. */
static void escape_fatal_error(const char *reason)
{
    way_out *way = current_way_out;
    if (!way)
        return;
    snprintf(way->result->message, sizeof way->result->message, "%s", reason);
    longjmp(way->target, 1);
}

static void initialize(void)
{
    LLVMInstallFatalErrorHandler(escape_fatal_error);
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
}

/* Takes over LLVM's message. The first fault is the one that is reported. */
static void fail(llvm_result *result, char *message)
{
    if (result->message[0] == '\0')
        snprintf(result->message, sizeof result->message, "%s",
                 message && *message ? message : "no reason is given");
    LLVMDisposeMessage(message);
}

static void succeed(llvm_result *result, LLVMMemoryBufferRef made)
{
    result->storage = made;
    result->object = LLVMGetBufferStart(made);
    result->size = LLVMGetBufferSize(made);
}

static machine *take_machine(const llvm_request *request, llvm_result *result)
{
    machine wanted = {0};
    snprintf(wanted.name, sizeof wanted.name, "%s %s %s", request->triple, request->processor,
             request->features);
    pthread_mutex_lock(&idle_lock);
    machine **link = &idle_machines;
    while (*link && strcmp((*link)->name, wanted.name) != 0)
        link = &(*link)->next;
    machine *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&idle_lock);
    if (found)
        return found;

    LLVMTargetRef target;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(request->triple, &target, &message) ||
        !(found = malloc(sizeof *found))) {
        fail(result, message);
        return NULL;
    }
    /* The next level takes longer, for code that is hardly shorter. */
    wanted.handle =
        LLVMCreateTargetMachine(target, request->triple, request->processor, request->features,
                                LLVMCodeGenLevelLess, LLVMRelocDefault, LLVMCodeModelDefault);
    *found = wanted;
    return found;
}

static void give_back(machine *used)
{
    pthread_mutex_lock(&idle_lock);
    used->next = idle_machines;
    idle_machines = used;
    pthread_mutex_unlock(&idle_lock);
}

/* Without a handler, LLVM would print an error and exit. */
static void handle_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *result)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        fail(result, LLVMGetDiagInfoDescription(diagnostic));
}

static void emit(LLVMModuleRef module, LLVMTargetMachineRef target, const llvm_request *request,
                 llvm_result *result)
{
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(target);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module, request->triple);

    /* On IR that is not valid, LLVM would abort. */
    char *message = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        fail(result, message);
        return;
    }
    LLVMDisposeMessage(message);

    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, PASSES, target, options));
    LLVMDisposePassBuilderOptions(options);

    LLVMMemoryBufferRef object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(target, module, LLVMObjectFile, &message, &object)) {
        fail(result, message);
    } else if (result->message[0] != '\0') {
        LLVMDisposeMemoryBuffer(object);
    } else {
        succeed(result, object);
    }
}

static void parse_and_emit(const llvm_request *request, llvm_result *result)
{
    machine *target = take_machine(request, result);
    if (!target)
        return;

    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, handle_diagnostic, result);
    LLVMMemoryBufferRef text =
        LLVMCreateMemoryBufferWithMemoryRange(request->text, request->size, "shader", true);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(context, text, &module, &message)) {
        fail(result, message);
    } else {
        /* Only the parser needs the names. */
        LLVMContextSetDiscardValueNames(context, true);
        emit(module, target->handle, request, result);
    }
    LLVMContextDispose(context);
    give_back(target);
}

/* After a fatal error, the context and the machine are in no state to be used or freed. */
static void compile(const llvm_request *request, llvm_result *result)
{
    pthread_once(&initialization, initialize);
    way_out way = {.result = result};
    current_way_out = &way;
    if (setjmp(way.target) == 0)
        parse_and_emit(request, result);
    current_way_out = NULL;
}

/* In the form of the listing that LLVM puts in an object. A word that it cannot read is data. */
static void list_code(LLVMDisasmContextRef reader, uint8_t *code, size_t size, FILE *out)
{
    for (size_t at = 0; at + 4 <= size;) {
        char text[256];
        size_t length = LLVMDisasmInstruction(reader, code + at, size - at, at, text, sizeof text);
        fprintf(out, "%s ;", length > 0 ? text : "\t.long");
        for (size_t end = at + (length > 0 ? length : 4); at < end; at += 4)
            fprintf(out, " %02X%02X%02X%02X", code[at + 3], code[at + 2], code[at + 1], code[at]);
        fputc('\n', out);
    }
}

static void disassemble(const llvm_request *request, llvm_result *result)
{
    pthread_once(&initialization, initialize);
    LLVMDisasmContextRef reader = LLVMCreateDisasmCPUFeatures(
        request->triple, request->processor, request->features, NULL, 0, NULL, NULL);
    char *text = NULL;
    size_t size = 0;
    FILE *out = reader ? open_memstream(&text, &size) : NULL;
    if (out)
        list_code(reader, (uint8_t *)request->text, request->size, out);
    if (out && fclose(out) == 0)
        succeed(result, LLVMCreateMemoryBufferWithMemoryRangeCopy(text, size, "listing"));
    else
        fail(result, NULL);
    free(text);
    LLVMDisasmDispose(reader);
}

static void release(llvm_result *result)
{
    LLVMDisposeMemoryBuffer(result->storage);
}

extern const llvm_module shale_llvm_1;
const llvm_module shale_llvm_1 = {compile, disassemble, release};
