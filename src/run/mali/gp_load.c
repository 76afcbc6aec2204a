/* The GP's loader. Besides each instruction's own rules it checks those between instructions: what
 * is forwarded, the delay of registers, and the prefetch point. */
#include "run/mali/gp.h"
#include "target/mali/gp/rules.h"

#define BACK1_OPERANDS UINT32_C(0xf05f0000) /* a bit for each code */
#define BACK2_OPERANDS UINT32_C(0x0f800000)

typedef struct loader {
    gp_code code;
    mali_options options;
    uint32_t prefetch;
    bool is_target[GP_MAX_INSTRUCTIONS];
    bool fetches_attribute[GP_MAX_INSTRUCTIONS];
} loader;

void gp_fault(const gp_code *code, uint32_t number, const char *problem)
{
    fail_at(code->ctx, NO_LOC, "GP instruction %u: %s", number, problem);
}

gp_unit gp_forwarded_unit(gp_operand operand, unsigned *age)
{
    *age = BIT(operand) & BACK2_OPERANDS ? 2 : 1;
    if (operand >= GP_ADD0_BACK1 && operand <= GP_PASS_BACK1)
        return GP_UNIT_ADD0 + (operand - GP_ADD0_BACK1);
    if (operand >= GP_ADD0_BACK2 && operand <= GP_MUL1_BACK2)
        return GP_UNIT_ADD0 + (operand - GP_ADD0_BACK2);
    if (operand == GP_PASS_BACK2)
        return GP_UNIT_PASS;
    return operand == GP_COMPLEX_BACK1 ? GP_UNIT_COMPLEX : GP_UNIT_NONE;
}

static void require_proof(const loader *l, uint32_t number, const char *feature)
{
    if (!l->options.allows_unproven)
        fail_at(l->code.ctx, NO_LOC, "GP instruction %u: unproven: %s", number, feature);
}

static void check_forwarding(const loader *l, uint32_t number, gp_operand operand)
{
    unsigned age;
    gp_unit unit = gp_forwarded_unit(operand, &age);
    if (number < age)
        gp_fault(&l->code, number, "it forwards a value from before the start");
    for (unsigned back = 0; back < age; back++) {
        if (l->is_target[number - back])
            gp_fault(&l->code, number, "it forwards a value across the target of a branch");
        if (l->code.instrs[number - back - 1].branches)
            require_proof(l, number, "forwarding past a branch");
    }

    const gp_instr *source = &l->code.instrs[number - age];
    if (unit != GP_UNIT_NONE && !gp_unit_is_busy(source, unit))
        gp_fault(&l->code, number, "it forwards from a unit that gave no result");
    if (operand == GP_MUL0_BACK1 && source->mul_op == GP_COMPLEX1)
        gp_fault(&l->code, number, "it reads complex1 one instruction too early");
}

/* The lanes of what an instruction fetches through port 0 that it or the next one reads. */
static unsigned port0_lanes(const gp_code *code, uint32_t number)
{
    unsigned lanes = gp_operands_read(&code->instrs[number]) & 15;
    if (number + 1 < code->count)
        lanes |= gp_operands_read(&code->instrs[number + 1]) >> GP_PORT0_BACK1_X;
    return lanes;
}

/* A bit for each lane of each register. */
static uint64_t registers_stored(const gp_instr *instr)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        const gp_store *store = &instr->store[lane / 2];
        if (instr->stored[lane] != GP_UNIT_NONE && !store->to_output && !store->to_memory)
            lanes |= UINT64_C(1) << (4 * store->row + lane);
    }
    return lanes;
}

static void check_register_delay(const loader *l, uint32_t number)
{
    const gp_instr *instr = &l->code.instrs[number];
    uint64_t fetched = (uint64_t)(gp_operands_read(instr) >> GP_PORT1_X & 15)
                       << 4 * instr->port1_row;
    if (!instr->port0_is_attribute)
        fetched |= (uint64_t)port0_lanes(&l->code, number) << 4 * instr->port0_row;

    /* Whether a branch falls through is known only when it runs. */
    for (unsigned back = 1; back < GP_REGISTER_DELAY && back <= number; back++) {
        const gp_instr *earlier = instr - back;
        if (earlier->branches)
            break;
        if (registers_stored(earlier) & fetched)
            gp_fault(&l->code, number, "it fetches a register too soon after its store");
    }

    if (instr->branches && (registers_stored(instr) || (number > 0 && registers_stored(instr - 1))))
        require_proof(l, number, "a register store in or just before a branch");
}

static void check_prefetch(const loader *l, uint32_t number)
{
    const gp_instr *instr = &l->code.instrs[number];
    if (l->fetches_attribute[number] && number > l->prefetch)
        gp_fault(&l->code, number, "it fetches an attribute after the prefetch point");
    if (!instr->branches || number < l->prefetch)
        return;
    for (uint32_t i = instr->target; i <= l->prefetch; i++) {
        if (l->fetches_attribute[i])
            require_proof(l, number, "a loop that fetches attributes after the prefetch point");
    }
}

static void check_instr(const loader *l, uint32_t number)
{
    const gp_instr *instr = &l->code.instrs[number];
    uint32_t unproven = gp_unproven_features(instr);
    if (unproven)
        require_proof(l, number, gp_unproven_name(lowest_bit(unproven)));
    if (number > 0 && instr->mul_op == GP_COMPLEX1 && instr[-1].mul_op == GP_COMPLEX1)
        require_proof(l, number, "two complex1 in a row");

    uint32_t forwarded = gp_operands_read(instr) & (BACK1_OPERANDS | BACK2_OPERANDS);
    for (; forwarded; forwarded &= forwarded - 1)
        check_forwarding(l, number, lowest_bit(forwarded));
    check_register_delay(l, number);
    check_prefetch(l, number);
}

gp_code gp_load(context *ctx, const mali_binary *binary, mali_options options)
{
    uint32_t count = binary->gp_word_count / GP_INSTR_WORDS;
    if (count == 0 || count > GP_MAX_INSTRUCTIONS || binary->gp_word_count % GP_INSTR_WORDS != 0)
        fail_at(ctx, NO_LOC, "GP code of %u words is not 1 to %d whole instructions",
                binary->gp_word_count, GP_MAX_INSTRUCTIONS);
    if (binary->prefetch >= count)
        fail_at(ctx, NO_LOC, "the GP's prefetch point is past the end of its code");

    gp_instr *instrs = ARENA_ARRAY(&ctx->memory, gp_instr, count);
    loader l = {.code = {.ctx = ctx, .instrs = instrs, .count = count},
                .options = options,
                .prefetch = binary->prefetch};
    for (uint32_t i = 0; i < count; i++) {
        gp_instr *instr = &instrs[i];
        const char *problem = gp_decode(binary->gp_words + i * GP_INSTR_WORDS, instr);
        if (!problem)
            problem = gp_broken_rule(instr);
        if (!problem && instr->branches && instr->target >= count)
            problem = "it branches out of the program";
        if (problem)
            gp_fault(&l.code, i, problem);

        if (instr->branches)
            l.is_target[instr->target] = true;
        l.fetches_attribute[i] = instr->port0_is_attribute;
        l.code.writes_memory |= instr->store[0].to_memory || instr->store[1].to_memory;
    }

    for (uint32_t i = 0; i < count; i++)
        check_instr(&l, i);
    return l.code;
}
