/* What only a fragment shader has: derivatives, interpolation, and colours. */
#include "target/amd/llvm/writer.h"

enum {
    VERTEX_0 = 2, /* the operand of interp.mov that names it */
    SWIZZLE_IN_QUAD = 0x8000,
};

/* `pattern` has two bits for each lane of a quad: the lane to read. */
static term read_quad(writer *w, term word, unsigned pattern)
{
    if (w->generation < AMD_GFX8)
        return as_float(w, ll_instruction(w, "call i32 @llvm.amdgcn.ds.swizzle(i32 %s, i32 %u)",
                                          word, SWIZZLE_IN_QUAD | pattern));
    return as_float(
        w,
        ll_instruction(w, "call i32 @llvm.amdgcn.mov.dpp(i32 %s, i32 %u, i32 15, i32 15, i1 true)",
                       word, pattern));
}

term derivative(writer *w, term real, bool is_vertical, ir_derivative detail)
{
    unsigned step = is_vertical ? IR_SWIZZLE(2, 2, 2, 2) : IR_SWIZZLE(1, 1, 1, 1);
    unsigned before = detail == IR_DERIVATIVE_COARSE ? 0 : IR_IDENTITY & ~step;
    term word = as_word(w, real);
    term far = read_quad(w, word, before | step);
    term difference = ll_instruction(w, "fsub float %s, %s", far, read_quad(w, word, before));
    return ll_instruction(w, "call float @llvm.amdgcn.wqm(float %s)", difference);
}

/* From the centre of the pixel. */
static term offset_of(writer *w, const ir_instr *instr, unsigned axis)
{
    if (instr->op == OP_interpolate_offset)
        return float_of(w, instr->sources[1], axis);
    term entry = ll_add(w, ll_scale(w, ll_field(w, lane_of(w, instr->sources[1], 0), 0, 4), 8),
                        ll_number(w, 4 * axis));
    return ll_instruction(w, "fsub float %s, 0.5",
                          load_constant(w, "float", "%sample_positions", entry));
}

static term barycentric(writer *w, const ir_instr *instr, uint32_t flags, unsigned which)
{
    ir_op op = instr ? (ir_op)instr->op : OP_load;
    const char *place = "center";
    if (op == OP_interpolate_centroid || (op == OP_load && (flags & IR_CENTROID)))
        place = "centroid";
    if (op == OP_load && (flags & IR_PER_SAMPLE))
        place = "sample";
    term pair = ll_text(w, "%%%s_%s", flags & IR_NOPERSPECTIVE ? "linear" : "perspective", place);
    term center = as_float(w, take_element(w, "i32", 2, pair, which));
    if (op != OP_interpolate_offset && op != OP_interpolate_sample)
        return center;

    term moved = center;
    for (unsigned axis = 0; axis < 2; axis++) {
        term slope = derivative(w, center, axis == 1, IR_DERIVATIVE_FINE);
        moved = ll_instruction(w, "call float @llvm.fmuladd(float %s, float %s, float %s)", slope,
                               offset_of(w, instr, axis), moved);
    }
    return moved;
}

static term read_attribute(writer *w, const ir_instr *instr, uint32_t flags, uint32_t attribute,
                           unsigned channel)
{
    term place = ll_text(w, "i32 %u, i32 %u, i32 %%primitive_mask", channel, attribute);
    term parameters = NULL;
    if (w->generation >= AMD_GFX11)
        parameters = ll_instruction(w, "call float @llvm.amdgcn.lds.param.load(%s)", place);
    if (w->binary->fs.flat_shaded_mask & BIT(attribute)) {
        if (parameters)
            return ll_instruction(w, "call float @llvm.amdgcn.wqm(float %s)",
                                  read_quad(w, as_word(w, parameters), 0));
        return ll_instruction(w, "call float @llvm.amdgcn.interp.mov(i32 %d, %s)", VERTEX_0, place);
    }

    term i = barycentric(w, instr, flags, 0);
    term j = barycentric(w, instr, flags, 1);
    if (parameters) {
        term half = ll_instruction(
            w, "call float @llvm.amdgcn.interp.inreg.p10(float %s, float %s, float %s)", parameters,
            i, parameters);
        return ll_instruction(
            w, "call float @llvm.amdgcn.interp.inreg.p2(float %s, float %s, float %s)", parameters,
            j, half);
    }
    term half = ll_instruction(w, "call float @llvm.amdgcn.interp.p1(float %s, %s)", i, place);
    return ll_instruction(w, "call float @llvm.amdgcn.interp.p2(float %s, float %s, %s)", half, j,
                          place);
}

term interpolate(writer *w, const ir_instr *instr, uint32_t flags, uint32_t word)
{
    if (word / 4 < AMD_SLOT_USER)
        return "0.0";
    return read_attribute(w, instr, flags, amd_attribute_of(&w->binary->fs, word / 4), word % 4);
}

term interpolate_point_coord(writer *w, unsigned lane)
{
    return read_attribute(w, NULL, 0, amd_point_coord_attribute(&w->binary->fs), lane);
}

static term clamp_to_int8(writer *w, amd_color_format format, term word)
{
    if (format == AMD_COLOR_UINT16_ABGR)
        return ll_at_most(w, word, UINT8_MAX);
    word = ll_instruction(w, "call i32 @llvm.smin(i32 %s, i32 127)", word);
    return ll_instruction(w, "call i32 @llvm.smax(i32 %s, i32 -128)", word);
}

/* Two channels as the halves of a word. */
static term pack_pair(writer *w, amd_color_format format, bool is_int8, const term *words)
{
    static const char names[][12] = {"pkrtz", "pknorm.u16", "pknorm.i16", "pk.u16", "pk.i16"};
    bool takes_floats = format <= AMD_COLOR_SNORM16_ABGR;
    term pair[2];
    for (unsigned i = 0; i < 2; i++) {
        pair[i] = words[i] ? words[i] : "0";
        if (takes_floats)
            pair[i] = as_float(w, pair[i]);
        else if (is_int8)
            pair[i] = clamp_to_int8(w, format, pair[i]);
    }
    const char *from = takes_floats ? "float" : "i32";
    const char *to = format == AMD_COLOR_FP16_ABGR ? "<2 x half>" : "<2 x i16>";
    term packed = ll_instruction(w, "call %s @llvm.amdgcn.cvt.%s(%s %s, %s %s)", to,
                                 names[format - AMD_COLOR_FP16_ABGR], from, pair[0], from, pair[1]);
    return ll_instruction(w, "bitcast %s %s to i32", to, packed);
}

typedef struct color_export {
    term words[4];
    unsigned mask;
    bool is_compressed;
} color_export;

static color_export convert_color(writer *w, unsigned destination, unsigned location)
{
    const term *words =
        &w->outputs[w->stage->broadcasts_color && !w->stage->written[location] ? 0 : 4 * location];
    amd_color_format format =
        (amd_color_format)(w->binary->fs.spi_col_format >> 4 * destination & 15);
    if (format == AMD_COLOR_32_AR && w->generation >= AMD_GFX10)
        return (color_export){{words[0], words[3]}, 3, false};
    unsigned channels = amd_whole_channels(format);
    if (channels)
        return (color_export){{words[0], words[1], words[2], words[3]}, channels, false};

    bool is_int8 = w->plan->compiled->options.is_int8 & BIT(location);
    color_export packed = {.mask = 3, .is_compressed = w->generation < AMD_GFX11};
    for (unsigned i = 0; i < 2; i++)
        packed.words[i] = pack_pair(w, format, is_int8, words + 2 * i);
    return packed;
}

static void export_color(writer *w, unsigned destination, const color_export *color, bool is_last)
{
    if (!color->is_compressed) {
        write_export(w, destination, color->mask, color->words, is_last, is_last);
        return;
    }
    term halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] = ll_instruction(w, "bitcast i32 %s to <2 x half>", color->words[i]);
    ll_statement(w,
                 "call void @llvm.amdgcn.exp.compr(i32 %u, i32 15, <2 x half> %s, <2 x half> %s, "
                 "i1 %d, i1 %d)",
                 destination, halves[0], halves[1], is_last, is_last);
}

/* The first export gets both sources of each even lane, in that lane and the next. The second gets
 * those of each odd lane. */
static void interleave_sources(writer *w, color_export sources[2])
{
    term is_odd = ll_instruction(w, "trunc i32 %s to i1", lane_number(w));
    sources[0].mask = sources[1].mask |= sources[0].mask;
    FOR_EACH_BIT(channel, sources[0].mask) {
        term own[2];
        term neighbours[2];
        for (unsigned i = 0; i < 2; i++) {
            own[i] = sources[i].words[channel] ? sources[i].words[channel] : "0";
            neighbours[i] = as_word(w, read_quad(w, own[i], IR_SWIZZLE(1, 0, 3, 2)));
        }
        sources[0].words[channel] = ll_select(w, IR_I32, is_odd, neighbours[1], own[0]);
        sources[1].words[channel] = ll_select(w, IR_I32, is_odd, own[1], neighbours[0]);
    }
}

void write_fragment_exports(writer *w)
{
    const amd_fragment_facts *fs = &w->binary->fs;
    color_export colors[AMD_MAX_COLORS] = {0};
    unsigned count = 0;
    for (uint32_t rest = fs->color_locations; rest; rest &= rest - 1, count++)
        colors[count] = convert_color(w, count, lowest_bit(rest));
    bool interleaves = w->generation >= AMD_GFX11 && fs->dual_source;
    if (interleaves)
        interleave_sources(w, colors);

    unsigned depth_mask = w->stage->written[AMD_SLOT_DEPTH];
    for (unsigned i = 0; i < count; i++)
        export_color(w, interleaves && i < 2 ? AMD_TARGET_DUAL_SOURCE + i : i, &colors[i],
                     !depth_mask && i + 1 == count);

    const term *depth = &w->outputs[4 * AMD_SLOT_DEPTH];
    if (depth_mask)
        write_export(w, AMD_TARGET_DEPTH, depth_mask | amd_needs_depth_x(w->plan->compiled->chip),
                     depth, true, true);
    else if (count == 0 && (w->generation < AMD_GFX10 || fs->can_discard))
        write_export(w, w->generation >= AMD_GFX11 ? 0 : AMD_TARGET_NULL, 0, depth, true, true);
}
