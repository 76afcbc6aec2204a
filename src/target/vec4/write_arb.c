/* ARB assembly. The built-in matrices are bound as state, and every other uniform is a local
 * parameter. Comments give that map, and the counts. */
#include "target/vec4/backend.h"

static const vec4_declaration *find_declaration(const vec4_program *code, const vec4_register *reg)
{
    const vec4_declaration *declared = code->declarations.items;
    uint32_t number = (uint32_t)reg->index.offset;
    while (declared->file != reg->file || number < declared->first || number > declared->last)
        declared++;
    return declared;
}

static void write_binding(const vec4_program *code, const vec4_register *reg, buffer *out)
{
    static const char *const names[VEC4_SEMANTIC_COUNT] = {
        [VEC4_SEMANTIC_NONE] = "attrib",
        [VEC4_SEMANTIC_POSITION] = "position",
        [VEC4_SEMANTIC_COLOR] = "color",
        [VEC4_SEMANTIC_BCOLOR] = "color.back",
        [VEC4_SEMANTIC_FOG] = "fogcoord",
        [VEC4_SEMANTIC_PSIZE] = "pointsize",
        [VEC4_SEMANTIC_TEXCOORD] = "texcoord",
        [VEC4_SEMANTIC_ARB_POSITION] = "position",
        [VEC4_SEMANTIC_ARB_NORMAL] = "normal",
        [VEC4_SEMANTIC_ARB_COLOR] = "color",
        [VEC4_SEMANTIC_ARB_SECONDARY_COLOR] = "color.secondary",
        [VEC4_SEMANTIC_ARB_FOG_COORD] = "fogcoord",
        [VEC4_SEMANTIC_ARB_TEX_COORD] = "texcoord",
    };
    const vec4_declaration *declared = find_declaration(code, reg);
    vec4_semantic semantic = declared->semantic;
    uint32_t index =
        (uint32_t)reg->index.offset + (semantic ? declared->semantic_index - declared->first : 0);
    bool is_fragment_result = code->stage == IR_STAGE_FRAGMENT && reg->file == VEC4_FILE_OUT;
    buffer_printf(out, "%s.%s", reg->file == VEC4_FILE_OUT ? "result" : ir_stage_name(code->stage),
                  is_fragment_result && semantic == VEC4_SEMANTIC_POSITION ? "depth"
                                                                           : names[semantic]);

    if (semantic == VEC4_SEMANTIC_NONE || semantic == VEC4_SEMANTIC_TEXCOORD ||
        semantic == VEC4_SEMANTIC_ARB_TEX_COORD || (is_fragment_result && index > 0))
        buffer_printf(out, "[%u]", index);
    else if (index > 0)
        buffer_puts(out, ".secondary");
}

static void write_register(const vec4_program *code, const vec4_register *reg, buffer *out)
{
    int32_t number = reg->index.offset;
    switch (reg->file) {
    case VEC4_FILE_TEMP:
        buffer_printf(out, "t%d", number);
        break;
    case VEC4_FILE_IMM:
        buffer_printf(out, "k%d", number);
        break;
    case VEC4_FILE_ADDR:
        buffer_putc(out, 'a');
        break;
    case VEC4_FILE_SAMP:
        buffer_printf(out, "texture[%d]", number);
        break;
    case VEC4_FILE_CONST:
        buffer_printf(out, vec4_is_indirect(reg->index) ? "c[a.x + %d]" : "c[%d]", number);
        break;
    default:
        write_binding(code, reg, out);
        break;
    }
}

static void write_instr(const vec4_program *code, const vec4_instr *instr, buffer *out)
{
    bool is_swz = vec4_needs_swz(instr);
    vec4_write_mnemonic(instr, out);
    buffer_putc(out, ' ');

    const char *separator = "";
    if (vec4_destination_count(instr->op) > 0) {
        write_register(code, &instr->destinations[0].reg, out);
        vec4_write_mask(instr->destinations[0].mask, out);
        separator = ", ";
    }
    for (size_t i = 0; vec4_source_types(instr->op)[i]; i++, separator = ", ") {
        const vec4_source *source = &instr->sources[i];
        const uint8_t *swizzle = source->swizzle;
        buffer_printf(out, "%s%s", separator, source->negated && !is_swz ? "-" : "");
        write_register(code, &source->reg, out);
        if (is_swz)
            vec4_write_extended_swizzle(source, out);
        else if (memcmp(swizzle, swizzle + 1, 3) == 0)
            vec4_write_mask(BIT(swizzle[0]), out);
        else
            vec4_write_swizzle(swizzle, out);
    }
    if (instr->target != VEC4_TARGET_UNKNOWN)
        buffer_printf(out, ", %s", vec4_target_words[instr->target]);
    buffer_puts(out, ";\n");
}

static void write_options(const vec4_program *code, buffer *out)
{
    bool has_shadow = false;
    bool has_draw_buffers = false;
    for (uint32_t i = 0; i < code->declarations.count && code->stage == IR_STAGE_FRAGMENT; i++) {
        const vec4_declaration *declared = &code->declarations.items[i];
        has_shadow |= vec4_target_shapes[declared->target].is_shadow;
        has_draw_buffers |= declared->file == VEC4_FILE_OUT &&
                            declared->semantic == VEC4_SEMANTIC_COLOR &&
                            !code->properties[VEC4_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS];
    }
    if (has_shadow)
        buffer_puts(out, "OPTION ARB_fragment_program_shadow;\n");
    if (has_draw_buffers)
        buffer_puts(out, "OPTION ARB_draw_buffers;\n");
    if (code->properties[VEC4_PROPERTY_FS_COORD_ORIGIN])
        buffer_puts(out, "OPTION ARB_fragment_coord_origin_upper_left;\n");
    if (code->properties[VEC4_PROPERTY_FS_COORD_PIXEL_CENTER])
        buffer_puts(out, "OPTION ARB_fragment_coord_pixel_center_integer;\n");
}

/* Column n of a matrix is row n of its transpose. Null if the uniform is not such a matrix. */
static const char *matrix_binding(arena *memory, const program_symbol *symbol, uint32_t element)
{
    static const char *const matrices[][2] = {
        {"ModelView", "modelview"},
        {"Projection", "projection"},
        {"ModelViewProjection", "mvp"},
        {"Texture", "texture[%u]"},
    };
    static const char *const forms[][2] = {
        {"", ".transpose"},
        {"Transpose", ""},
        {"Inverse", ".invtrans"},
        {"InverseTranspose", ".inverse"},
    };
    for (size_t i = 0; i < 16 && strncmp(symbol->name, "gl_", 3) == 0; i++) {
        if (strcmp(symbol->name,
                   arena_printf(memory, "gl_%sMatrix%s", matrices[i / 4][0], forms[i % 4][0])) == 0)
            return arena_printf(memory, "state.matrix.%s%s",
                                arena_printf(memory, matrices[i / 4][1], element), forms[i % 4][1]);
    }
    return NULL;
}

static void write_parameter_binding(const backend *be, const program_symbol *symbol, buffer *out)
{
    const symbol_place *place = &symbol->places[be->shader->stage];
    if (!matrix_binding(&be->ctx->scratch, symbol, 0)) {
        buffer_printf(out, place->vector_count > 1 ? "program.local[%u..%u]" : "program.local[%u]",
                      place->slot, place->slot + place->vector_count - 1);
        return;
    }
    for (uint32_t i = 0; i < place->vector_count / 4; i++)
        buffer_printf(out, "%s%s", i > 0 ? ", " : "", matrix_binding(&be->ctx->scratch, symbol, i));
}

static void write_initial_value(const program_symbol *symbol, buffer *out)
{
    for (uint32_t i = 0; symbol->initializer && i < symbol->type->scalars; i++) {
        buffer_puts(out, i == 0 ? ", at first " : " ");
        buffer_put_float(out, vec4_initial_value(symbol, i), 32);
    }
}

/* Uniforms have their registers in the order of the list. */
static void write_parameters(const backend *be, buffer *out)
{
    const char *separator =
        arena_printf(&be->ctx->scratch, "PARAM c[%u] = {", be->stage->uniform_registers);
    for (uint32_t i = 0; i < be->linked->uniforms.count; i++) {
        const program_symbol *symbol = &be->linked->uniforms.items[i];
        if (!symbol->places[be->shader->stage].is_placed || symbol->type->holds_opaque)
            continue;
        buffer_puts(out, separator);
        write_parameter_binding(be, symbol, out);
        separator = ", ";
    }
    if (be->stage->uniform_registers > 0)
        buffer_puts(out, "};\n");
}

static void write_map(const backend *be, const symbol_list *symbols, vec4_file file, buffer *out)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        const program_symbol *symbol = &symbols->items[i];
        const symbol_place *place = &symbol->places[be->shader->stage];
        if (!place->is_placed)
            continue;
        buffer_puts(out, "# ");
        vec4_write_name(symbol->name, out);
        buffer_puts(out, ": ");
        vec4_register reg =
            vec4_reg(symbol->type->holds_opaque ? VEC4_FILE_SAMP : file, place->slot);
        if (reg.file == VEC4_FILE_CONST)
            write_parameter_binding(be, symbol, out);
        else
            write_register(be->code, &reg, out);
        write_initial_value(symbol, out);
        buffer_putc(out, '\n');
    }
}

/* A lookup starts a new phase if its coordinates were computed in this one, or if it overwrites
 * what this one's arithmetic has used. */
static uint32_t count_indirections(const backend *be)
{
    uint32_t temporaries = be->register_counts[VEC4_FILE_TEMP];
    uint32_t *written = ARENA_ARRAY(&be->ctx->scratch, uint32_t, temporaries); /* the last phase */
    uint32_t *used = ARENA_ARRAY(&be->ctx->scratch, uint32_t, temporaries);
    uint32_t phase = 1;
    for (uint32_t i = 0; i < be->code->instrs.count; i++) {
        const vec4_instr *instr = &be->code->instrs.items[i];
        const vec4_register *to = &instr->destinations[0].reg;
        const vec4_register *from = &instr->sources[0].reg;
        bool is_lookup = vec4_ops[instr->op].form == VEC4_FORM_TEXTURE || instr->op == VEC4_KILL_IF;
        if (is_lookup && ((from->file == VEC4_FILE_TEMP && written[from->index.offset] == phase) ||
                          (to->file == VEC4_FILE_TEMP && used[to->index.offset] == phase)))
            phase++;
        for (unsigned k = 0; k <= VEC4_MAX_SOURCES && !is_lookup; k++) {
            const vec4_register *reg = k < VEC4_MAX_SOURCES ? &instr->sources[k].reg : to;
            if (reg->file == VEC4_FILE_TEMP)
                used[reg->index.offset] = phase;
        }
        if (to->file == VEC4_FILE_TEMP)
            written[to->index.offset] = phase;
    }
    return phase;
}

unsigned vec4_count_arb_limits(const backend *be, arb_limit limits[ARB_LIMIT_COUNT])
{
    bool is_vertex = be->shader->stage == IR_STAGE_VERTEX;
    uint32_t count = be->code->instrs.count - 1;
    uint32_t lookups = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec4_op op = be->code->instrs.items[i].op;
        lookups += vec4_ops[op].form == VEC4_FORM_TEXTURE || op == VEC4_KILL_IF;
    }
    limits[0] = (arb_limit){"instructions", count, is_vertex ? 128 : 72};
    limits[1] =
        (arb_limit){"temporaries", be->register_counts[VEC4_FILE_TEMP], is_vertex ? 12 : 16};
    limits[2] = (arb_limit){"parameters", be->stage->uniform_registers + be->code->immediates.count,
                            is_vertex ? 96 : 24};
    if (is_vertex)
        return 3;
    limits[3] = (arb_limit){"alu_instructions", count - lookups, 48};
    limits[4] = (arb_limit){"texture_instructions", lookups, 24};
    limits[5] = (arb_limit){"texture_indirections", count_indirections(be), 4};
    return ARB_LIMIT_COUNT;
}

void vec4_write_arb(const backend *be, buffer *out)
{
    const vec4_program *code = be->code;
    buffer_puts(out, code->stage == IR_STAGE_VERTEX ? "!!ARBvp1.0\n" : "!!ARBfp1.0\n");
    write_options(code, out);

    arb_limit limits[ARB_LIMIT_COUNT];
    unsigned limit_count = vec4_count_arb_limits(be, limits);
    for (unsigned i = 0; i < limit_count; i++)
        buffer_printf(out, "# %s: %u, %s the %u that every driver has\n", limits[i].name,
                      limits[i].used, limits[i].used > limits[i].minimum ? "OVER" : "within",
                      limits[i].minimum);
    write_map(be, &be->linked->attributes, VEC4_FILE_IN, out);
    write_map(be, &be->linked->uniforms, VEC4_FILE_CONST, out);

    write_parameters(be, out);
    for (uint32_t i = 0; i < code->immediates.count; i++) {
        buffer_printf(out, "PARAM k%u = ", i);
        vec4_write_constant(&code->immediates.items[i], out);
        buffer_puts(out, ";\n");
    }
    uint32_t temporaries = be->register_counts[VEC4_FILE_TEMP];
    for (uint32_t i = 0; i < temporaries; i++)
        buffer_printf(out, "%st%u%s", i == 0 ? "TEMP " : "", i, i + 1 < temporaries ? ", " : ";\n");
    if (be->register_counts[VEC4_FILE_ADDR] > 0)
        buffer_puts(out, "ADDRESS a;\n");

    for (uint32_t i = 0; i + 1 < code->instrs.count; i++)
        write_instr(code, &code->instrs.items[i], out);
    buffer_puts(out, "END\n");
}
