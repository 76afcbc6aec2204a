#include "ir/layout.h"
#include "support/unit.h"

/* struct { float a; inner b; vec3 c; inner d; float e; }, where inner is
 * struct { mat2x3 m; float f; } and `d` is row major. */
static const ir_type *nested_struct(context *ctx)
{
    const ir_type *scalar = ir_scalar_type(IR_FLOAT);
    const ir_member inner_members[] = {
        {.name = "m", .type = ir_matrix_type(IR_FLOAT, 2, 3)},
        {.name = "f", .type = scalar},
    };
    const ir_type *inner = ir_struct_type(&ctx->memory, "inner", inner_members, 2);
    const ir_member members[] = {
        {.name = "a", .type = scalar},
        {.name = "b", .type = inner},
        {.name = "c", .type = ir_vector_type(IR_FLOAT, 3)},
        {.name = "d", .type = inner, .qualifiers.flags = IR_ROW_MAJOR},
        {.name = "e", .type = scalar},
    };
    return ir_struct_type(&ctx->memory, "outer", members, COUNT_OF(members));
}

static void check_every_rule(const ir_type *type, ir_layout_cache *cache)
{
    static const struct {
        ir_layout_rule rule;
        uint32_t offsets[5];
        uint32_t offset_of_d_f;
        uint32_t size;
    } cases[] = {
        {IR_RULE_STD140, {0, 16, 64, 80, 144}, 128, 160},
        {IR_RULE_STD430, {0, 16, 64, 80, 112}, 104, 128},
        {IR_RULE_SCALAR, {0, 4, 32, 44, 72}, 68, 76},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ir_placed_type whole = {.type = type, .rule = cases[i].rule, .cache = cache};
        for (uint32_t j = 0; j < type->length; j++)
            assert_int_equal(ir_place_part(whole, j).offset_bytes, cases[i].offsets[j]);
        ir_placed_type d = ir_place_part(whole, 3);
        assert_int_equal(ir_place_part(d, 1).offset_bytes, cases[i].offset_of_d_f);
        assert_int_equal(ir_size_bytes(whole), cases[i].size);
    }
}

static void places_members(context *ctx, void *unused)
{
    (void)unused;
    check_every_rule(nested_struct(ctx), NULL);
}

static void cache_tells_rules_and_matrix_orders_apart(context *ctx, void *unused)
{
    (void)unused;
    ir_layout_cache cache = {.memory = &ctx->memory};
    check_every_rule(nested_struct(ctx), &cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(places_members),
        CONTEXT_TEST(cache_tells_rules_and_matrix_orders_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
