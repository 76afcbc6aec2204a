/* The GP simulator is strict. Each test breaks one rule in a program that is otherwise right. */
#include "run/mali/gp.h"
#include "support/unit.h"

enum {
    LENGTH = 8
};

typedef struct trial {
    gp_instr code[LENGTH];
    uint32_t prefetch;
    mali_options options;
    float result; /* lane x of output 0 */
} trial;

static trial empty_trial(void)
{
    trial t = {0};
    for (unsigned i = 0; i < LENGTH; i++)
        t.code[i] = gp_empty_instr;
    return t;
}

static void run(context *ctx, void *data)
{
    trial *t = data;
    uint32_t words[LENGTH * GP_INSTR_WORDS];
    for (unsigned i = 0; i < LENGTH; i++)
        gp_encode(&t->code[i], words + i * GP_INSTR_WORDS);

    mali_binary binary = {
        .gp_words = words, .gp_word_count = COUNT_OF(words), .prefetch = t->prefetch};
    gp_code code = gp_load(ctx, &binary, t->options);
    mali_row memory[] = {{{4, 1, 0, 2}}, {{5, 6, 7, 8}}};
    mali_row attribute = {{9, 9, 9, 9}};
    mali_row outputs[GP_OUTPUT_ROWS];
    gp_run(&code, (mali_rows){memory, COUNT_OF(memory)}, (mali_rows){&attribute, 1}, outputs);
    t->result = outputs[0].lanes[0];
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

static void store(gp_instr *instr, gp_operand operand, gp_store place)
{
    instr->pass = operand;
    instr->stored[0] = GP_UNIT_PASS;
    instr->store[0] = place;
}

static void output(gp_instr *instr, gp_operand operand)
{
    store(instr, operand, (gp_store){.to_output = true});
}

static void the_empty_instruction_has_its_known_bits(void **state)
{
    (void)state;
    const uint32_t expected[] = {0xad4ad6b5, 0x038002b5, 0x0007ff80, 0x000ad500};
    uint32_t words[GP_INSTR_WORDS];
    gp_encode(&gp_empty_instr, words);
    assert_memory_equal(words, expected, sizeof words);
}

static void far_branch_targets_survive_encoding(void **state)
{
    (void)state;
    gp_instr instr = gp_empty_instr;
    instr.branches = true;
    instr.target = 300;
    uint32_t words[GP_INSTR_WORDS];
    gp_encode(&instr, words);
    assert_int_equal(words[2] >> 5 & 3, 1);
    assert_int_equal(words[3] >> 20, 44 << 4 | 13);
    assert_null(gp_decode(words, &instr));
    assert_int_equal(instr.target, 300);
}

static trial through_register(unsigned distance)
{
    trial t = empty_trial();
    store(&t.code[0], GP_LOAD_X, (gp_store){.row = 0});
    output(&t.code[distance], GP_PORT1_X);
    return t;
}

static void a_register_takes_three_instructions(void **state)
{
    (void)state;
    expect_result(through_register(3), 4);
    expect_fault(through_register(2), "too soon");
    expect_fault(through_register(1), "too soon");
}

static void the_unwritten_can_only_be_copied(void **state)
{
    (void)state;
    trial t = empty_trial();
    output(&t.code[0], GP_PORT1_X);
    expect_result(t, undefined_value());
    t.code[0].add[0] = (gp_adder){.a = GP_PORT1_X, .b = GP_LOAD_X};
    expect_fault(t, "never written");
}

static void forwarding_needs_a_result(void **state)
{
    (void)state;
    trial t = empty_trial();
    t.code[0].mul[1] = (gp_multiplier){.a = GP_LOAD_X, .b = GP_LOAD_X + 3, .negates = true};
    output(&t.code[2], GP_MUL1_BACK2);
    expect_result(t, -8);
    t.code[2].pass = GP_MUL1_BACK1;
    expect_fault(t, "gave no result");
    t.code[2].pass = 8;
    expect_fault(t, "unknown operand");
}

static trial reciprocal(void)
{
    trial t = empty_trial();
    t.code[0].complex_op = GP_RCP;
    t.code[0].complex = GP_LOAD_X;
    t.code[0].mul_op = GP_COMPLEX2;
    t.code[0].mul[0] = (gp_multiplier){.a = GP_LOAD_X, .b = GP_LOAD_X};
    t.code[1].mul_op = GP_COMPLEX1;
    t.code[1].mul[0] = (gp_multiplier){.a = GP_COMPLEX_BACK1, .b = GP_MUL0_BACK1};
    t.code[1].mul[1] = (gp_multiplier){.a = GP_COMPLEX_BACK1, .b = GP_LOAD_X};
    output(&t.code[3], GP_MUL0_BACK2);
    return t;
}

static void complex_functions_need_all_their_steps(void **state)
{
    (void)state;
    expect_result(reciprocal(), 0.25F);

    trial t = reciprocal();
    output(&t.code[2], GP_MUL0_BACK1);
    expect_fault(t, "too early");
    t = reciprocal();
    t.code[1].mul[1].b = GP_LOAD_X + 1;
    expect_fault(t, "not the steps of one function");
    t = reciprocal();
    output(&t.code[1], GP_COMPLEX_BACK1);
    expect_fault(t, "stores a step");
    t = reciprocal();
    t.code[0].complex_op = GP_EXP2;
    expect_fault(t, "preexp2");
    t = reciprocal();
    t.code[0].complex_op = GP_LOG2;
    expect_fault(t, "step of a complex function");
    t.code[3].pass_op = GP_POSTLOG2;
    expect_result(t, 2);
}

static void branches_end_forwarding(void **state)
{
    (void)state;
    trial t = empty_trial();
    t.code[1].pass = GP_LOAD_X + 1;
    t.code[1].branches = true;
    t.code[1].target = 4;
    output(&t.code[0], GP_LOAD_X);
    output(&t.code[3], GP_LOAD_X + 3);
    expect_result(t, 4);
    t.code[1].pass = GP_LOAD_X + 2;
    expect_result(t, 2);

    output(&t.code[4], GP_PASS_BACK1);
    expect_fault(t, "target of a branch");
    t.code[4] = gp_empty_instr;
    t.code[1].pass = GP_LOAD_X + 1;
    t.code[1].target = 1;
    expect_fault(t, "limit 'steps'");
}

static void attributes_stop_at_the_prefetch_point(void **state)
{
    (void)state;
    trial t = empty_trial();
    t.code[2].port0_is_attribute = true;
    output(&t.code[3], GP_PORT0_BACK1_X);
    expect_fault(t, "prefetch point");
    t.prefetch = 2;
    expect_result(t, 9);
}

static void an_indexed_load_is_unproven_and_slow(void **state)
{
    (void)state;
    trial t = empty_trial();
    t.code[0].complex_op = GP_SET_ADDRESS0 + 1;
    t.code[0].complex = GP_LOAD_X + 1;
    t.code[4].load_address = 1;
    output(&t.code[4], GP_LOAD_X + 2);
    expect_fault(t, "unproven");
    t.options.allows_unproven = true;
    expect_result(t, 7);
    t.code[3] = t.code[4];
    expect_fault(t, "too soon");
}

static void memory_holds_temporaries_but_guards_uniforms(void **state)
{
    (void)state;
    trial t = empty_trial();
    t.options.allows_unproven = true;
    t.code[0].complex_op = GP_SET_ADDRESS0;
    t.code[0].complex = GP_LOAD_X + 3;
    store(&t.code[0], GP_LOAD_X, (gp_store){.to_memory = true});
    t.code[4].load_row = 2;
    output(&t.code[4], GP_LOAD_X);
    expect_result(t, 4);
    t.code[0].complex = GP_LOAD_X + 1;
    expect_fault(t, "over a uniform");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_empty_instruction_has_its_known_bits),
        cmocka_unit_test(far_branch_targets_survive_encoding),
        cmocka_unit_test(a_register_takes_three_instructions),
        cmocka_unit_test(the_unwritten_can_only_be_copied),
        cmocka_unit_test(forwarding_needs_a_result),
        cmocka_unit_test(complex_functions_need_all_their_steps),
        cmocka_unit_test(branches_end_forwarding),
        cmocka_unit_test(attributes_stop_at_the_prefetch_point),
        cmocka_unit_test(an_indexed_load_is_unproven_and_slow),
        cmocka_unit_test(memory_holds_temporaries_but_guards_uniforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
