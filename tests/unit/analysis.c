#include "ir/analysis.h"
#include "ir/builder.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "support/unit.h"

static const char nested_loops[] = "shale-ir 1\n"
                                   "stage fragment\n"
                                   "input @in: vec4\n"
                                   "output @out: float\n"
                                   "function main()\n"
                                   "    %in = load @in\n"              /* position 1, block 0 */
                                   "    loop %in.x -> %x: f32\n"       /* 2, opens block 1 */
                                   "        loop\n"                    /* 3, block 2 */
                                   "            %y = fadd %x, %in.y\n" /* 4 */
                                   "            break %y\n"            /* 5, block 3 */
                                   "        end_loop -> %z: f32\n"     /* 6, block 4 */
                                   "        if %z\n"                   /* 7, block 5 */
                                   "            break\n"               /* 8, block 6 */
                                   "        end_if\n"  /* 9 and 10, blocks 7 and 8 */
                                   "    end_loop %z\n" /* 11, block 9 */
                                   "    store @out, 1.0\n"
                                   "end\n";

static ir_function *parse_entry(context *ctx, const char *text)
{
    return ir_parse(ctx, source_add_text(ctx, "test.ir", text, strlen(text), 1))->entry;
}

static void finds_blocks_and_loops(context *ctx, void *unused)
{
    (void)unused;
    ir_function *function = parse_entry(ctx, nested_loops);
    const ir_order *order = ir_get_order(function);
    const ir_loop_forest *forest = ir_get_loops(function);
    static const uint32_t successors[] = {1, 2, 4, 2, 5, 9, 8, 8, 1, IR_NO_BLOCK};
    static const uint32_t innermost[] = {IR_NO_LOOP, 0, 1, 1, 0, 0, 0, 0, 0, IR_NO_LOOP};

    assert_int_equal(order->block_count, COUNT_OF(successors));
    for (uint32_t i = 0; i < order->block_count; i++) {
        assert_int_equal(order->blocks[i].successors[0], successors[i]);
        assert_int_equal(order->blocks[i].is_reachable, i != 3 && i != 6);
        assert_int_equal(ir_block_before(order, order->blocks[i].closer), i);
        assert_int_equal(forest->innermost[i], innermost[i]);
    }
    assert_int_equal(order->blocks[4].successors[1], 7);
    assert_int_equal(forest->loop_count, 2);
    assert_int_equal(forest->loops[1].parent, 0);
    assert_int_equal(forest->loops[1].depth, 2);
}

static void keeps_values_alive_around_loops(context *ctx, void *unused)
{
    (void)unused;
    ir_function *function = parse_entry(ctx, nested_loops);
    const ir_liveness *live = ir_get_liveness(function);
    const ir_instr *load = function->begin.next;
    const ir_instr *outer_phi = load->next->construct->head.phis.items[0];

    assert_int_equal(live->ranges[load->id].end, 11);
    assert_int_equal(live->ranges[load->id].read_mask, 0x3);
    assert_int_equal(live->ranges[outer_phi->id].start, 2);
    assert_int_equal(live->ranges[outer_phi->id].end, 6);
    assert_int_equal(live->peak_lanes, 4);
    assert_int_equal(live->live_lanes[11], 0);

    buffer out = {.memory = &ctx->memory};
    ir_print_analyzed(function->shader, &out);
    assert_non_null(
        strstr(buffer_string(&out), "# 3: 3 live lanes; block 2, under block 1, loop "));
}

static uint32_t next_random(uint64_t *state, uint32_t bound)
{
    *state = hash_word(*state, 1);
    return (uint32_t)(*state >> 40) % bound;
}

static void build_random_flow(ir_builder *b, uint64_t *state, ir_construct *loop, unsigned depth)
{
    for (uint32_t left = next_random(state, 4); left > 0 && depth > 0; left--) {
        uint32_t choice = next_random(state, 8);
        if (choice < 4) {
            ir_construct *branch = ir_begin_if(b, ir_bool(b, true));
            build_random_flow(b, state, loop, depth - 1);
            ir_enter_else(b, branch);
            build_random_flow(b, state, loop, depth - 1);
            ir_leave(b, branch);
        } else if (choice < 6 || !loop) {
            ir_construct *inner = ir_begin_loop(b);
            build_random_flow(b, state, inner, depth - 1);
            ir_leave(b, inner);
        } else {
            ir_jump(b, next_random(state, 4) == 0 ? OP_continue : OP_break, loop);
        }
    }
}

static void reach(const ir_order *order, uint32_t block, uint32_t avoided, bool *is_reached)
{
    if (block == IR_NO_BLOCK || block == avoided || is_reached[block])
        return;
    is_reached[block] = true;
    reach(order, order->blocks[block].successors[0], avoided, is_reached);
    reach(order, order->blocks[block].successors[1], avoided, is_reached);
}

static void dominance_agrees_with_its_definition(context *ctx, void *unused)
{
    (void)unused;
    uint64_t state = 1;
    for (unsigned round = 0; round < 300; round++) {
        ir_function *function = ir_add_function(ir_new_shader(ctx, IR_STAGE_VERTEX), "main");
        ir_builder b = ir_build_at_end(function);
        build_random_flow(&b, &state, NULL, 4);
        const ir_order *order = ir_get_order(function);
        const ir_dominance *tree = ir_get_dominance(function);

        for (uint32_t above = 0; above < order->block_count; above++) {
            bool *is_reached = ARENA_ARRAY(&ctx->memory, bool, order->block_count);
            reach(order, 0, above, is_reached);
            for (uint32_t below = 0; below < order->block_count; below++) {
                if (order->blocks[above].is_reachable && order->blocks[below].is_reachable)
                    assert_int_equal(ir_dominates(tree, above, below), !is_reached[below]);
            }
        }
    }
}

static void validate_after_edit(context *ctx, void *data)
{
    ir_function *function = parse_entry(ctx, nested_loops);
    ir_get_order(function);
    ir_get_liveness(function);
    ir_builder b = ir_build_at_end(function);
    ir_return(&b);
    function->valid_analyses &= *(const unsigned *)data;
    ir_validate(function->shader, "the edit");
}

static void validator_catches_stale_analyses(void **state)
{
    (void)state;
    static const struct {
        unsigned kept;
        const char *message;
    } cases[] = {
        {IR_KEEPS_NOTHING, NULL},
        {IR_ORDER, "after the edit, 'block order' was declared kept"},
        {IR_LIVENESS, "after the edit, 'liveness' was declared kept"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned kept = cases[i].kept;
        assert_outcome(validate_after_edit, &kept, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(finds_blocks_and_loops),
        CONTEXT_TEST(keeps_values_alive_around_loops),
        CONTEXT_TEST(dominance_agrees_with_its_definition),
        cmocka_unit_test(validator_catches_stale_analyses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
