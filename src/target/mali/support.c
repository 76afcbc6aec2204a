/* What the chip can never do. It is looked for after optimisation, so dead code does no harm. */
#include "target/mali/steps.h"

void mali_check_stages(const program *linked)
{
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (shader && stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT) {
            error_at(linked->ctx, shader->loc,
                     "this is a %s shader; Mali-400 runs only vertex and fragment shaders",
                     ir_stage_name(stage));
            context_refuse(linked->ctx);
        }
    }
}

/* These three name what the chip lacks, or return null. */

static const char *lacking_for_lookup(const ir_shader *shader, const ir_instr *lookup)
{
    ir_shape shape = lookup->texture.shape;
    if (shader->stage == IR_STAGE_VERTEX)
        return "texture lookups in a vertex shader";
    if (!(lookup->texture.roles & BIT(IR_ROLE_TEXTURE)))
        return "lookups without a declared sampler";
    if (shape.is_array)
        return "array textures";
    if (shape.texel != IR_FLOAT)
        return "integer textures";
    if (lookup->texture.roles & BIT(IR_ROLE_SAMPLER))
        return "separate samplers";
    if (lookup->texture.roles & BIT(IR_ROLE_OFFSET))
        return "texel offsets";
    return lookup->texture.roles & BIT(IR_ROLE_MIN_LOD) ? "clamping of a lookup's level" : NULL;
}

static const char *lacking_for_access(const ir_shader *shader, const ir_instr *ref)
{
    const ir_variable *variable = ref->ref.variable;
    switch (ref->ref.mode) {
    case IR_MODE_UNIFORM_BLOCK:
    case IR_MODE_PUSH_CONSTANT:
        return "uniform blocks";
    case IR_MODE_SPECIALIZATION:
        return "specialisation constants";
    case IR_MODE_BUFFER:
    case IR_MODE_SHARED:
        return "storage buffers";
    case IR_MODE_SYSTEM:
        return variable->qualifiers.builtin <= IR_BUILTIN_POINT_COORD &&
                       variable->qualifiers.builtin >= IR_BUILTIN_FRAG_COORD
                   ? NULL
                   : variable->name;
    case IR_MODE_INPUT:
        if (shader->stage == IR_STAGE_VERTEX)
            return NULL;
        if (variable->qualifiers.flags & (IR_FLAT | IR_NOPERSPECTIVE))
            return variable->qualifiers.flags & IR_FLAT ? "flat shading"
                                                        : "interpolation without perspective";
        return variable->qualifiers.builtin >= IR_BUILTIN_LAYER ? variable->name : NULL;
    case IR_MODE_OUTPUT:
        return variable->qualifiers.builtin == IR_BUILTIN_FRAG_STENCIL ||
                       variable->qualifiers.builtin == IR_BUILTIN_SAMPLE_MASK
                   ? variable->name
                   : NULL;
    default:
        return NULL;
    }
}

static const char *lacking_for(const ir_shader *shader, const ir_instr *instr)
{
    unsigned bits = ir_kind_bits((ir_kind)instr->kind);
    if (bits == 8 || bits == 16 || bits == 64)
        return arena_printf(&shader->ctx->scratch, "%u-bit types", bits);

    switch (instr->op) {
    case OP_sample:
        return lacking_for_lookup(shader, instr);
    case OP_load:
    case OP_store:
        return lacking_for_access(shader, instr->sources[0].def);
    case OP_ddx:
    case OP_ddy:
        return shader->stage == IR_STAGE_VERTEX ? "derivatives in a vertex shader" : NULL;
    case OP_discard:
    case OP_deref:
    case OP_vec:
    case OP_fdot:
        return NULL;
    default:
        /* The back ends know best which arithmetic they can do. */
        if (ir_has(instr, IR_OP_LANEWISE | IR_OP_CONTROL))
            return NULL;
        return arena_printf(&shader->ctx->scratch, "'%s' operation", ir_ops[instr->op].name);
    }
}

void mali_check_shader(const ir_shader *shader)
{
    IR_FOR_EACH(instr, shader->entry) {
        const char *lacking = lacking_for(shader, instr);
        if (lacking) {
            error_at(shader->ctx, instr->loc != NO_LOC ? instr->loc : shader->loc,
                     "Mali-400 has no %s", lacking);
            context_refuse(shader->ctx);
        }
    }
}
