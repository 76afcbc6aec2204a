/* Transform feedback, of the outputs that the shader itself gives an xfb_offset. */
#include "run/script/session.h"

/* An output, or a member of an output block, that is captured. */
typedef struct captured {
    const ir_variable *variable;
    const ir_type *type;
    uint32_t first_scalar;
    uint32_t buffer;
    uint32_t offset;
    uint32_t stream;
} captured;

struct feedback_layout {
    VEC(captured) parts;
    uint32_t strides[FEEDBACK_BUFFERS];
};

static uint32_t alignment_of(const ir_type *type)
{
    type = ir_type_without_arrays(type);
    if (type->base != IR_STRUCT)
        return MAX(ir_kind_bits(ir_base_kind(type->base)) / 8, 4);
    uint32_t alignment = 4;
    for (uint32_t i = 0; i < type->length; i++) {
        uint32_t own = alignment_of(type->members[i].type);
        alignment = MAX(alignment, own);
    }
    return alignment;
}

/* Packs a value's scalars from `offset`, and returns where they end. With no scalars, only
 * measures. */
static uint32_t pack(const ir_type *type, const uint64_t *scalars, byte_range range,
                     uint32_t offset)
{
    uint32_t alignment = alignment_of(type);
    offset = round_up(offset, alignment);
    if (type->length == 0) {
        if (scalars)
            range_write(range, offset, alignment, *scalars);
        return offset + alignment;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        offset = pack(ir_part_type(type, i),
                      scalars ? scalars + ir_part_first_scalar(type, i) : NULL, range, offset);
    }
    return round_up(offset, alignment);
}

static uint32_t add_part(arena *memory, feedback_layout *layout, captured part)
{
    uint32_t end = pack(part.type, NULL, (byte_range){0}, part.offset);
    if (part.buffer < FEEDBACK_BUFFERS) {
        VEC_PUSH(memory, &layout->parts, part);
        layout->strides[part.buffer] = MAX(layout->strides[part.buffer], end);
    }
    return end;
}

static void note_stride(feedback_layout *layout, const ir_qualifiers *qualifiers, uint32_t number)
{
    if (number < FEEDBACK_BUFFERS)
        layout->strides[number] =
            MAX(layout->strides[number], qualifiers->layouts[IR_LAYOUT_XFB_STRIDE]);
}

/* A block with an offset has all its members captured; each of an array takes the next buffer. */
static void add_block(arena *memory, feedback_layout *layout, captured whole, uint32_t element)
{
    const ir_type *block = ir_type_without_arrays(whole.type);
    bool takes_all = ir_has_layout(&whole.variable->qualifiers, IR_LAYOUT_XFB_OFFSET);
    captured part = whole;
    for (uint32_t i = 0; i < block->length; i++) {
        const ir_qualifiers *qualifiers = &block->members[i].qualifiers;
        part.type = block->members[i].type;
        part.first_scalar = element * block->scalars + block->members[i].first_scalar;
        part.buffer = element + (ir_has_layout(qualifiers, IR_LAYOUT_XFB_BUFFER)
                                     ? qualifiers->layouts[IR_LAYOUT_XFB_BUFFER]
                                     : whole.buffer);
        note_stride(layout, qualifiers, part.buffer);
        if (ir_has_layout(qualifiers, IR_LAYOUT_XFB_OFFSET))
            part.offset = qualifiers->layouts[IR_LAYOUT_XFB_OFFSET];
        else if (!takes_all)
            continue;
        part.offset = add_part(memory, layout, part);
    }
}

static feedback_layout find_layout(arena *memory, const program *linked)
{
    feedback_layout layout = {0};
    const ir_shader *shader = NULL;
    for (ir_stage stage = 0; stage < IR_STAGE_FRAGMENT; stage++)
        shader = linked->stages[stage] ? linked->stages[stage] : shader;

    for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        const uint32_t *layouts = variable->qualifiers.layouts;
        if (variable->mode != IR_MODE_OUTPUT)
            continue;

        captured whole = {variable,
                          variable->type,
                          0,
                          layouts[IR_LAYOUT_XFB_BUFFER],
                          layouts[IR_LAYOUT_XFB_OFFSET],
                          layouts[IR_LAYOUT_STREAM]};
        note_stride(&layout, &variable->qualifiers, whole.buffer);
        if (ir_type_without_arrays(variable->type)->is_block) {
            for (uint32_t k = 0; k < count_array_leaves(variable->type); k++)
                add_block(memory, &layout, whole, k);
        } else if (ir_has_layout(&variable->qualifiers, IR_LAYOUT_XFB_OFFSET)) {
            add_part(memory, &layout, whole);
        }
    }
    return layout;
}

void begin_feedback(session *s, const program *linked)
{
    feedback_state *state = &s->feedback;
    feedback_layout layout = find_layout(&s->ctx->scratch, linked);
    if (layout.parts.count > 0 && !s->class->read_output) {
        error_at(s->ctx, NO_LOC, "the target has no transform feedback");
        context_refuse(s->ctx);
    }
    state->layout = arena_copy(&s->ctx->scratch, &layout, sizeof layout);
    memset(state->offsets, 0, sizeof state->offsets);
    state->primitives_generated = state->primitives_written = 0;
}

/* A primitive is written whole, or not at all. */
void record_primitive(session *s, const build *compiled, const raster_primitive *primitive,
                      uint32_t stream)
{
    feedback_state *state = &s->feedback;
    const feedback_layout layout = *state->layout;
    state->primitives_generated += stream == 0;

    uint32_t used = 0;
    for (uint32_t i = 0; i < layout.parts.count; i++) {
        uint32_t number = layout.parts.items[i].buffer;
        if (layout.parts.items[i].stream != stream)
            continue;
        if (state->offsets[number] + (uint64_t)primitive->count * layout.strides[number] >
            state->buffers[number].size)
            return;
        used |= BIT(number);
    }

    for (unsigned vertex = 0; vertex < primitive->count; vertex++) {
        for (uint32_t i = 0; i < layout.parts.count; i++) {
            const captured *part = &layout.parts.items[i];
            const uint64_t *scalars = s->class->read_output(
                compiled->machine, primitive->vertices[vertex], part->variable);
            count_drawing(&s->meter, part->type->scalars);
            if (part->stream == stream)
                pack(part->type, scalars + part->first_scalar, state->buffers[part->buffer],
                     state->offsets[part->buffer] + part->offset);
        }
        for (uint32_t rest = used; rest; rest &= rest - 1)
            state->offsets[lowest_bit(rest)] += layout.strides[lowest_bit(rest)];
    }
    state->primitives_written += stream == 0;
}

uint32_t count_feedback_varyings(session *s, const program *linked)
{
    feedback_layout layout = find_layout(&s->ctx->scratch, linked);
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout.parts.count; i++)
        count += count_resources(layout.parts.items[i].type);
    return count;
}
