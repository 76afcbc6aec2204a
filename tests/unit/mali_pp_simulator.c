/* The PP simulator's arithmetic and strictness, on programs of two instructions. */
#include "run/mali/pp.h"
#include "support/unit.h"

typedef struct trial {
    pp_instr code[2];
    mali_options options;
    uint32_t flipped_bits; /* in the first word */
    float result;          /* r0.x of the first pixel */
} trial;

static void run(context *ctx, void *data)
{
    trial *t = data;
    mali_binary binary = {.stack_slots = 1, .depth_register = MALI_NO_REGISTER};
    uint32_t *words = pp_encode_program(&ctx->memory, t->code, 2, &binary.pp_word_count);
    binary.first_length = words[0] & 31;
    binary.pp_words = words;
    words[0] ^= t->flipped_bits;

    pp_code code = pp_load_code(ctx, &binary, t->options);
    raster_quad quad = {.coverage = 1};
    pp_result results[QUAD_PIXELS];
    pp_run(&code, &(pp_inputs){.window_height = 8}, &quad, results);
    t->result = results[0].registers[0].lanes[0];
}

static void expect_result(trial t, float expected)
{
    assert_outcome(run, &t, NULL);
    assert_int_equal(float_to_bits(t.result), float_to_bits(expected));
}

static void expect_fault(trial t, const char *text)
{
    assert_outcome(run, &t, text);
}

static pp_operand lane_of(unsigned reg, unsigned lane)
{
    return (pp_operand){.reg = reg, .swizzle = lane};
}

/* r0.x = a * b + c, with the product chained. */
static trial multiply_add(float a, float b, float c)
{
    trial t = {.code[1].stops = true};
    t.code[0] = (pp_instr){
        .fields = BIT(PP_SMUL) | BIT(PP_SADD) | BIT(PP_CONST0),
        .smul = {.op = PP_MUL, .a = lane_of(PP_REG_CONST0, 0), .b = lane_of(PP_REG_CONST0, 1)},
        .sadd = {.op = PP_ADD, .chains = true, .b = lane_of(PP_REG_CONST0, 2), .mask = 1},
        .constants = {{half_to_bits(a), half_to_bits(b), half_to_bits(c)}},
    };
    return t;
}

static void every_result_is_rounded_to_fp16(void **state)
{
    (void)state;
    expect_result(multiply_add(2, 3, 1), 7);
    expect_result(multiply_add(2048, 1, 1), 2048);
    expect_result(multiply_add(2048, 1, 3), 2052);
    expect_result(multiply_add(256, 256, 0), INFINITY);
    expect_result(multiply_add(0x1p-7F, 0x1p-7F, 0), 0x1p-14F);
    expect_result(multiply_add(0x1p-7F, 0x1p-8F, 0), 0);

    trial t = multiply_add(47, 47, -2208);
    expect_result(t, 0);
    t.options.is_wide = true;
    expect_result(t, 1);
}

static void a_reciprocal_falls_short(void **state)
{
    (void)state;
    trial t = multiply_add(19, 1, 0);
    t.code[0].fields |= BIT(PP_COMBINE);
    t.code[0].combine = (pp_combine){.op = PP_RCP, .a = lane_of(0, 0), .mask = 2};
    t.code[1].fields = BIT(PP_SMUL);
    t.code[1].smul = (pp_alu){.op = PP_MUL, .a = lane_of(0, 0), .b = lane_of(0, 1), .mask = 1};
    expect_result(t, 1 - 0x1p-11F);
}

static void the_unwritten_can_only_be_copied(void **state)
{
    (void)state;
    trial t = multiply_add(2, 3, 1);
    t.code[0].smul.a = lane_of(5, 0);
    expect_fault(t, "never written");
    t.code[0].smul.op = PP_MUL_MOVE;
    expect_fault(t, "never written");
    t.code[0].sadd.op = PP_ADD_MOVE;
    expect_result(t, undefined_value());
}

static void unknown_uses_are_refused(void **state)
{
    (void)state;
    trial t = multiply_add(2, 3, 1);
    t.code[0].sadd.op = PP_ADD_SELECT;
    expect_fault(t, "neither 0 nor 1");
    t.code[0].sadd.op = 1;
    expect_fault(t, "unknown sadd encoding");
    t = multiply_add(2, 3, 1);
    t.code[0].sadd.b.reg = PP_REG_LOAD;
    expect_fault(t, "does not exist");
    t = multiply_add(2, 3, 1);
    t.code[0].fields &= ~BIT(PP_SMUL);
    expect_fault(t, "multiplier that is absent");
}

static void instructions_must_be_tied_together(void **state)
{
    (void)state;
    trial t = multiply_add(2, 3, 1);
    t.flipped_bits = BIT(19);
    expect_fault(t, "length of the next");
    t.flipped_bits = BIT(25);
    expect_fault(t, "prefetch");
    t.flipped_bits = 0;
    t.code[1].stops = false;
    expect_fault(t, "off the end");
    t.code[1].fields = BIT(PP_BRANCH);
    t.code[1].branch.condition = PP_ALWAYS;
    expect_fault(t, "limit 'steps'");
    t.code[1].branch.discards = true;
    expect_fault(t, "driver was not told");
}

static void the_unproven_must_be_allowed(void **state)
{
    (void)state;
    trial t = multiply_add(2, 3, 1);
    t.code[0].smul.op = 7;
    expect_fault(t, "unproven: scaled product");
    t.options.allows_unproven = true;
    expect_result(t, 4);

    t = multiply_add(2, 3, 1);
    t.code[0].smul.mask = 2;
    expect_fault(t, "feeds an adder and a register");
    t.code[0].sadd.chains = false;
    t.code[0].sadd.a = lane_of(0, 1);
    expect_fault(t, "through a register");
    t.options.allows_unproven = true;
    expect_result(t, 7);
}

static void the_stack_has_its_declared_size(void **state)
{
    (void)state;
    const pp_address top = {.lanes = 4, .offset = -1};
    trial t = multiply_add(2, 3, 1);
    t.code[0].fields |= BIT(PP_STORE);
    t.code[0].store.address = top;
    t.code[1].fields = BIT(PP_LOAD) | BIT(PP_SADD);
    t.code[1].load = (pp_load){.from_stack = true, .address = top};
    t.code[1].sadd = (pp_alu){.a = lane_of(PP_REG_LOAD, 0), .b = lane_of(0, 0), .mask = 1};
    expect_result(t, 14);
    t.code[0].store.address.offset = -2;
    expect_fault(t, "outside the declared stack");
}

static void derivatives_reach_pixels_that_are_not_covered(void **state)
{
    (void)state;
    trial t = {.code[1].stops = true};
    t.code[0] = (pp_instr){
        .fields = BIT(PP_VARYING) | BIT(PP_SADD),
        .syncs = true,
        .varying = {.source = PP_FROM_FRAG_COORD, .address.lanes = 4, .mask = 3},
        .sadd = {.op = PP_ADD_DY, .a = lane_of(0, 1), .b = lane_of(0, 1), .mask = 1},
    };
    expect_fault(t, "negated once");
    t.code[0].sadd.a.negates = true;
    expect_result(t, -1);
    t.code[0].syncs = false;
    expect_fault(t, "sync");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_result_is_rounded_to_fp16),
        cmocka_unit_test(a_reciprocal_falls_short),
        cmocka_unit_test(the_unwritten_can_only_be_copied),
        cmocka_unit_test(unknown_uses_are_refused),
        cmocka_unit_test(instructions_must_be_tied_together),
        cmocka_unit_test(the_unproven_must_be_allowed),
        cmocka_unit_test(the_stack_has_its_declared_size),
        cmocka_unit_test(derivatives_reach_pixels_that_are_not_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
