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

bool spirv_hoist_variables(ir_shader *shader, pass_args args)
{
    (void)args;
    hoister h = {.scratch = &shader->ctx->scratch};
    if (!ir_rewrite(shader, hoist_leaf, &h))
        return false;
    ir_refresh_derefs(shader->entry);
    return true;
}

typedef struct default_block {
    name_table names; /* of its members, in order */
    VEC(ir_member) members;
    ir_variable_list sources; /* by member */
    const ir_type *type;
    uint64_t *defaults;
} default_block;

static bool is_loose(const ir_variable *variable)
{
    return variable->mode == IR_MODE_UNIFORM && !spirv_is_descriptor(variable);
}

static void add_members(arena *memory, default_block *block, const ir_shader *shader)
{
    const bool *is_used = spirv_find_used(memory, shader);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (!is_used[variable->id] || !is_loose(variable))
            continue;

        uint32_t index = name_intern(memory, &block->names, variable->name, strlen(variable->name));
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

static bool redirect_uniforms(ir_shader *shader, pass_args args)
{
    const default_block *block = args.data;
    ir_variable *gathered = NULL;
    IR_FOR_EACH(instr, shader->entry) {
        const ir_instr *ref = instr->source_count > 0 ? instr->sources[0].def : NULL;
        if (!ref || ref->op != OP_variable || !is_loose(ref->ref.variable))
            continue;
        if (!gathered) {
            gathered = ir_add_variable(shader, IR_MODE_UNIFORM_BLOCK, block->type, "");
            gathered->qualifiers.flags = IR_STD140 | IR_ANONYMOUS;
            gathered->initializer = block->defaults;
        }
        const char *name = ref->ref.variable->name;
        ir_builder b = ir_build_before(shader->entry, instr);
        instr->sources[0] = ir_deref_part(&b, ir_variable_ref(gathered),
                                          name_find(&block->names, name, strlen(name)));
    }
    ir_refresh_derefs(shader->entry);
    return gathered != NULL;
}

void spirv_gather_uniforms(program *linked)
{
    arena *memory = &linked->ctx->memory;
    default_block block = {0};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            add_members(memory, &block, linked->stages[stage]);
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
            run_private_pass(linked->stages[stage], "gather_uniforms", redirect_uniforms,
                             (pass_args){.data = &block});
    }
}
