#include "ir/shader.h"

const char *ir_stage_name(ir_stage stage)
{
    static const char names[IR_STAGE_COUNT][24] = {
        "vertex",  "tessellation control", "tessellation evaluation", "geometry", "fragment",
        "compute",
    };
    return names[stage];
}

const char *ir_stage_extension(ir_stage stage)
{
    static const char names[IR_STAGE_COUNT][5] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
    return names[stage];
}

ir_shader *ir_new_shader(context *ctx, ir_stage stage)
{
    ir_shader *shader = ARENA_NEW(&ctx->memory, ir_shader);
    shader->ctx = ctx;
    shader->stage = stage;
    return shader;
}

ir_function *ir_add_function(ir_shader *shader, const char *name)
{
    arena *memory = &shader->ctx->memory;
    ir_function *function = ARENA_NEW(memory, ir_function);
    function->shader = shader;
    function->name = name;
    function->begin.op = OP_begin;
    function->begin.next = &function->end;
    function->end.op = OP_end;
    function->end.previous = &function->begin;
    function->id_count = 1;
    VEC_PUSH(memory, &shader->functions, function);
    return function;
}

void ir_redeclare(ir_variable *variable, ir_mode mode, const ir_type *type)
{
    variable->mode = mode;
    variable->type = type;
    variable->ref.ref = (ir_ref){type, variable, mode};
}

static ir_variable *add_variable(ir_shader *shader, ir_variable_list *list, ir_mode mode,
                                 const ir_type *type, const char *name)
{
    arena *memory = &shader->ctx->memory;
    ir_variable *variable = ARENA_NEW(memory, ir_variable);
    variable->name = name;
    variable->id = shader->variable_count++;
    variable->ref.op = OP_variable;
    variable->ref.kind = IR_REF;
    variable->ref.lanes = 1;
    ir_redeclare(variable, mode, type);
    VEC_PUSH(memory, list, variable);
    return variable;
}

ir_variable *ir_add_variable(ir_shader *shader, ir_mode mode, const ir_type *type, const char *name)
{
    assert(mode != IR_MODE_LOCAL);
    return add_variable(shader, &shader->variables, mode, type, name);
}

ir_variable *ir_add_local(ir_function *function, const ir_type *type, const char *name)
{
    return add_variable(function->shader, &function->locals, IR_MODE_LOCAL, type, name);
}

static ir_instr *add_parameter(ir_function *function, ir_kind kind, unsigned lanes)
{
    ir_instr *parameter = ir_new_instr(function, OP_parameter, 0);
    parameter->kind = (uint8_t)kind;
    parameter->lanes = (uint8_t)lanes;
    VEC_PUSH(&function->shader->ctx->memory, &function->parameters, parameter);
    return parameter;
}

ir_value ir_add_parameter(ir_function *function, const ir_type *type)
{
    return ir_result(add_parameter(function, ir_base_kind(type->base), type->lanes));
}

ir_value ir_add_ref_parameter(ir_function *function, const ir_type *type, ir_mode mode)
{
    ir_instr *parameter = add_parameter(function, IR_REF, 1);
    parameter->ref = (ir_ref){.type = type, .mode = mode};
    return ir_result(parameter);
}

void ir_refresh_deref(ir_instr *deref)
{
    ir_resolve_sources(deref);
    ir_ref parent = deref->sources[0].def->ref;
    bool is_member = parent.type->base == IR_STRUCT;
    uint32_t index = is_member ? (uint32_t)ir_constant_bits(deref->sources[1], 0) : 0;
    deref->ref = (ir_ref){ir_part_type(parent.type, index), parent.variable, parent.mode};
}

void ir_refresh_derefs(ir_function *function)
{
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_deref)
            ir_refresh_deref(instr);
    }
}

void ir_refresh_all_derefs(ir_shader *shader)
{
    for (uint32_t i = 0; i < shader->functions.count; i++)
        ir_refresh_derefs(shader->functions.items[i]);
}

bool ir_asks_for_exactness(const ir_variable *variable)
{
    if (BIT(variable->mode) & IR_READ_ONLY_MODES)
        return false;
    uint32_t flags = variable->qualifiers.flags;
    const ir_type *type = ir_type_without_arrays(variable->type);
    for (uint32_t i = 0; type->is_block && i < type->length; i++)
        flags |= type->members[i].qualifiers.flags;
    return (flags & (IR_INVARIANT | IR_PRECISE)) != 0;
}

ir_variable *ir_find_builtin(const ir_shader *shader, ir_mode mode, ir_builtin builtin)
{
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (variable->mode == mode && variable->qualifiers.builtin == builtin)
            return variable;
    }
    return NULL;
}

static ir_instr *new_floating(ir_shader *shader, ir_op op, ir_kind kind, unsigned lanes)
{
    ir_instr *instr = ARENA_NEW(&shader->ctx->memory, ir_instr);
    instr->op = (uint8_t)op;
    instr->kind = (uint8_t)kind;
    instr->lanes = (uint8_t)lanes;
    return instr;
}

static bool is_constant_of(const ir_instr *known, ir_kind kind, unsigned lanes,
                           const uint64_t *bits)
{
    bool is_same = known->kind == kind && known->lanes == lanes;
    for (unsigned i = 0; is_same && i < lanes; i++)
        is_same = known->bits[i] == bits[i];
    return is_same;
}

static inline ir_instr *intern_constant(ir_shader *shader, ir_kind kind, unsigned lanes,
                                        const uint64_t *bits)
{
    arena *memory = &shader->ctx->memory;
    size_t size = lanes * sizeof *bits;
    uint64_t key = hash_word(0, kind);
    for (unsigned i = 0; i < lanes; i++)
        key = hash_word(key, bits[i]);

    /* On the rare collision, the next key is tried. */
    for (;; key++) {
        uint32_t *number = map_insert(memory, &shader->constant_numbers, key);
        if (*number == MAP_ABSENT) {
            *number = shader->constants.count;
            ir_instr *constant = new_floating(shader, OP_constant, kind, lanes);
            constant->bits = arena_copy(memory, bits, size);
            VEC_PUSH(memory, &shader->constants, constant);
            return constant;
        }
        ir_instr *known = shader->constants.items[*number];
        if (is_constant_of(known, kind, lanes, bits))
            return known;
    }
}

/* Each distinct lane is stored once, so a repeated scalar is a swizzle of that scalar. */
ir_value ir_constant(ir_shader *shader, ir_kind kind, unsigned lanes, const uint64_t *bits)
{
    if (lanes == 1)
        return (ir_value){intern_constant(shader, kind, 1, bits), 1, 0};

    uint64_t distinct[IR_MAX_LANES];
    unsigned count = 0;
    unsigned swizzle = 0;
    for (unsigned i = 0; i < lanes; i++) {
        unsigned place = 0;
        while (place < count && distinct[place] != bits[i])
            place++;
        if (place == count)
            distinct[count++] = bits[i];
        swizzle |= place << 2 * i;
    }
    return ir_make_value(intern_constant(shader, kind, count, distinct), lanes, swizzle);
}

ir_value ir_undef(ir_shader *shader, ir_kind kind, unsigned lanes)
{
    if (!shader->undefs[kind])
        shader->undefs[kind] = new_floating(shader, OP_undef, kind, 1);
    return ir_make_value(shader->undefs[kind], lanes, 0);
}
