/* Gives variables the forms that SPIR-V allows. Declared in interface.h. */
#include "base/names.h"
#include "target/spirv/interface.h"

typedef struct hoister {
    arena *scratch;
    name_table paths; /* a variable's id and the names of the members that lead to a leaf */
    ir_variable_list leaves;
} hoister;

/* A chain of derefs from a variable down to a leaf, with its arrays seen as one. */
typedef struct chain {
    buffer name;
    ir_qualifiers qualifiers;
    ir_value index;
    uint32_t length;
} chain;

static const ir_member *chosen_member(const ir_instr *deref)
{
    const ir_type *parent = deref->sources[0].def->ref.type;
    return parent->base == IR_STRUCT ? &parent->members[ir_constant_bits(deref->sources[1], 0)]
                                     : NULL;
}

static bool is_leaf(const ir_instr *deref)
{
    const ir_member *member = chosen_member(deref);
    if (member && member->qualifiers.builtin != IR_BUILTIN_NONE)
        return true;

    const ir_type *type = deref->ref.type;
    bool is_resource_block = type->is_block && (deref->ref.mode == IR_MODE_UNIFORM_BLOCK ||
                                                deref->ref.mode == IR_MODE_BUFFER);
    bool is_plain_element = !member && deref->sources[0].def->op == OP_variable;
    return (ir_type_is_opaque(type) || is_resource_block) && !is_plain_element;
}

static void follow_chain(ir_builder *b, const ir_instr *ref, chain *path)
{
    if (ref->op == OP_variable) {
        buffer_puts(&path->name, ref->ref.variable->name);
        path->qualifiers = ref->ref.variable->qualifiers;
        return;
    }

    follow_chain(b, ref->sources[0].def, path);
    const ir_member *member = chosen_member(ref);
    if (member) {
        buffer_printf(&path->name, "%s%s", path->name.bytes.count > 0 ? "." : "", member->name);
        if (member->qualifiers.builtin != IR_BUILTIN_NONE)
            path->qualifiers = member->qualifiers;
        return;
    }

    uint32_t length = ref->sources[0].def->ref.type->length;
    ir_value index = ref->sources[1];
    if (path->index.def) {
        ir_value scale = ir_integer(b, ir_kind_of(index), length);
        index = ir_binary(b, OP_iadd, ir_binary(b, OP_imul, path->index, scale), index);
    }
    path->index = index;
    path->length *= length;
}

static bool hoist_leaf(ir_builder *b, ir_instr *instr, void *data)
{
    hoister *h = data;
    if (instr->op != OP_deref || !instr->ref.variable || !is_leaf(instr))
        return false;

    arena *memory = &b->shader->ctx->memory;
    const ir_variable *root = instr->ref.variable;
    chain path = {.name = {.memory = memory}, .length = 1};
    follow_chain(b, instr, &path);

    const char *name = buffer_string(&path.name);
    const char *key = arena_printf(h->scratch, "%u %s", root->id, name);
    uint32_t number = name_intern(h->scratch, &h->paths, key, strlen(key));
    if (number == h->leaves.count) {
        const ir_type *type = instr->ref.type;
        if (path.index.def)
            type = ir_array_type(memory, type, path.length);
        ir_variable *leaf = ir_add_variable(b->shader, root->mode, type, name);
        leaf->qualifiers = path.qualifiers;
        leaf->loc = root->loc;
        VEC_PUSH(h->scratch, &h->leaves, leaf);
    }

    ir_value ref = ir_variable_ref(h->leaves.items[number]);
    return ir_rewrite_to(b, instr, path.index.def ? ir_deref(b, ref, path.index) : ref);
}

static bool may_hold_leaf(const ir_type *type)
{
    const ir_type *element = ir_type_without_arrays(type);
    if (element != type && element != type->element)
        return element->holds_opaque || element->base == IR_STRUCT;
    for (uint32_t i = 0; element->base == IR_STRUCT && i < element->length; i++) {
        const ir_member *member = &element->members[i];
        if (member->qualifiers.builtin != IR_BUILTIN_NONE || member->type->holds_opaque ||
            ir_type_without_arrays(member->type)->is_block)
            return true;
    }
    return false;
}

bool spirv_hoist_variables(ir_shader *shader, pass_args args)
{
    (void)args;
    bool is_needed = false;
    for (uint32_t i = 0; i < shader->variables.count; i++)
        is_needed |= may_hold_leaf(shader->variables.items[i]->type);

    hoister h = {.scratch = &shader->ctx->scratch};
    if (!is_needed || !ir_rewrite(shader, hoist_leaf, &h))
        return false;
    ir_refresh_all_derefs(shader);
    return true;
}

typedef struct default_block {
    name_table names;                  /* of its members, in order */
    uint32_t *indices[IR_STAGE_COUNT]; /* of the members, by variable id */
    VEC(ir_member) members;
    ir_variable_list sources; /* by member */
    const ir_type *type;
    uint64_t *defaults;
} default_block;

static bool is_loose(const ir_variable *variable)
{
    return variable->mode == IR_MODE_UNIFORM && !spirv_is_descriptor(variable);
}

static void add_members(arena *memory, default_block *block, const ir_shader *shader,
                        const bool *is_used)
{
    uint32_t *indices = ARENA_ARRAY(memory, uint32_t, shader->variable_count);
    block->indices[shader->stage] = indices;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (!is_used[variable->id] || !is_loose(variable))
            continue;

        uint32_t index = name_intern(memory, &block->names, variable->name, strlen(variable->name));
        indices[variable->id] = index;
        if (index == block->members.count) {
            ir_member member = {.name = variable->name, .type = variable->type};
            member.qualifiers.precision = variable->qualifiers.precision;
            VEC_PUSH(memory, &block->members, member);
            VEC_PUSH(memory, &block->sources, variable);
        } else if (variable->type->length > block->members.items[index].type->length) {
            block->members.items[index].type = variable->type; /* sized by its largest index */
        } else if (variable->initializer) {
            block->sources.items[index] = variable;
        }
    }
}

static void collect_defaults(arena *memory, default_block *block)
{
    for (uint32_t i = 0; i < block->sources.count; i++) {
        const ir_variable *source = block->sources.items[i];
        if (!source->initializer)
            continue;
        if (!block->defaults)
            block->defaults = ARENA_ARRAY(memory, uint64_t, block->type->scalars);
        memcpy(block->defaults + block->type->members[i].first_scalar, source->initializer,
               source->type->scalars * sizeof *block->defaults);
    }
}

typedef struct redirection {
    const default_block *block;
    ir_variable *gathered;
    ir_value *members; /* by variable id: a reference in the function of `owners` */
    const ir_function **owners;
} redirection;

/* A function has one reference to each member, so that the columns of a matrix share theirs. */
static ir_value member_for(redirection *r, ir_function *function, const ir_variable *uniform)
{
    if (r->owners[uniform->id] != function) {
        ir_builder b = ir_build_before(function, function->begin.next);
        uint32_t index = r->block->indices[function->shader->stage][uniform->id];
        r->members[uniform->id] = ir_deref_part(&b, ir_variable_ref(r->gathered), index);
        r->owners[uniform->id] = function;
    }
    return r->members[uniform->id];
}

static void redirect_in_function(redirection *r, ir_function *function)
{
    IR_FOR_EACH(instr, function) {
        if (instr->op != OP_load && instr->op != OP_deref && instr->op != OP_array_length)
            continue;
        const ir_instr *ref = instr->sources[0].def;
        if (ref->op == OP_variable && is_loose(ref->ref.variable))
            instr->sources[0] = member_for(r, function, ref->ref.variable);
        if (instr->op == OP_deref)
            ir_refresh_deref(instr);
    }
}

static bool redirect_uniforms(ir_shader *shader, pass_args args)
{
    arena *scratch = &shader->ctx->scratch;
    redirection r = {
        .block = args.data,
        .members = ARENA_ARRAY(scratch, ir_value, shader->variable_count),
        .owners = ARENA_ARRAY(scratch, const ir_function *, shader->variable_count),
    };
    r.gathered = ir_add_variable(shader, IR_MODE_UNIFORM_BLOCK, r.block->type, "");
    r.gathered->qualifiers.flags = IR_STD140 | IR_ANONYMOUS;
    r.gathered->initializer = r.block->defaults;
    for (uint32_t i = 0; i < shader->functions.count; i++)
        redirect_in_function(&r, shader->functions.items[i]);
    return true;
}

static void use_default_block(ir_shader *shader, const default_block *block, bool *is_used)
{
    bool uses_block = false;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (is_loose(variable)) {
            uses_block |= is_used[variable->id];
            is_used[variable->id] = false;
        }
    }
    if (uses_block) {
        is_used[shader->variable_count] = true;
        run_private_pass(shader, "gather_uniforms", redirect_uniforms, (pass_args){.data = block});
    }
}

static void gather_uniforms(program *linked, const spirv_usage *usage)
{
    arena *memory = &linked->ctx->memory;
    default_block block = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            add_members(memory, &block, linked->stages[stage], usage->stages[stage]);
    }
    if (block.members.count == 0)
        return;

    ir_type *type =
        ir_struct_type(memory, SPIRV_DEFAULT_BLOCK, block.members.items, block.members.count);
    type->is_block = true;
    block.type = type;
    collect_defaults(memory, &block);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            use_default_block(linked->stages[stage], &block, usage->stages[stage]);
    }
}

/* What is no variable marks `nothing`, since a branch on that would be past guessing. */
static inline void mark_used(bool *is_used, const ir_instr *def, const ir_variable *nothing)
{
    const ir_variable *choices[] = {nothing, def->ref.variable};
    is_used[choices[def->op == OP_variable]->id] = true;
}

bool *spirv_find_used(arena *memory, const ir_shader *shader)
{
    /* The id after the last is left for the default block. */
    const ir_variable nothing = {.id = shader->variable_count + 1};
    bool *is_used = ARENA_ARRAY(memory, bool, (size_t)nothing.id + 1);
    for (uint32_t f = 0; f < shader->functions.count; f++) {
        IR_FOR_EACH(instr, shader->functions.items[f]) {
            if (instr->source_count > 0)
                mark_used(is_used, instr->sources[0].def, &nothing);

            /* Only these have references after the first source. */
            if (instr->op == OP_call || ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE) {
                for (uint32_t i = 1; i < instr->source_count; i++)
                    mark_used(is_used, instr->sources[i].def, &nothing);
            }
        }
    }
    return is_used;
}

spirv_usage spirv_settle_variables(program *linked, bool is_vulkan)
{
    spirv_usage usage = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            usage.stages[stage] = spirv_find_used(&linked->ctx->memory, linked->stages[stage]);
    }
    if (is_vulkan)
        gather_uniforms(linked, &usage);
    return usage;
}
