/* The rules about which stages go together, and about the built-in variables of each. */
#include "link/symbols.h"

enum {
    MAX_CLIP_AND_CULL_DISTANCES = 8
};

static void check_combination(const program *linked, link_rules rules)
{
    context *ctx = linked->ctx;
    ir_shader *const *stages = linked->stages;
    for (unsigned stage = 0; stage < IR_STAGE_COMPUTE; stage++) {
        const ir_shader *shader = stages[stage];
        if (!shader)
            continue;
        const char *name = ir_stage_name(shader->stage);
        if (stages[IR_STAGE_COMPUTE])
            fail_at(ctx, stages[IR_STAGE_COMPUTE]->loc,
                    "a compute shader cannot be linked with a %s shader", name);
        if (stage != IR_STAGE_FRAGMENT && !stages[IR_STAGE_VERTEX] && !linked->is_separable)
            fail_at(ctx, shader->loc, "a %s shader must be linked with a vertex shader", name);

        uint32_t version = shader->properties[IR_PROPERTY_VERSION];
        bool is_es = shader->properties[IR_PROPERTY_IS_ES];
        if (version == 0 || rules.is_vulkan)
            continue;
        if (is_es != rules.is_es)
            fail_at(ctx, shader->loc, "this %s shader is %s, but another is %s", name,
                    is_es ? "GLSL ES" : "desktop GLSL", is_es ? "desktop GLSL" : "GLSL ES");
        if (is_es && version == 100 && rules.version > 100)
            fail_at(ctx, shader->loc, "this %s shader is GLSL ES 1.00, but another is %u.%02u",
                    name, rules.version / 100, rules.version % 100);
    }
}

static const ir_variable *written_builtin(const ir_shader *shader, ir_builtin builtin)
{
    const ir_variable *output = ir_find_builtin(shader, IR_MODE_OUTPUT, builtin);
    return output && (output->qualifiers.flags & IR_IS_WRITTEN) ? output : NULL;
}

static void check_exclusive(const ir_shader *shader, ir_builtin first, ir_builtin second)
{
    const ir_variable *one = written_builtin(shader, first);
    const ir_variable *other = one ? written_builtin(shader, second) : NULL;
    if (other)
        error_at(shader->ctx, other->loc ? other->loc : shader->loc,
                 "a %s shader cannot write both %s and %s", ir_stage_name(shader->stage), one->name,
                 other->name);
}

static void check_clipping(const ir_shader *shader)
{
    check_exclusive(shader, IR_BUILTIN_CLIP_VERTEX, IR_BUILTIN_CLIP_DISTANCE);
    check_exclusive(shader, IR_BUILTIN_CLIP_VERTEX, IR_BUILTIN_CULL_DISTANCE);

    const ir_variable *clip = written_builtin(shader, IR_BUILTIN_CLIP_DISTANCE);
    const ir_variable *cull = written_builtin(shader, IR_BUILTIN_CULL_DISTANCE);
    uint32_t count = clip && cull ? clip->type->length + cull->type->length : 0;
    if (count > MAX_CLIP_AND_CULL_DISTANCES)
        error_at(shader->ctx, cull->loc ? cull->loc : shader->loc,
                 "gl_ClipDistance and gl_CullDistance have %u elements together; the limit is %d",
                 count, MAX_CLIP_AND_CULL_DISTANCES);
}

/* GLSL ES 1.00, section 4.6.4. */
static void check_invariance(const program *linked, ir_builtin input, ir_builtin output,
                             const char *output_name)
{
    const ir_shader *fragment = linked->stages[IR_STAGE_FRAGMENT];
    const ir_variable *here = ir_find_builtin(fragment, IR_MODE_SYSTEM, input);
    const ir_variable *there =
        ir_find_builtin(linked->stages[IR_STAGE_VERTEX], IR_MODE_OUTPUT, output);
    if (here && (here->qualifiers.flags & IR_INVARIANT) &&
        !(there && (there->qualifiers.flags & IR_INVARIANT)))
        error_at(linked->ctx, here->loc ? here->loc : fragment->loc,
                 "%s can be invariant only if %s is", here->name, output_name);
}

static void check_streams(const program *linked, const ir_shader *geometry)
{
    bool emits_points = geometry->properties[IR_PROPERTY_OUTPUT_PRIMITIVE] == IR_PRIMITIVE_POINTS;
    for (uint32_t i = 0; i < geometry->functions.count && !emits_points; i++) {
        IR_FOR_EACH(instr, geometry->functions.items[i]) {
            if ((instr->op == OP_emit_vertex || instr->op == OP_end_primitive) && instr->immediate)
                fail_at(linked->ctx, instr->loc,
                        "a geometry shader that uses stream %u must output points",
                        instr->immediate);
        }
    }
    for (uint32_t i = 0; i < linked->varyings.count; i++) {
        program_symbol *symbol = &linked->varyings.items[i];
        const symbol_place *input = varying_place(symbol, IR_STAGE_FRAGMENT, IR_MODE_INPUT);
        uint32_t stream = symbol->qualifiers->layouts[IR_LAYOUT_STREAM];
        if (input && stream > 0 && symbol_builtin(symbol) == IR_BUILTIN_NONE)
            error_at(linked->ctx, input->variable->loc,
                     "'%s' is in stream %u, but only stream 0 reaches the fragment shader",
                     symbol->name, stream);
    }
}

/* One side of gl_PerVertex: the members, and whether the source declares and uses it. */
typedef struct per_vertex_block {
    const ir_variable *variable;
    uint64_t members; /* a bit for each ir_builtin */
    uint32_t flags;
} per_vertex_block;

static per_vertex_block find_per_vertex(const ir_shader *shader, ir_mode mode)
{
    per_vertex_block found = {0};
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        const ir_type *type = ir_type_without_arrays(variable->type);
        ir_builtin builtin = (ir_builtin)variable->qualifiers.builtin;
        bool is_block = type->is_block && strcmp(type->name, "gl_PerVertex") == 0;
        bool is_member = builtin >= IR_BUILTIN_POSITION && builtin <= IR_BUILTIN_FOG_COORD;
        if (variable->mode != mode || (!is_block && !is_member))
            continue;

        found.variable = variable;
        found.flags |= variable->qualifiers.flags;
        found.members |= is_block ? 0 : UINT64_C(1) << builtin;
        for (uint32_t k = 0; is_block && k < type->length; k++)
            found.members |= UINT64_C(1) << type->members[k].qualifiers.builtin;
    }
    return found;
}

/* GLSL 4.60, section 7.1.6. */
static void check_per_vertex(const program *linked, const ir_shader *producer,
                             const ir_shader *consumer)
{
    per_vertex_block out = find_per_vertex(producer, IR_MODE_OUTPUT);
    per_vertex_block in = find_per_vertex(consumer, IR_MODE_INPUT);
    const char *writer = ir_stage_name(producer->stage);
    if (!(in.flags & (IR_IS_READ | IR_REDECLARED)))
        return;

    source_loc loc = in.variable->loc != NO_LOC ? in.variable->loc : consumer->loc;
    if (!(out.flags & IR_REDECLARED)) {
        if (linked->is_separable && (out.flags & IR_IS_WRITTEN))
            error_at(linked->ctx, producer->loc,
                     "in a separable program, the %s shader must declare gl_PerVertex", writer);
    } else if (!(in.flags & IR_REDECLARED)) {
        error_at(linked->ctx, loc,
                 "the %s shader declares gl_PerVertex, so this one must declare gl_in alike",
                 writer);
    } else if (in.members != out.members) {
        error_at(linked->ctx, loc, "this gl_PerVertex has other members than the %s shader's",
                 writer);
    }
}

static void check_vertex_stages(const program *linked, link_rules rules)
{
    const ir_shader *producer = NULL;
    for (unsigned stage = 0; stage < IR_STAGE_FRAGMENT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        check_clipping(shader);
        if (stage != IR_STAGE_TESS_CONTROL)
            check_feedback(shader);
        if (producer && rules.version > 0 && !rules.is_es && !rules.is_vulkan)
            check_per_vertex(linked, producer, shader);
        producer = shader;
    }
}

void check_stages(const program *linked, link_rules rules)
{
    check_combination(linked, rules);
    const ir_shader *vertex = linked->stages[IR_STAGE_VERTEX];
    const ir_shader *fragment = linked->stages[IR_STAGE_FRAGMENT];
    if (vertex && vertex->properties[IR_PROPERTY_VERSION] != 0 && rules_precede(rules, 140, 0) &&
        !written_builtin(vertex, IR_BUILTIN_POSITION))
        error_at(linked->ctx, vertex->entry->loc,
                 "before GLSL 1.40, a vertex shader must write gl_Position");
    check_vertex_stages(linked, rules);
    if (linked->stages[IR_STAGE_GEOMETRY])
        check_streams(linked, linked->stages[IR_STAGE_GEOMETRY]);
    if (fragment)
        check_exclusive(fragment, IR_BUILTIN_FRAG_COLOR, IR_BUILTIN_FRAG_DATA);
    if (vertex && fragment && rules_precede(rules, 0, 300)) {
        check_invariance(linked, IR_BUILTIN_FRAG_COORD, IR_BUILTIN_POSITION, "gl_Position");
        check_invariance(linked, IR_BUILTIN_POINT_COORD, IR_BUILTIN_POINT_SIZE, "gl_PointSize");
    }
}
