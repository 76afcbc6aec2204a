/* TGSI text in today's spelling, with true labels, and immediates that keep every bit. */
#include "target/vec4/backend.h"

static void write_index(vec4_index index, buffer *out)
{
    if (!vec4_is_indirect(index)) {
        buffer_printf(out, "[%d]", index.offset);
        return;
    }
    buffer_printf(out, "[%s[%u].", vec4_file_words[index.file], index.number);
    vec4_write_channel(index.channel, out);
    buffer_printf(out, index.offset != 0 ? "%+d]" : "]", index.offset);
    if (index.array_id != 0)
        buffer_printf(out, "(%u)", index.array_id);
}

static void write_register(const vec4_register *reg, buffer *out)
{
    buffer_puts(out, vec4_file_words[reg->file]);
    if (reg->has_dimension || reg->file == VEC4_FILE_CONST)
        write_index(reg->dimension, out);
    write_index(reg->index, out);
}

static void write_source(const vec4_source *source, buffer *out)
{
    buffer_puts(out, source->negated ? "-" : "");
    buffer_puts(out, source->is_absolute ? "|" : "");
    write_register(&source->reg, out);
    vec4_write_swizzle(source->swizzle, out);
    buffer_puts(out, source->is_absolute ? "|" : "");
}

static void write_interface(const vec4_program *code, const vec4_declaration *declared, buffer *out)
{
    vec4_semantic semantic = declared->semantic;
    buffer_printf(out, ", %s", vec4_semantic_words[semantic]);
    if (declared->semantic_index != 0 || semantic == VEC4_SEMANTIC_GENERIC ||
        semantic == VEC4_SEMANTIC_TEXCOORD)
        buffer_printf(out, "[%u]", declared->semantic_index);
    uint32_t stream = declared->stream;
    if (stream != 0)
        buffer_printf(out, ", STREAM(%u, %u, %u, %u)", stream, stream, stream, stream);

    uint32_t flags = declared->flags;
    if (code->stage == IR_STAGE_FRAGMENT && declared->file == VEC4_FILE_IN) {
        const char *smooth = semantic == VEC4_SEMANTIC_COLOR ? ", COLOR" : ", PERSPECTIVE";
        const char *interpolated = flags & IR_NOPERSPECTIVE ? ", LINEAR" : smooth;
        buffer_puts(out, flags & IR_FLAT ? ", CONSTANT" : interpolated);
    }
    if (flags & (IR_CENTROID | IR_PER_SAMPLE))
        buffer_puts(out, flags & IR_PER_SAMPLE ? ", SAMPLE" : ", CENTROID");
    if (flags & IR_INVARIANT)
        buffer_puts(out, ", INVARIANT");
}

/* An image with no format is given one that says what its texels are. */
static const char *format_word(uint32_t format, ir_base texel)
{
    if (format != 0 || texel == IR_FLOAT)
        return vec4_format_words[format];
    return texel == IR_INT ? "R32G32B32A32_SINT" : "R32G32B32A32_UINT";
}

static void write_declaration(const vec4_program *code, const vec4_declaration *declared,
                              buffer *out)
{
    buffer_printf(out, "DCL %s%s", vec4_file_words[declared->file],
                  declared->is_per_vertex ? "[]" : "");
    if (declared->file == VEC4_FILE_CONST)
        buffer_printf(out, "[%u]", declared->buffer);
    buffer_printf(out, declared->first == declared->last ? "[%u]" : "[%u..%u]", declared->first,
                  declared->last);
    if (declared->array_id != 0)
        buffer_printf(out, ", ARRAY(%u)", declared->array_id);

    const char *target_word = vec4_target_words[declared->target];
    const char *integers = declared->texel == IR_INT ? "SINT" : "UINT";
    if (declared->semantic != VEC4_SEMANTIC_NONE)
        write_interface(code, declared, out);
    else if (declared->file == VEC4_FILE_SVIEW)
        buffer_printf(out, ", %s, %s", target_word,
                      declared->texel == IR_FLOAT ? "FLOAT" : integers);
    else if (declared->file == VEC4_FILE_IMAGE)
        buffer_printf(out, ", %s, PIPE_FORMAT_%s, WR", target_word,
                      format_word(declared->format, declared->texel));
    else if (declared->file == VEC4_FILE_MEMORY)
        buffer_puts(out, ", SHARED");
    buffer_putc(out, '\n');
}

/* These have a meaning at 0, and no default. */
static bool is_required(vec4_property property, ir_stage stage)
{
    if (property == VEC4_PROPERTY_GS_INPUT_PRIMITIVE ||
        property == VEC4_PROPERTY_GS_OUTPUT_PRIMITIVE)
        return stage == IR_STAGE_GEOMETRY;
    return property == VEC4_PROPERTY_TES_SPACING && stage == IR_STAGE_TESS_EVALUATION;
}

static void write_properties(const vec4_program *code, buffer *out)
{
    for (vec4_property property = 0; property < VEC4_PROPERTY_COUNT; property++) {
        uint32_t value = code->properties[property];
        if (value == 0 && !is_required(property, code->stage))
            continue;
        buffer_printf(out, "PROPERTY %s ", vec4_property_words[property]);
        if (vec4_properties[property].words)
            buffer_printf(out, "%s\n", vec4_properties[property].words[value]);
        else
            buffer_printf(out, "%u\n", value);
    }
}

static void write_operands(const vec4_instr *instr, buffer *out)
{
    const char *separator = " ";
    if (vec4_destination_count(instr->op) > 0) {
        buffer_putc(out, ' ');
        write_register(&instr->destinations[0].reg, out);
        vec4_write_mask(instr->destinations[0].mask, out);
        separator = ", ";
    }
    for (size_t i = 0; vec4_source_types(instr->op)[i]; i++, separator = ", ") {
        buffer_puts(out, separator);
        write_source(&instr->sources[i], out);
    }

    if (instr->target != VEC4_TARGET_UNKNOWN)
        buffer_printf(out, ", %s", vec4_target_words[instr->target]);
    if (instr->format != 0)
        buffer_printf(out, ", PIPE_FORMAT_%s", vec4_format_words[instr->format]);
    for (unsigned i = 0; i < instr->offset_count; i++) {
        buffer_puts(out, ", ");
        write_register(&instr->offsets[i].reg, out);
        buffer_putc(out, '.');
        for (unsigned channel = 0; channel < 3; channel++)
            vec4_write_channel(instr->offsets[i].swizzle[channel], out);
    }
}

void vec4_write_tgsi(const vec4_program *code, buffer *out)
{
    static const vec4_file order[] = {VEC4_FILE_IN,     VEC4_FILE_SV,     VEC4_FILE_OUT,
                                      VEC4_FILE_SAMP,   VEC4_FILE_SVIEW,  VEC4_FILE_IMAGE,
                                      VEC4_FILE_BUFFER, VEC4_FILE_MEMORY, VEC4_FILE_CONST,
                                      VEC4_FILE_TEMP,   VEC4_FILE_ADDR};
    buffer_printf(out, "%s\n", vec4_stage_words[code->stage]);
    write_properties(code, out);
    for (size_t k = 0; k < COUNT_OF(order); k++) {
        for (uint32_t i = 0; i < code->declarations.count; i++) {
            if (code->declarations.items[i].file == order[k])
                write_declaration(code, &code->declarations.items[i], out);
        }
    }
    for (uint32_t i = 0; i < code->immediates.count; i++) {
        buffer_printf(out, "IMM[%u] %s ", i,
                      code->immediates.items[i].is_float ? "FLT32" : "UINT32");
        vec4_write_constant(&code->immediates.items[i], out);
        buffer_putc(out, '\n');
    }

    const vec4_label *labels = vec4_find_labels(out->memory, code);
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const vec4_instr *instr = &code->instrs.items[i];
        vec4_op op = instr->op;
        buffer_printf(out, "%3u: %*s%s%s%s", i, 2 * (int)labels[i].depth, "", vec4_ops[op].name,
                      instr->saturates ? "_SAT" : "", instr->is_precise ? "_PRECISE" : "");
        write_operands(instr, out);
        if (op >= VEC4_IF && op <= VEC4_ENDLOOP && op != VEC4_ENDIF)
            buffer_printf(out, " :%u", labels[i].target);
        buffer_putc(out, '\n');
    }
}
