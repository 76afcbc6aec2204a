#include "front/glsl/builtins.h"
#include "ir/validate.h"
#include "support/unit.h"

#include <math.h>

#define NAME_OF(name, ...) #name,
#define ROW NAME_OF
#define MATH NAME_OF
#define FUNCTION NAME_OF
#define SCAN NAME_OF
#define CLUSTERED NAME_OF
#define LOOKUP NAME_OF
#define ATOMIC NAME_OF
#define VARIABLE NAME_OF
#define STATE NAME_OF

static const char *const function_names[] = {
#include "front/glsl/builtin_functions.def"
#include "front/glsl/builtin_textures.def"
};

static const char *const variable_names[] = {
#include "front/glsl/builtin_variables.def"
#define LIMIT(name, ...) "gl_" #name,
#include "front/glsl/limits.def"
};

static glsl_dialect with_everything(context *ctx, ir_stage stage, bool is_vulkan)
{
    glsl_dialect dialect = {ctx, stage, 460, .is_compatibility = true, .is_vulkan = is_vulkan};
    memset(dialect.extensions + 1, GLSL_ENABLED, GLSL_EXTENSION_COUNT - 1);
    return dialect;
}

static ir_builder start(context *ctx, ir_stage stage)
{
    ir_shader *shader = ir_new_shader(ctx, stage);
    shader->entry = ir_add_function(shader, "main");
    return ir_build_at_end(shader->entry);
}

/* All ones, which every constant parameter accepts; or a reference. */
static glsl_operand any_operand(ir_builder *b, const ir_type *type, glsl_passing passing)
{
    if (passing >= GLSL_PASS_OPAQUE) {
        static const ir_mode modes[] = {IR_MODE_UNIFORM, IR_MODE_SHARED, IR_MODE_INPUT};
        ir_mode mode = modes[passing - GLSL_PASS_OPAQUE];
        return (glsl_operand){{ir_variable_ref(ir_add_variable(b->shader, mode, type, "v"))}};
    }
    const ir_type *part = ir_type_is_value(type) ? type : type->element;
    ir_value ones =
        ir_constant(b->shader, ir_base_kind(part->base), part->lanes, (uint64_t[]){1, 1, 1, 1});
    return (glsl_operand){{ones, passing == GLSL_PASS_OUT ? IR_NONE : ones, ones, ones}};
}

static void check_overload(const glsl_dialect *dialect, ir_builder *b,
                           const glsl_overload *overload)
{
    glsl_operand arguments[GLSL_MAX_BUILTIN_PARAMETERS + GLSL_MAX_IMPLIED_ARGUMENTS];
    unsigned count = overload->parameter_count;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = any_operand(b, overload->parameters[i], overload->passing[i]);
    for (unsigned i = 0; i < overload->implied_count; i++) {
        glsl_builtin_variable implied;
        assert_true(glsl_find_builtin_variable(dialect, overload->implied[i], &implied));
        arguments[count + i] = any_operand(b, implied.type, GLSL_PASS_VALUE);
    }

    b->folds = overload->can_fold;
    ir_value result = glsl_emit_builtin(b, overload, arguments).parts[0];
    assert_int_equal(result.lanes, overload->result->lanes);
    if (!result.def)
        return;
    assert_int_equal(ir_kind_of(result), ir_base_kind(overload->result->base));
    assert_true(!overload->can_fold || ir_is_constant(result));

    b->folds = false;
    glsl_emit_builtin(b, overload, arguments);
}

static bool check_function(const glsl_dialect *dialect, const char *name)
{
    const glsl_builtin_function *function = glsl_find_builtin_function(dialect, name);
    if (!function)
        return false;

    ir_builder b = start(dialect->ctx, dialect->stage);
    glsl_overload *overloads;
    uint32_t count =
        glsl_builtin_overloads(&dialect->ctx->memory, dialect, function, NULL, 0, &overloads);
    for (const glsl_overload *listed = overloads; listed < overloads + count; listed++) {
        glsl_overload matched;
        if (!glsl_match_builtin(dialect, function, listed->parameters, listed->parameter_count,
                                &matched) ||
            matched.result != listed->result)
            fail_msg("an overload of %s is listed but does not match", name);
        check_overload(dialect, &b, &matched);
    }
    ir_validate(b.shader, name);
    return count > 0;
}

static void every_overload_matches_and_emits_valid_ir(context *ctx, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(function_names); i++) {
        if (i > 0 && strcmp(function_names[i - 1], function_names[i]) == 0)
            continue;
        bool exists = false;
        for (int variant = 2 * IR_STAGE_COUNT - 1; variant >= 0 && !exists; variant--) {
            glsl_dialect dialect = with_everything(ctx, (ir_stage)(variant % IR_STAGE_COUNT),
                                                   variant < IR_STAGE_COUNT);
            exists = check_function(&dialect, function_names[i]);
        }
        if (!exists)
            fail_msg("%s is not found", function_names[i]);
    }
}

static void check_structure(context *ctx, const ir_type *type)
{
    const ir_type *built = ir_struct_type(&ctx->memory, type->name, type->members, type->length);
    assert_int_equal(type->scalars, built->scalars);
    for (uint32_t i = 0; i < type->length; i++) {
        assert_int_equal(type->members[i].first_scalar, built->members[i].first_scalar);
        assert_int_equal(type->members[i].first_vector, built->members[i].first_vector);
    }
}

static void every_variable_is_found(context *ctx, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(variable_names); i++) {
        glsl_builtin_variable variable;
        bool exists = false;
        for (unsigned variant = 0; variant < 2 * IR_STAGE_COUNT && !exists; variant++) {
            glsl_dialect dialect = with_everything(ctx, (ir_stage)(variant / 2), variant % 2 != 0);
            dialect.is_es = strstr(variable_names[i], "putVectors") != NULL;
            exists = glsl_find_builtin_variable(&dialect, variable_names[i], &variable);
        }
        if (!exists)
            fail_msg("%s is not found", variable_names[i]);
        else if (ir_type_without_arrays(variable.type)->base == IR_STRUCT)
            check_structure(ctx, ir_type_without_arrays(variable.type));
    }
}

static void versions_and_stages_gate_built_ins(context *ctx, void *unused)
{
    (void)unused;
    glsl_dialect es = {ctx, IR_STAGE_FRAGMENT, 100, .is_es = true};
    glsl_builtin_variable variable;
    assert_non_null(glsl_find_builtin_function(&es, "texture2D"));
    assert_null(glsl_find_builtin_function(&es, "texture2DLod"));
    assert_null(glsl_find_builtin_function(&es, "dFdx"));
    assert_false(glsl_find_builtin_variable(&es, "gl_Color", &variable));
    assert_false(glsl_find_builtin_variable(&es, "gl_Position", &variable));
    glsl_set_extension(&es, GLSL_OES_standard_derivatives, GLSL_ENABLED);
    assert_non_null(glsl_find_builtin_function(&es, "dFdx"));
    es.version = 300;
    assert_null(glsl_find_builtin_function(&es, "texture2D"));
}

static void inverts_matrices(context *ctx, void *unused)
{
    (void)unused;
    static const double elements[4][4] = {{2, 7, 1, 8}, {3, 1, 4, 1}, {5, 9, 2, 6}, {1, 6, 1, 9}};
    glsl_dialect dialect = with_everything(ctx, IR_STAGE_VERTEX, false);
    ir_builder b = start(ctx, IR_STAGE_VERTEX);
    for (unsigned size = 2; size <= 4; size++) {
        glsl_operand matrix;
        for (unsigned column = 0; column < size; column++) {
            uint64_t bits[4];
            memcpy(bits, elements[column], sizeof bits);
            matrix.parts[column] = ir_constant(b.shader, IR_F64, size, bits);
        }
        const ir_type *type = ir_matrix_type(IR_DOUBLE, size, size);
        glsl_overload overload;
        assert_true(glsl_match_builtin(&dialect, glsl_find_builtin_function(&dialect, "inverse"),
                                       &type, 1, &overload));
        glsl_operand inverse = glsl_emit_builtin(&b, &overload, &matrix);
        for (unsigned i = 0; i < size * size; i++) {
            double product = 0;
            for (unsigned k = 0; k < size; k++)
                product += elements[k][i % size] * ir_constant_float(inverse.parts[i / size], k);
            assert_true(fabs(product - (i % size == i / size)) < 1e-12);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_overload_matches_and_emits_valid_ir),
        CONTEXT_TEST(every_variable_is_found),
        CONTEXT_TEST(versions_and_stages_gate_built_ins),
        CONTEXT_TEST(inverts_matrices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
