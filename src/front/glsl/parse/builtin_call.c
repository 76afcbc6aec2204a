/* What built-in functions ask of their arguments, beyond their types. */
#include "front/glsl/parse/parser.h"

enum {
    BUILTIN_WEIGHT = 2
};

static bool check_memory_argument(glsl_parser *p, const char *name, glsl_expr *argument)
{
    const glsl_expr *root = glsl_access_root(argument);
    if (root->kind == EXPR_POINTEE ||
        (root->kind == EXPR_VARIABLE && BIT(root->variable->mode) & IR_SHARED_MODES))
        return glsl_check_writable(p, argument, true);
    glsl_error(p, argument->loc, "%s() needs a buffer or shared variable", name);
    return false;
}

static bool check_interpolant(glsl_parser *p, const char *name, const glsl_expr *argument)
{
    const glsl_variable *root = glsl_root_variable(argument);
    if (!root || root->mode != IR_MODE_INPUT) {
        glsl_error(p, argument->loc, "%s() needs an input of the shader, or a part of one", name);
        return false;
    }
    return argument->kind != EXPR_SWIZZLE ||
           glsl_needs(p, FEATURE_SWIZZLED_INTERPOLANTS, argument->loc, NULL);
}

static bool check_image(glsl_parser *p, const char *name, const glsl_overload *overload,
                        const glsl_expr *image)
{
    uint32_t flags = glsl_access_flags(image);
    if (overload->reads_image && flags & IR_WRITEONLY)
        glsl_error(p, image->loc, "%s() reads this image, which is 'writeonly'", name);
    else if (overload->writes_image && flags & IR_READONLY)
        glsl_error(p, image->loc, "%s() writes this image, which is 'readonly'", name);
    else
        return true;
    return false;
}

static bool check_argument(glsl_parser *p, const char *name, const glsl_overload *overload,
                           uint32_t index, glsl_expr *argument)
{
    switch (overload->passing[index]) {
    case GLSL_PASS_CONSTANT:
        if (!(argument->traits & TRAIT_VARIES))
            return true;
        glsl_error(p, argument->loc, "argument %u of %s() must be a constant expression", index + 1,
                   name);
        return false;
    case GLSL_PASS_OUT:
        return glsl_check_writable(p, argument, false);
    case GLSL_PASS_OPAQUE:
        return argument->type->base != IR_IMAGE || check_image(p, name, overload, argument);
    case GLSL_PASS_MEMORY:
        return check_memory_argument(p, name, argument);
    case GLSL_PASS_INTERPOLANT:
        return check_interpolant(p, name, argument);
    default:
        return true;
    }
}

/* Every invocation of a patch must reach its barrier (GLSL 4.60, section 8.16). */
static void check_patch_barrier(glsl_parser *p, source_loc loc)
{
    const char *fault = NULL;
    if (p->function == &p->unit->startup || strcmp(p->function->name, "main") != 0)
        fault = "outside main()";
    else if (p->around.branches > 0)
        fault = "within a branch or loop";
    else if (p->has_returned)
        fault = "after a return";
    if (fault)
        glsl_error(p, loc, "a tessellation control shader cannot call barrier() %s", fault);
}

/* Whether a call does more than give a value. */
static bool has_effects(const glsl_overload *overload)
{
    for (uint32_t i = 0; i < overload->parameter_count; i++) {
        if (overload->passing[i] == GLSL_PASS_OUT || overload->passing[i] == GLSL_PASS_MEMORY ||
            overload->parameters[i]->base == IR_ATOMIC_COUNTER)
            return true;
    }
    return overload->writes_image || overload->result == &ir_void_type;
}

static void set_precision(const glsl_parser *p, glsl_expr *call)
{
    glsl_result_precision rule = call->overload->precision;
    if (rule == GLSL_PRECISION_OF_FIRST)
        call->precision = call->operands[0]->precision;
    else if (rule != GLSL_PRECISION_OF_ARGUMENTS && p->dialect->is_es)
        call->precision = (uint8_t)(IR_PRECISION_LOW + rule - GLSL_PRECISION_LOW);
}

glsl_expr *glsl_builtin_call(glsl_parser *p, const char *name, const glsl_overload *overload,
                             glsl_expr **arguments, source_loc loc)
{
    uint32_t count = overload->parameter_count;
    for (uint32_t i = 0; i < count; i++) {
        if (overload->passing[i] != GLSL_PASS_VALUE &&
            !check_argument(p, name, overload, i, arguments[i]))
            return glsl_error_expr(p, loc);
    }
    for (uint32_t i = 0; i < overload->implied_count; i++) {
        const glsl_symbol *symbol = glsl_lookup(p, glsl_intern(p->pp, overload->implied[i]));
        if (!symbol || symbol->kind != SYMBOL_VARIABLE || !symbol->variable->is_builtin)
            return glsl_error(p, loc, "%s() needs %s", name, overload->implied[i]);
        arguments[count++] = glsl_use_variable(p, symbol->variable, loc);
    }
    if (p->dialect->stage == IR_STAGE_TESS_CONTROL && strcmp(name, "barrier") == 0)
        check_patch_barrier(p, loc);

    glsl_expr *call = glsl_new_expr(p, EXPR_BUILTIN, overload->result, loc, arguments, count);
    call->overload = overload;
    set_precision(p, call);
    if (overload->can_fold) {
        call->weight = (uint8_t)MIN(call->weight + BUILTIN_WEIGHT, GLSL_MAX_WEIGHT);
        if (!(call->traits & TRAIT_VARIES) && !has_feature(p, FEATURE_CONSTANT_CALLS))
            call->traits |= TRAIT_VARIES;
    } else {
        call->weight = GLSL_MAX_WEIGHT;
        call->traits |= has_effects(overload) ? TRAIT_VARIES | TRAIT_EFFECTS : TRAIT_VARIES;
    }
    return call;
}

uint32_t glsl_take_semantics(glsl_parser *p, const char *name, glsl_expr *const *arguments,
                             uint32_t count, uint32_t *scope, uint32_t *semantics)
{
    bool is_on_image = strncmp(name, "imageAtomic", strlen("imageAtomic")) == 0;
    if (!is_on_image && strncmp(name, "atomic", strlen("atomic")) != 0)
        return count;

    /* A scope, and then storage and semantics for each outcome. */
    uint32_t taken = strstr(name, "CompSwap") ? 5 : 3;
    if (count <= taken + 2U * is_on_image)
        return count;
    for (uint32_t i = count - taken; i < count; i++) {
        int64_t value = 0;
        glsl_constant_integer(p, arguments[i], "a scope or semantics", &value);
        *(i == count - taken ? scope : semantics) |= (uint32_t)value;
    }
    return count - taken;
}
