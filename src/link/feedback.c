/* Transform feedback: the outputs with an xfb_offset must fit their buffers, and not overlap. */
#include "link/symbols.h"

enum {
    MAX_BUFFERS = 4,
    MAX_WORDS = 128, /* of one vertex, in one buffer */
    WORD_BYTES = 4,
};

typedef struct feedback_checker {
    context *ctx;
    const ir_variable *variable;
    map owners; /* from a word of a buffer into `names` */
    VEC(const char *) names;
} feedback_checker;

static uint32_t alignment_bytes(const ir_type *type)
{
    type = ir_type_without_arrays(type);
    uint32_t alignment = ir_kind_bits(ir_base_kind(type->base)) == 64 ? 8 : WORD_BYTES;
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        uint32_t inner = alignment_bytes(type->members[i].type);
        alignment = MAX(alignment, inner);
    }
    return alignment;
}

static uint64_t aligned(uint64_t offset, const ir_type *type)
{
    uint32_t alignment = alignment_bytes(type);
    return (offset + alignment - 1) / alignment * alignment;
}

static uint64_t size_bytes(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return type->length * size_bytes(type->element);
    if (type->base != IR_STRUCT)
        return (uint64_t)type->scalars * alignment_bytes(type);

    uint64_t end = 0;
    for (uint32_t i = 0; i < type->length; i++)
        end = aligned(end, type->members[i].type) + size_bytes(type->members[i].type);
    return aligned(end, type);
}

static void capture(feedback_checker *c, const char *name, uint32_t number, uint64_t start,
                    uint64_t end)
{
    const ir_qualifiers *qualifiers = &c->variable->qualifiers;
    uint32_t stride = MAX_WORDS * WORD_BYTES;
    if (ir_has_layout(qualifiers, IR_LAYOUT_XFB_STRIDE))
        stride = MIN(stride, qualifiers->layouts[IR_LAYOUT_XFB_STRIDE]);
    if (number >= MAX_BUFFERS)
        fail_at(c->ctx, c->variable->loc, "'%s' needs feedback buffer %u; there are %d", name,
                number, MAX_BUFFERS);
    if (end > stride)
        fail_at(c->ctx, c->variable->loc,
                "'%s' ends at byte %llu of feedback buffer %u, where a vertex has %u bytes", name,
                (unsigned long long)end, number, stride);

    for (uint64_t word = start / WORD_BYTES; word < end / WORD_BYTES; word++) {
        uint32_t *owner = map_insert(&c->ctx->scratch, &c->owners, word * MAX_BUFFERS + number);
        if (*owner != MAP_ABSENT)
            fail_at(c->ctx, c->variable->loc, "'%s' overlaps '%s' in feedback buffer %u", name,
                    c->names.items[*owner], number);
        *owner = c->names.count;
    }
    VEC_PUSH(&c->ctx->scratch, &c->names, name);
}

/* An offset on the block captures every member, each after the one before. */
static void capture_block(feedback_checker *c, const ir_type *block, uint32_t number)
{
    const ir_qualifiers *qualifiers = &c->variable->qualifiers;
    uint64_t offset = qualifiers->layouts[IR_LAYOUT_XFB_OFFSET];
    for (uint32_t i = 0; i < block->length; i++) {
        const ir_member *member = &block->members[i];
        if (ir_has_layout(&member->qualifiers, IR_LAYOUT_XFB_OFFSET))
            offset = member->qualifiers.layouts[IR_LAYOUT_XFB_OFFSET];
        else if (!ir_has_layout(qualifiers, IR_LAYOUT_XFB_OFFSET))
            continue;
        uint64_t start = aligned(offset, member->type);
        offset = start + size_bytes(member->type);
        capture(c, member->name, number, start, offset);
    }
}

static void capture_variable(feedback_checker *c, const ir_variable *variable)
{
    const ir_qualifiers *qualifiers = &variable->qualifiers;
    const ir_type *element = ir_type_without_arrays(variable->type);
    uint32_t number = qualifiers->layouts[IR_LAYOUT_XFB_BUFFER];
    c->variable = variable;
    if (element->is_block) {
        /* Each block of an array has the next buffer. */
        for (uint32_t i = 0; i * element->vectors < variable->type->vectors; i++)
            capture_block(c, element, number + i);
    } else if (ir_has_layout(qualifiers, IR_LAYOUT_XFB_OFFSET)) {
        uint64_t start = qualifiers->layouts[IR_LAYOUT_XFB_OFFSET];
        capture(c, variable->name, number, start, start + size_bytes(variable->type));
    }
}

void check_feedback(const ir_shader *shader)
{
    feedback_checker c = {.ctx = shader->ctx};
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        if (shader->variables.items[i]->mode == IR_MODE_OUTPUT)
            capture_variable(&c, shader->variables.items[i]);
    }
}
