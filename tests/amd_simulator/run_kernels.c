/* Runs kernels on the host and in the simulator, and compares what they leave in memory.
 *
 *     amd_kernels PROCESSOR HOST.so OBJECT...
 *
 * A launch is set up from the kernel descriptor, as LLVM's guide to AMDGPU describes it. */
#include "amd_simulator/arguments.h"
#include "base/number.h"
#include "random/dice.h"
#include "run/amd/wave.h"
#include "support/file.h"

#include <dlfcn.h>
#include <elf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_WAVES = GROUP_ITEMS / 32,

    /* Words of a kernel descriptor, and bits of its properties. */
    KD_LDS_BYTES = 0,
    KD_SCRATCH_BYTES = 1,
    KD_RESOURCES_1 = 12,
    KD_RESOURCES_2 = 13,
    KD_PROPERTIES = 14,
    KD_WORDS = 16,
    WANTS_SCRATCH_BUFFER = 1 << 0,
    WANTS_ARGUMENTS = 1 << 3,
    WANTS_ANYTHING = 0x5f, /* but flat scratch, which these kernels set up and never use */
    IS_WAVE32 = 1 << 10,
};

#define APPROXIMATION 2e-6

typedef struct outcome {
    wide_word results[ITEMS * RESULTS];
    _Alignas(16) uint8_t memory[MEMORY_BYTES];
} outcome;

typedef struct bench {
    gcn_device device;
    void *host;
    char **objects;
    item_inputs inputs[ITEMS];
    outcome expected;
    outcome simulated;
    gcn_wave waves[MAX_WAVES];
    bool *was_run; /* for each opcode */
    unsigned kernels;
    unsigned failures;
} bench;

typedef struct kernel {
    const char *name;
    gcn_program code;
    uint32_t descriptor[KD_WORDS];
} kernel;

static uint64_t random_integer(dice *d)
{
    uint64_t power = UINT64_C(1) << roll(d, 64);
    switch (roll(d, 5)) {
    case 0:
        return roll(d, 9) - UINT64_C(4);
    case 1:
        return low_bits((8U << roll(d, 4)) - roll(d, 2)) + roll(d, 2);
    case 2:
        return roll_bits(d) % power;
    default:
        return roll_bits(d);
    }
}

/* Zeros, denormals, infinities, quiet NaNs and whole numbers are all common. */
static uint64_t random_float(dice *d, unsigned exponent_bits, unsigned mantissa_bits)
{
    uint64_t top = low_bits(exponent_bits);
    uint64_t mantissa = roll_bits(d) & low_bits(mantissa_bits);
    uint64_t exponent = top / 2 - 4 + roll(d, 16);
    if (one_in(d, 3))
        mantissa &= ~low_bits(mantissa_bits - roll(d, 4));
    if (one_in(d, 4))
        exponent = roll(d, top);
    else if (one_in(d, 6))
        exponent = (uint64_t[]){0, 0, 1, top - 1, top}[roll(d, 5)];
    if (exponent == top && mantissa)
        mantissa |= UINT64_C(1) << (mantissa_bits - 1);
    return ((uint64_t)roll(d, 2) << exponent_bits | exponent) << mantissa_bits | mantissa;
}

static void choose_inputs(item_inputs *inputs)
{
    dice d = seed_dice(1);
    for (item_inputs *in = inputs; in < inputs + ITEMS; in++) {
        for (unsigned i = 0; i < 3; i++) {
            bool repeats = i > 0 && one_in(&d, 12);
            in->integers[i] = repeats ? in->integers[0] : random_integer(&d);
            in->doubles[i] = repeats ? in->doubles[0] : random_float(&d, 11, 52);
            in->singles[i] = repeats ? in->singles[0] : (unsigned)random_float(&d, 8, 23);
            in->halves[i] = repeats ? in->halves[0] : (unsigned)random_float(&d, 5, 10);
        }
    }
}

static void reset(outcome *state)
{
    memset(state->results, 0, sizeof state->results);
    for (unsigned i = 0; i < MEMORY_BYTES; i++)
        state->memory[i] = (uint8_t)(i * 7 + i / 256);
}

static uint64_t map_bytes(bench *b, void *bytes, size_t size)
{
    return gcn_map(&b->device, (gcn_region){{bytes, (uint32_t)size}, NULL});
}

static uint64_t map_picture(bench *b, bool is_solid)
{
    arena *memory = &b->device.ctx->scratch;
    texture *picture = texture_new(memory, is_solid ? IR_DIM_3D : IR_DIM_2D, !is_solid,
                                   texel_format_named("GL_RGBA32F"));
    for (uint32_t number = 0; number < PICTURE_LEVELS; number++) {
        uint32_t size = PICTURE_SIZE >> number;
        texture_level *level =
            texture_add_level(memory, picture, size, size, is_solid ? size : PICTURE_LAYERS);
        for (uint32_t i = 0; i < level_texel_count(level); i++) {
            const uint32_t at[] = {i % size, i / size % size, i / size / size};
            level->texels[i] = (texel){{(float)at[0], (float)at[1], (float)at[2], (float)number}};
        }
    }
    return gcn_map(&b->device, (gcn_region){.image = picture});
}

static uint64_t map_canvas(bench *b)
{
    arena *memory = &b->device.ctx->scratch;
    texture *canvas = texture_new(memory, IR_DIM_2D, false, texel_format_named("GL_R32UI"));
    texture_add_level(memory, canvas, CANVAS_WIDTH, ITEMS / CANVAS_WIDTH, 1);
    return gcn_map(&b->device, (gcn_region){.image = canvas});
}

/* It is swizzled by lane, in elements of four bytes. */
static void describe_scratch(bench *b, const kernel *k, uint32_t words[4])
{
    size_t size = (size_t)k->descriptor[KD_SCRATCH_BYTES] * GROUP_ITEMS;
    uint64_t address = map_bytes(b, arena_alloc(&b->device.ctx->scratch, size + 1), size);
    words[0] = (uint32_t)address;
    words[1] = (uint32_t)(address >> 32) | BIT(31);
    words[2] = UINT32_MAX;
    words[3] = k->code.wave_size == 32 ? 0x00c00000 : 0x00e00000;
    words[3] |= b->device.generation == GCN_GFX8 ? 0x00080000 : 0x31016000;
}

static void set_sgprs(gcn_wave *wave, const kernel *k, const uint32_t user[6], uint32_t group,
                      uint32_t number)
{
    uint32_t wanted = k->descriptor[KD_RESOURCES_2];
    unsigned next = 0;
    for (; next < 6; next++)
        gcn_set_sgpr(wave, next, user[next]);
    next = gcn_field(wanted, 5, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (wanted & BIT(7 + axis))
            gcn_set_sgpr(wave, next++, axis == 0 ? group : 0);
    }
    if (wanted & 1)
        gcn_set_sgpr(wave, next, number * k->code.wave_size * k->descriptor[KD_SCRATCH_BYTES]);
}

static void simulate(bench *b, kernel *k)
{
    context *ctx = b->device.ctx;
    if ((k->descriptor[KD_PROPERTIES] & WANTS_ANYTHING) != (WANTS_SCRATCH_BUFFER | WANTS_ARGUMENTS))
        fail_at(ctx, NO_LOC, "%s asks for other user SGPRs", k->name);

    b->device.regions.count = 0;
    kernel_arguments *arguments = arena_alloc_zeroed(&ctx->scratch, 2, sizeof *arguments);
    arguments->inputs = map_bytes(b, b->inputs, sizeof b->inputs);
    arguments->results = map_bytes(b, b->simulated.results, sizeof b->simulated.results);
    arguments->memory = map_bytes(b, b->simulated.memory, MEMORY_BYTES);
    arguments->layered_picture = map_picture(b, false);
    arguments->solid_picture = map_picture(b, true);
    arguments->canvas = map_canvas(b);
    uint64_t address = map_bytes(b, arguments, 2 * sizeof *arguments);
    uint32_t user[6] = {[4] = (uint32_t)address, (uint32_t)(address >> 32)};
    describe_scratch(b, k, user);
    uint32_t lds_bytes = k->descriptor[KD_LDS_BYTES];
    byte_range lds = {arena_alloc(&ctx->scratch, lds_bytes + 1), lds_bytes};

    bool is_uniform = strstr(k->name, "_uniform") != NULL;
    uint32_t lanes = is_uniform ? 1 : k->code.wave_size;
    uint32_t waves = is_uniform ? 1 : GROUP_ITEMS / lanes;
    for (uint32_t group = 0; group < ITEMS / (waves * lanes); group++) {
        for (uint32_t number = 0; number < waves; number++) {
            gcn_wave *wave = &b->waves[number];
            gcn_start(wave, &b->device, &k->code, low_bits(lanes));
            wave->lds = lds;
            set_sgprs(wave, k, user, group, number);
            for (uint32_t lane = 0; lane < lanes; lane++)
                gcn_set_vgpr(wave, 0, lane, number * lanes + lane);
        }
        gcn_run(b->waves, waves);
    }
}

static void run_on_host(bench *b, const kernel *k)
{
    void (*entry)(const kernel_arguments *arguments);
    void *symbol = dlsym(b->host, k->name);
    if (!symbol)
        fail_at(b->device.ctx, NO_LOC, "the host has no %s", k->name);
    memcpy(&entry, &symbol, sizeof entry);
    entry(&(kernel_arguments){.inputs = (uintptr_t)b->inputs,
                              .results = (uintptr_t)b->expected.results,
                              .memory = (uintptr_t)b->expected.memory});
}

static bool agree(const kernel *k, uint64_t expected, uint64_t simulated)
{
    double exact = double_from_bits(expected);
    return expected == simulated ||
           (strcmp(k->name, "approximate") == 0 &&
            fabs(double_from_bits(simulated) - exact) <= APPROXIMATION * fmax(fabs(exact), 1));
}

static void compare(bench *b, const kernel *k)
{
    for (unsigned result = 0; result < RESULTS; result++) {
        for (unsigned id = 0; id < ITEMS; id++) {
            wide_word expected = b->expected.results[id * RESULTS + result];
            wide_word simulated = b->simulated.results[id * RESULTS + result];
            if (agree(k, expected, simulated))
                continue;
            printf("%s: result %u of item %u is 0x%llx, and on the host 0x%llx\n", k->name, result,
                   id, simulated, expected);
            b->failures++;
            break;
        }
    }
    if (memcmp(b->expected.memory, b->simulated.memory, MEMORY_BYTES) != 0) {
        printf("%s: memory differs\n", k->name);
        b->failures++;
    }
}

static void check_kernel(bench *b, kernel *k)
{
    uint32_t resources = k->descriptor[KD_RESOURCES_1];
    k->code.wave_size = k->descriptor[KD_PROPERTIES] & IS_WAVE32 ? 32 : 64;
    k->code.vgprs = (gcn_field(resources, 5, 0) + 1) * (k->code.wave_size == 32 ? 8 : 4);
    k->code.sgprs = (gcn_field(resources, 9, 6) + 1) * 8;
    k->code.float_mode = gcn_field(resources, 19, 12);

    reset(&b->expected);
    reset(&b->simulated);
    run_on_host(b, k);
    simulate(b, k);
    compare(b, k);
    b->kernels++;
    for (uint32_t i = 0; i < k->code.code_bytes / 4; i++) {
        if (k->code.decoded[i])
            b->was_run[k->code.decoded[i]->opcode - gcn_opcodes] = true;
    }
}

/* The symbol of a kernel's descriptor has its name, and then ".kd". */
static void check_symbols(bench *b, const uint8_t *object, const Elf64_Shdr *sections,
                          const Elf64_Shdr *table)
{
    const Elf64_Sym *symbols = (const Elf64_Sym *)(object + table->sh_offset);
    const Elf64_Sym *end = symbols + table->sh_size / sizeof *symbols;
    const char *names = (const char *)object + sections[table->sh_link].sh_offset;
    for (const Elf64_Sym *code = symbols; code < end; code++) {
        const char *name = names + code->st_name;
        const char *wanted = arena_printf(&b->device.ctx->scratch, "%s.kd", name);
        for (const Elf64_Sym *described = symbols; described < end; described++) {
            if (strcmp(names + described->st_name, wanted) != 0)
                continue;
            kernel k = {
                name, .code = {.name = name,
                               .code = object + sections[code->st_shndx].sh_offset + code->st_value,
                               .code_bytes = (uint32_t)code->st_size}};
            memcpy(k.descriptor,
                   object + sections[described->st_shndx].sh_offset + described->st_value,
                   sizeof k.descriptor);
            check_kernel(b, &k);
        }
    }
}

static void check_object(bench *b, const char *path)
{
    const uint8_t *object = (const uint8_t *)read_text_file(b->device.ctx, path);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff);
    for (unsigned i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_type == SHT_SYMTAB)
            check_symbols(b, object, sections, &sections[i]);
    }
}

static bool has_run_kin(const bench *b, const gcn_opcode *opcode)
{
    bool has_encoding = false;
    bool has_operation = opcode->operation >= GCN_NOP;
    for (size_t i = 0; i < gcn_opcode_count; i++) {
        has_encoding |= b->was_run[i] && gcn_opcodes[i].encoding == opcode->encoding;
        has_operation |= b->was_run[i] && gcn_opcodes[i].operation == opcode->operation;
    }
    return has_encoding && has_operation;
}

/* The kernels must reach each kind of arithmetic, and each encoding that a kernel may hold. */
static void check_coverage(bench *b)
{
    unsigned known = 0;
    unsigned run = 0;
    for (size_t i = 0; i < gcn_opcode_count; i++) {
        const gcn_opcode *opcode = &gcn_opcodes[i];
        if (opcode->numbers[b->device.generation] == UINT16_MAX)
            continue;
        known++;
        run += b->was_run[i];
        if (opcode->encoding != GCN_VINTRP && opcode->encoding != GCN_EXP &&
            !has_run_kin(b, opcode)) {
            printf("no kernel has anything like %s\n", opcode->name);
            b->failures++;
        }
    }
    printf("%u kernels ran %u of the %u opcodes, with %u failures\n", b->kernels, run, known,
           b->failures);
}

static void check_all(context *ctx, void *data)
{
    bench *b = data;
    b->was_run = ARENA_ARRAY(&ctx->memory, bool, gcn_opcode_count);
    choose_inputs(b->inputs);
    for (char **path = b->objects; *path; path++)
        check_object(b, *path);
    check_coverage(b);
}

int main(int argc, char **argv)
{
    void *host = argc > 3 ? dlopen(argv[2], RTLD_NOW) : NULL;
    if (!host) {
        fprintf(stderr, "%s\n",
                argc > 3 ? dlerror() : "usage: amd_kernels PROCESSOR HOST.so OBJECT...");
        return 2;
    }
    static bench b;
    context ctx;
    context_init(&ctx);
    b.device = (gcn_device){
        .ctx = &ctx, .generation = strncmp(argv[1], "gfx103", 6) == 0 ? GCN_GFX10_3 : GCN_GFX8};
    b.host = host;
    b.objects = argv + 3;
    bool has_ended = context_run(&ctx, check_all, &b);
    if (!has_ended)
        printf("%s\n", ctx.diagnostics.items[0].message);
    context_free(&ctx);
    return has_ended && b.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
