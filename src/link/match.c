/* Whether two stages mean the same type. Each has its own structures, so they are compared by what
 * they hold. */
#include "link/symbols.h"

bool layout_differs(const ir_qualifiers *a, const ir_qualifiers *b, ir_layout layout)
{
    return ir_has_layout(a, layout) && ir_has_layout(b, layout) &&
           a->layouts[layout] != b->layouts[layout];
}

static bool holds_matrix(const ir_type *type)
{
    type = ir_type_without_arrays(type);
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        if (holds_matrix(type->members[i].type))
            return true;
    }
    return ir_type_is_matrix(type);
}

static const char *member_difference(context *ctx, const ir_member *here, const ir_member *there)
{
    arena *memory = &ctx->scratch;
    if (strcmp(here->name, there->name) != 0)
        return arena_printf(memory, "a member is '%s' here, but '%s' there", here->name,
                            there->name);

    const char *inner = type_difference(ctx, here->type, there->type);
    if (inner)
        return arena_printf(memory, "in member '%s', %s", here->name, inner);

    const ir_qualifiers *a = &here->qualifiers;
    const ir_qualifiers *b = &there->qualifiers;
    if (((a->flags ^ b->flags) & IR_ROW_MAJOR) && holds_matrix(here->type))
        return arena_printf(memory, "member '%s' is row_major in only one", here->name);

    static const struct {
        ir_layout layout;
        char name[12];
    } layouts[] = {
        {IR_LAYOUT_OFFSET, "offset"},
        {IR_LAYOUT_LOCATION, "location"},
        {IR_LAYOUT_COMPONENT, "component"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        ir_layout layout = layouts[i].layout;
        if (layout_differs(a, b, layout))
            return arena_printf(memory, "member '%s' has %s %u here, but %u there", here->name,
                                layouts[i].name, a->layouts[layout], b->layouts[layout]);
    }
    return NULL;
}

static const char *struct_difference(context *ctx, const ir_type *here, const ir_type *there)
{
    if (here->length != there->length)
        return arena_printf(&ctx->scratch, "'%s' has %u members here, but %u there", here->name,
                            here->length, there->length);
    for (uint32_t i = 0; i < here->length; i++) {
        const char *difference = member_difference(ctx, &here->members[i], &there->members[i]);
        if (difference)
            return difference;
    }
    return NULL;
}

const char *type_difference(context *ctx, const ir_type *here, const ir_type *there)
{
    const ir_type *a = here;
    const ir_type *b = there;
    while (a->base == IR_ARRAY && b->base == IR_ARRAY && a->length == b->length) {
        a = a->element;
        b = b->element;
    }
    if (a->base == IR_STRUCT && b->base == IR_STRUCT && a->is_block == b->is_block)
        return struct_difference(ctx, a, b);
    if ((a->base == IR_POINTER && b->base == IR_POINTER) || ir_type_equal(a, b))
        return NULL;

    arena *memory = &ctx->scratch;
    return arena_printf(memory, "the type is '%s' here, but '%s' there", ir_type_name(memory, here),
                        ir_type_name(memory, there));
}

void report_mismatch(context *ctx, const char *what, const ir_variable *here,
                     const ir_variable *there, ir_stage other_stage, const char *difference)
{
    const char *stage = ir_stage_name(other_stage);
    error_at(ctx, here->loc, "%s '%s' does not match the %s shader's: %s", what,
             interface_name(here), stage, difference);
    if (there->loc != NO_LOC)
        note_at(ctx, there->loc, "the %s shader declares it here", stage);
}
