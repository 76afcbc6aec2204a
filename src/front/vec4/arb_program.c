/* Builds the register program that an ARB program stands for, with the code that options add. */
#include "base/number.h"
#include "base/portable_math.h"
#include "front/vec4/arb.h"

vec4_register arb_add_registers(arb_parser *p, vec4_declaration declared, uint32_t count)
{
    declared.loc = p->loc;
    declared.first = p->register_counts[declared.file];
    declared.last = declared.first + count - 1;
    if (declared.last >= VEC4_MAX_REGISTERS)
        fail_at(p->s.ctx, p->loc, "the program needs more registers than the limit of %d",
                VEC4_MAX_REGISTERS);
    p->register_counts[declared.file] += count;
    VEC_PUSH(&p->s.ctx->memory, &p->code->declarations, declared);
    return vec4_reg(declared.file, declared.first);
}

vec4_register arb_temporary(arb_parser *p)
{
    return arb_add_registers(p, (vec4_declaration){.file = VEC4_FILE_TEMP}, 1);
}

/* Generic attribute n must be IN[n], so the named ones come after them all. */
vec4_register arb_interface(arb_parser *p, vec4_file file, vec4_semantic semantic, uint32_t index)
{
    uint32_t *number =
        map_insert(&p->s.ctx->scratch, &p->declared, index << 16 | semantic << 8 | file);
    if (*number == MAP_ABSENT) {
        bool is_generic = semantic == VEC4_SEMANTIC_NONE;
        *number = is_generic ? index : ARB_MAX_ATTRIBUTES + p->register_counts[file]++;
        vec4_declaration declared = {.file = file,
                                     .loc = p->loc,
                                     .first = *number,
                                     .last = *number,
                                     .semantic = semantic,
                                     .semantic_index = index,
                                     .texel = IR_FLOAT};
        VEC_PUSH(&p->s.ctx->memory, &p->code->declarations, declared);
    }
    return vec4_reg(file, *number);
}

vec4_source arb_constant(arb_parser *p, const float values[4])
{
    vec4_immediate immediate = {.count = 4, .is_float = true};
    memcpy(immediate.words, values, sizeof immediate.words);
    VEC_PUSH(&p->s.ctx->memory, &p->code->immediates, immediate);
    return vec4_read(vec4_reg(VEC4_FILE_IMM, p->code->immediates.count - 1));
}

vec4_source arb_uniform(arb_parser *p, const char *name, const ir_type *type, uint32_t vector)
{
    context *ctx = p->s.ctx;
    uint32_t id = name_intern(&ctx->scratch, &p->uniform_names, name, strlen(name));
    if (id == p->uniforms.count) {
        vec4_declaration declared = {.file = VEC4_FILE_CONST,
                                     .loc = p->loc,
                                     .buffer = id,
                                     .name = arena_string(&ctx->memory, name, strlen(name)),
                                     .type = type};
        VEC_PUSH(&ctx->scratch, &p->uniforms, p->code->declarations.count);
        VEC_PUSH(&ctx->memory, &p->code->declarations, declared);
    }
    vec4_declaration *declared = &p->code->declarations.items[p->uniforms.items[id]];
    declared->last = MAX(declared->last, vector);

    vec4_register reg = vec4_reg(VEC4_FILE_CONST, vector);
    reg.has_dimension = true;
    reg.dimension.offset = (int32_t)id;
    return vec4_read(reg);
}

vec4_instr *arb_emit(arb_parser *p, vec4_op op, vec4_register to, unsigned mask,
                     const vec4_source *sources)
{
    vec4_instr instr = {.op = op, .loc = p->loc, .destinations = {{to, (uint8_t)mask}}};
    for (size_t i = 0; vec4_source_types(op)[i]; i++)
        instr.sources[i] = sources[i];
    VEC_PUSH(&p->s.ctx->memory, &p->code->instrs, instr);
    return &VEC_LAST(&p->code->instrs);
}

void arb_transform_position(arb_parser *p)
{
    vec4_source vertex = vec4_read(arb_interface(p, VEC4_FILE_IN, VEC4_SEMANTIC_ARB_POSITION, 0));
    vec4_register position = arb_interface(p, VEC4_FILE_OUT, VEC4_SEMANTIC_POSITION, 0);
    vec4_register sum = arb_temporary(p);
    for (unsigned i = 0; i < 4; i++) {
        vec4_source column =
            arb_uniform(p, "gl_ModelViewProjectionMatrix", ir_matrix_type(IR_FLOAT, 4, 4), i);
        arb_emit(p, i == 0 ? VEC4_MUL : VEC4_MAD, i == 3 ? position : sum, 15,
                 (vec4_source[]){column, vec4_splat(vertex, i), vec4_read(sum)});
    }
}

void arb_apply_fog(arb_parser *p, vec4_register color)
{
    const ir_type *scalar = ir_scalar_type(IR_FLOAT);
    vec4_source distance =
        vec4_splat(vec4_read(arb_interface(p, VEC4_FILE_IN, VEC4_SEMANTIC_FOG, 0)), 0);
    vec4_register factor = arb_temporary(p);
    vec4_source so_far = vec4_splat(vec4_read(factor), 0);
    if (p->options & BIT(ARB_FOG_LINEAR)) {
        arb_emit(p, VEC4_SUB, factor, 1,
                 (vec4_source[]){arb_uniform(p, "gl_Fog.end", scalar, 0), distance});
        arb_emit(p, VEC4_MUL, factor, 1,
                 (vec4_source[]){so_far, arb_uniform(p, "gl_Fog.scale", scalar, 0)});
    } else {
        arb_emit(p, VEC4_MUL, factor, 1,
                 (vec4_source[]){arb_uniform(p, "gl_Fog.density", scalar, 0), distance});
        if (p->options & BIT(ARB_FOG_EXP2))
            arb_emit(p, VEC4_MUL, factor, 1, (vec4_source[]){so_far, so_far});
        arb_emit(p, VEC4_MUL, factor, 1,
                 (vec4_source[]){so_far, arb_constant(p, (const float[4]){(float)-MATH_LOG2_E})});
        arb_emit(p, VEC4_EX2, factor, 1, &so_far);
    }
    VEC_LAST(&p->code->instrs).saturates = true;

    vec4_register result = arb_interface(p, VEC4_FILE_OUT, VEC4_SEMANTIC_COLOR, 0);
    vec4_source unfogged = vec4_read(color);
    arb_emit(p, VEC4_MOV, color, 15, &unfogged)->saturates = true;
    arb_emit(p, VEC4_LRP, result, 7,
             (vec4_source[]){so_far, unfogged,
                             arb_uniform(p, "gl_Fog.color", ir_vector_type(IR_FLOAT, 4), 0)});
    arb_emit(p, VEC4_MOV, result, 8, &unfogged);
}
