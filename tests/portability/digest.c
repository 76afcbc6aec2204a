/* Compiles files for every target, and prints a hash of all that each compilation gives.
 *
 *     digest [--amd] THREADS FILE...
 *
 * Each thread does all the work, on a stack of 256 KiB and in the locale of the environment, and
 * all must agree. It uses only the library, so that it can be built for any host. With --amd the
 * targets are AMD's, LLVM gets the stack that it needs, and what it is given is hashed too. */
#include "base/number.h"
#include "shale/shale.h"

#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 256 << 10,
    LLVM_STACK_BYTES = 8 << 20,
    MAX_THREADS = 16,
};

typedef struct target_set {
    const char *names[6];
    size_t count;
    size_t stack_bytes;
} target_set;

static const target_set own_targets = {
    {"mali-450", "spirv", "tgsi", "arb", "vec4", "ir"}, 6, STACK_BYTES};
static const target_set amd_targets = {{"amd:polaris10", "amd:gfx1030"}, 2, LLVM_STACK_BYTES};

typedef struct input {
    const char *path;
    char *bytes;
    size_t size;
} input;

typedef struct result {
    uint64_t hash;
    shale_status status;
} result;

typedef struct worker {
    pthread_t thread;
    const target_set *targets;
    const input *inputs;
    size_t input_count;
    result *results; /* by input, then by target */
} worker;

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash_word(hash, ((const uint8_t *)bytes)[i]);
    return hash_word(hash, size);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text)) : hash;
}

static uint64_t hash_fact(uint64_t hash, const shale_fact *node)
{
    hash = hash_text(hash_text(hash, shale_fact_key(node)), shale_fact_string(node));
    hash = hash_word(hash, double_to_bits(shale_fact_real(node)));
    for (size_t i = 0; shale_fact_at(node, i); i++)
        hash = hash_fact(hash, shale_fact_at(node, i));
    return hash;
}

static result compile(const input *source, const char *target)
{
    shale_job *job = shale_create(NULL);
    shale_set_option(job, "target", target);
    shale_set_option(job, "listing", NULL);
    shale_set_option(job, "reflection", NULL);
    shale_set_option(job, "dump", "llvm");
    shale_add_source(job, source->path, source->bytes, source->size);

    result made = {0, shale_compile(job)};
    made.hash = hash_text(made.hash, shale_dump(job));
    for (size_t i = 0; shale_diagnostic_at(job, i); i++)
        made.hash = hash_text(made.hash, shale_diagnostic_at(job, i)->rendered);
    for (size_t i = 0; shale_output_at(job, i); i++) {
        const shale_output *output = shale_output_at(job, i);
        made.hash = hash_text(hash_bytes(made.hash, output->bytes, output->size), output->listing);
        made.hash = hash_fact(hash_fact(made.hash, output->reflection), output->statistics);
    }
    shale_destroy(job);
    return made;
}

static void *work(void *data)
{
    const worker *self = data;
    size_t count = self->targets->count;
    for (size_t i = 0; i < self->input_count * count; i++)
        self->results[i] = compile(&self->inputs[i / count], self->targets->names[i % count]);
    return NULL;
}

_Noreturn static void fail(const char *message, const char *subject)
{
    fprintf(stderr, "digest: %s %s\n", message, subject);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t item_size)
{
    void *block = calloc(count + 1, item_size);
    if (!block)
        fail("out of", "memory");
    return block;
}

static input read_input(const char *path)
{
    FILE *stream = fopen(path, "rb");
    long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size < 0 || fseek(stream, 0, SEEK_SET) != 0)
        fail("cannot read", path);
    input read = {path, allocate((size_t)size, 1), 0};
    read.size = fread(read.bytes, 1, (size_t)size, stream);
    fclose(stream);
    return read;
}

static void run_workers(worker *workers, size_t count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, workers->targets->stack_bytes);
    for (size_t i = 0; i < count; i++) {
        if (pthread_create(&workers[i].thread, &attributes, work, &workers[i]) != 0)
            fail("cannot start", "a thread");
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_attr_destroy(&attributes);
}

int main(int argc, char **argv)
{
    const target_set *targets = &own_targets;
    if (argc > 1 && strcmp(argv[1], "--amd") == 0) {
        targets = &amd_targets;
        argc--;
        argv++;
    }
    size_t thread_count = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (thread_count == 0 || thread_count > MAX_THREADS)
        fail("usage:", "digest [--amd] THREADS FILE...");
    if (!setlocale(LC_ALL, ""))
        fail("cannot set", "the locale");

    size_t input_count = (size_t)argc - 2;
    size_t result_count = input_count * targets->count;
    input *inputs = allocate(input_count, sizeof *inputs);
    result *results = allocate(thread_count * result_count, sizeof *results);
    for (size_t i = 0; i < input_count; i++)
        inputs[i] = read_input(argv[2 + i]);
    worker workers[MAX_THREADS];
    for (size_t i = 0; i < thread_count; i++)
        workers[i] = (worker){.targets = targets,
                              .inputs = inputs,
                              .input_count = input_count,
                              .results = results + i * result_count};
    run_workers(workers, thread_count);

    for (size_t i = 0; i < result_count; i++) {
        const char *path = inputs[i / targets->count].path;
        for (size_t other = 1; other < thread_count; other++) {
            if (workers[other].results[i].hash != results[i].hash)
                fail("threads disagree about", path);
        }
        printf("%016" PRIx64 " %s %s %s\n", results[i].hash,
               results[i].status == SHALE_OK ? "ok" : "refused", targets->names[i % targets->count],
               path);
    }
    for (size_t i = 0; i < input_count; i++)
        free(inputs[i].bytes);
    free(inputs);
    free(results);
    return EXIT_SUCCESS;
}
