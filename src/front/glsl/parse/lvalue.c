/* What may be written and read, and the record of what is. */
#include "front/glsl/parse/parser.h"

uint32_t glsl_access_flags(const glsl_expr *access)
{
    uint32_t flags = 0;
    for (; glsl_is_access(access); access = access->operands[0]) {
        if (access->kind == EXPR_MEMBER)
            flags |= access->operands[0]->type->members[access->member].qualifiers.flags;
    }
    return access->kind == EXPR_VARIABLE ? flags | access->variable->qualifiers.flags : flags;
}

void glsl_note_unread(glsl_expr *access)
{
    for (; glsl_is_access(access); access = access->operands[0])
        access->is_overwritten = true;
    if (access->kind == EXPR_VARIABLE && !access->is_overwritten) {
        access->is_overwritten = true;
        access->variable->overwrites++;
    }
}

static bool repeats_lane(const glsl_expr *swizzle)
{
    uint32_t seen = 0;
    for (unsigned lane = 0; lane < swizzle->type->lanes; lane++)
        seen |= BIT(swizzle->swizzle >> 2 * lane & 3);
    return count_bits(seen) != swizzle->type->lanes;
}

/* What a variable is, if that keeps it from being written; or null. */
static const char *read_only_nature(const glsl_parser *p, const glsl_variable *variable)
{
    if (variable->is_const)
        return "declared 'const'";
    if (variable->mode == IR_MODE_SYSTEM)
        return "a built-in input";
    if (BIT(variable->mode) & IR_READ_ONLY_MODES)
        return glsl_mode_subject(p, variable->mode);
    return variable->type->holds_opaque ? "opaque, or holds something opaque" : NULL;
}

/* The name by which the source reaches a variable, or a member of an anonymous block. */
static const char *access_name(const glsl_expr *access)
{
    const char *name = "";
    for (; glsl_is_access(access); access = access->operands[0]) {
        if (access->kind == EXPR_MEMBER)
            name = access->operands[0]->type->members[access->member].name;
    }
    return access->kind == EXPR_VARIABLE && *access->variable->name ? access->variable->name : name;
}

/* An invocation of a tessellation control shader writes only its own vertex. */
static bool is_own_vertex(const glsl_expr *target)
{
    const glsl_expr *first = NULL;
    for (; glsl_is_access(target); target = target->operands[0])
        first = target;
    if (!first || first->kind != EXPR_INDEX || first->operands[1]->kind != EXPR_VARIABLE)
        return false;
    return first->operands[1]->variable->qualifiers.builtin == IR_BUILTIN_INVOCATION_ID;
}

static bool check_variable_writable(glsl_parser *p, const glsl_expr *target, const glsl_expr *root,
                                    uint32_t flags)
{
    glsl_variable *variable = root->variable;
    const char *nature = read_only_nature(p, variable);
    if (nature) {
        glsl_error(p, root->loc, "'%s' cannot be written: it is %s", access_name(target), nature);
        return false;
    }
    if (variable->mode == IR_MODE_OUTPUT &&
        glsl_is_arrayed(p->dialect->stage, variable->mode, flags) && !is_own_vertex(target)) {
        glsl_error(p, root->loc, "'%s' can only be written at the index gl_InvocationID",
                   variable->name);
        return false;
    }
    variable->qualifiers.flags |= IR_IS_WRITTEN;
    return true;
}

__attribute__((noinline)) static bool check_any_writable(glsl_parser *p, glsl_expr *target,
                                                         bool is_read)
{
    const glsl_expr *root = target;
    for (; glsl_is_access(root); root = root->operands[0]) {
        if (root->kind == EXPR_SWIZZLE && repeats_lane(root)) {
            glsl_error(p, root->loc, "a swizzle that repeats a component cannot be written");
            return false;
        }
    }
    if (root->kind != EXPR_VARIABLE && root->kind != EXPR_POINTEE) {
        glsl_error(p, target->loc, "this cannot be written: it is a value, not a variable");
        return false;
    }

    uint32_t flags = glsl_access_flags(target);
    if (root->kind == EXPR_VARIABLE && !check_variable_writable(p, target, root, flags))
        return false;
    if (flags & IR_READONLY) {
        glsl_error(p, root->loc, "'%s' cannot be written: it is 'readonly'", access_name(target));
        return false;
    }
    p->function->is_exact |= (flags & IR_PRECISE) != 0;
    if (!is_read)
        glsl_note_unread(target);
    return true;
}

static bool is_plain_local(const glsl_variable *variable)
{
    return variable->mode == IR_MODE_LOCAL && !variable->is_const &&
           !variable->type->holds_opaque &&
           !(variable->qualifiers.flags & (IR_READONLY | IR_PRECISE));
}

/* Most writes are to the whole of a local, where nothing can be wrong. */
bool glsl_check_writable(glsl_parser *p, glsl_expr *target, bool is_read)
{
    if (target->kind != EXPR_VARIABLE || !is_plain_local(target->variable))
        return check_any_writable(p, target, is_read);
    target->variable->qualifiers.flags |= IR_IS_WRITTEN;
    if (!is_read)
        glsl_note_unread(target);
    return true;
}

/* A fragment shader writes its colours in one way only (GLSL 1.30, section 7.2). */
static void check_color_outputs(glsl_parser *p)
{
    const glsl_variable *first = NULL;
    for (uint32_t i = 0; i < p->unit->globals.count; i++) {
        const glsl_variable *output = p->unit->globals.items[i];
        ir_builtin builtin = output->qualifiers.builtin;
        bool is_color = builtin == IR_BUILTIN_NONE || builtin == IR_BUILTIN_FRAG_COLOR ||
                        builtin == IR_BUILTIN_FRAG_DATA;
        if (output->mode != IR_MODE_OUTPUT || !is_color ||
            !(output->qualifiers.flags & IR_IS_WRITTEN))
            continue;
        if (first && first->qualifiers.builtin != builtin) {
            glsl_error(p, output->loc, "a shader cannot write both '%s' and '%s'", first->name,
                       output->name);
            return;
        }
        first = output;
    }
}

void glsl_check_uses(glsl_parser *p)
{
    for (uint32_t i = 0; i < p->writeonly_uses.count; i++) {
        const glsl_expr *use = p->writeonly_uses.items[i];
        const char *name = use->operands[0]->type->members[use->member].name;
        if (!use->is_overwritten && p->dialect->is_vulkan)
            warning_at(p->ctx, use->loc, "'%s' is read, though it is 'writeonly'", name);
        else if (!use->is_overwritten)
            glsl_error(p, use->loc, "'%s' cannot be read: it is 'writeonly'", name);
    }

    source_loc invariant_all = p->dialect->invariant_all;
    bool is_fragment = p->dialect->stage == IR_STAGE_FRAGMENT;
    if (is_fragment)
        check_color_outputs(p);
    if (is_fragment && invariant_all != NO_LOC && glsl_is_at_least(p->dialect, 0, 300))
        glsl_error(p, invariant_all, "a fragment shader cannot use invariant(all)");

    for (uint32_t i = 0; i < p->unit->globals.count; i++) {
        glsl_variable *variable = p->unit->globals.items[i];
        if (variable->uses > variable->overwrites)
            variable->qualifiers.flags |= IR_IS_READ;
        if (invariant_all != NO_LOC && variable->mode == IR_MODE_OUTPUT)
            variable->qualifiers.flags |= IR_INVARIANT;
    }
}
