/* Code that the AMD simulator must refuse, each beside a near miss that it must run. */
#include "run/amd/wave.h"
#include "support/unit.h"

/* As LLVM's assembler encodes them for GFX8. s[0:3] is a buffer of 16 bytes. */
#define LOAD_S4 0xc0020100, 0x00000000
#define LOAD_S5 0xc0020140, 0x00000004
#define LOAD_S4_PAST_THE_END 0xc0020100, 0x00000040
#define LOAD_V1 0xe0500000, 0x80000100
#define LOAD_V2 0xe0500000, 0x80000200
#define STORE_V1 0xe0700000, 0x80000100
#define STORE_V2 0xe0700000, 0x80000200
#define WRITE_LDS(offset) 0xd81a0000 + (offset), 0x00000000
#define EXPORT_V0 0xc4001801, 0x00000000
#define WAIT_SHARED(count) (0xbf8c007f | (count) << 8)
#define WAIT_MEMORY(count) (0xbf8c0f70 | (count))
#define WAIT_EXPORTS 0xbf8c0f0f
#define COPY_S4 0xbe860004
#define COPY_V2_TO_V1 0x7e020302
#define MASK_V2_TO_V1 0x26020480 /* with 0 */
#define SET_V0 0x7e000280
#define SET_V4 0x7e080300
#define SET_M0 0xbefc00c1
#define SET_EXEC_FROM_S6 0xbefe0106
#define COMPARE_S0_WITH(number) (0xbf060000 | (number) << 8)
#define BRANCH_ON_SCC 0xbf850000
#define BRANCH_TO_ITSELF 0xbf82ffff
#define END 0xbf810000

enum {
    MAX_WORDS = 10
};

typedef struct trial {
    const char *fault; /* null if it must run */
    uint32_t words[MAX_WORDS];
} trial;

static const trial trials[] = {
    {"unknown encoding ffffffff", {0xffffffff}},
    {"has left its code", {SET_V0}},
    {"limit 'steps'", {BRANCH_TO_ITSELF}},
    {"uses v4, which the launch does not have", {SET_V4, END}},
    {"where nothing is mapped", {LOAD_S4_PAST_THE_END, END}},

    {"uses v2, whose value comes from a register that was never written", {STORE_V2, END}},
    {"uses v1, whose value comes from", {COPY_V2_TO_V1, STORE_V1, END}},
    {NULL, {COPY_V2_TO_V1, END}},
    {NULL, {MASK_V2_TO_V1, STORE_V1, END}},
    {"depends on a register that was never written", {COMPARE_S0_WITH(7), BRANCH_ON_SCC, END}},
    {NULL, {COMPARE_S0_WITH(1), BRANCH_ON_SCC, END}},
    {"sets EXEC from a register that was never written", {SET_EXEC_FROM_S6, END}},

    /* Vector loads return in order, and scalar loads in any. */
    {"uses v1, before an s_waitcnt", {LOAD_V1, STORE_V1, END}},
    {"uses v1, before an s_waitcnt", {LOAD_V1, WAIT_SHARED(0), STORE_V1, END}},
    {"uses v2, before an s_waitcnt", {LOAD_V1, LOAD_V2, WAIT_MEMORY(1), STORE_V2, END}},
    {NULL, {LOAD_V1, LOAD_V2, WAIT_MEMORY(1), STORE_V1, END}},
    {"uses s4, before an s_waitcnt", {LOAD_S4, LOAD_S5, WAIT_SHARED(1), COPY_S4, END}},
    {NULL, {LOAD_S4, LOAD_S5, WAIT_SHARED(0), COPY_S4, END}},
    {"uses v0, before an s_waitcnt", {EXPORT_V0, SET_V0, END}},
    {NULL, {EXPORT_V0, WAIT_EXPORTS, SET_V0, END}},
    {"follows the export that was marked done", {EXPORT_V0, EXPORT_V0, END}},

    {"never written", {WRITE_LDS(0), END}},
    {"reaches byte 4 of the LDS", {SET_M0, WRITE_LDS(4), END}},
    {NULL, {SET_M0, WRITE_LDS(0), END}},
};

static void run_trial(context *ctx, void *data)
{
    const trial *given = data;
    byte_range code = {ARENA_ARRAY(&ctx->memory, uint8_t, sizeof given->words),
                       sizeof given->words};
    uint32_t size = 0;
    for (unsigned i = 0; i < MAX_WORDS; i++) {
        range_write(code, 4 * i, 4, given->words[i]);
        size = given->words[i] ? 4 * (i + 1) : size;
    }

    uint8_t memory[16] = {0};
    uint8_t lds[4];
    gcn_device device = {.ctx = ctx, .generation = GCN_GFX8};
    gcn_program loaded = {"the trial", code.bytes, size, .wave_size = 64, .sgprs = 16, .vgprs = 4};
    uint64_t address = gcn_map(&device, (gcn_region){{memory, sizeof memory}, NULL});
    const uint32_t descriptor[] = {(uint32_t)address, (uint32_t)(address >> 32), sizeof memory,
                                   0x27fac};

    gcn_wave *wave = ARENA_NEW(&ctx->memory, gcn_wave);
    gcn_start(wave, &device, &loaded, 1);
    wave->lds = (byte_range){lds, sizeof lds};
    wave->outputs = ARENA_NEW(&ctx->memory, gcn_outputs);
    for (unsigned i = 0; i < COUNT_OF(descriptor); i++)
        gcn_set_sgpr(wave, i, descriptor[i]);
    gcn_set_vgpr(wave, 0, 0, 0);
    gcn_run(wave, 1);
}

static void only_unsound_code_faults(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial given = trials[i];
        assert_outcome(run_trial, &given, given.fault);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_unsound_code_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
