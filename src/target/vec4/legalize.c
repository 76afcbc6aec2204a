/* Brings a shader down to what selection takes: registers in place of variables, and only the
 * opcodes that the dialect has. */
#include "pass/expand/expand.h"
#include "pass/optimize/vectorize.h"
#include "target/vec4/backend.h"

static ir_value zero_like(ir_builder *b, ir_value x)
{
    return ir_constant(b->shader, ir_kind_of(x), 1, (uint64_t[]){0});
}

static ir_value word(ir_builder *b, int64_t value)
{
    return ir_integer(b, IR_I32, value);
}

/* What has no opcode in TGSI */

/* Zero gives zero; subnormals are taken as it. */
static ir_value split_exponent(ir_builder *b, ir_op op, ir_value x)
{
    bool is_wide = ir_kind_of(x) == IR_F64;
    unsigned position = is_wide ? 20 : 23;
    unsigned width = 31 - position;
    ir_value bits = ir_convert(b, OP_as_integer, is_wide ? IR_I64 : IR_I32, x);
    ir_value high = is_wide ? ir_convert(b, OP_high_32, IR_I32, bits) : bits;
    ir_value biased = ir_ternary(b, OP_ubit_extract, high, word(b, position), word(b, width));
    ir_value is_zero = ir_binary(b, OP_ieq, biased, word(b, 0));
    ir_value half = word(b, (int64_t)BIT(width - 1) - 2);
    if (op == OP_frexp_exponent)
        return ir_select(b, is_zero, word(b, 0), ir_binary(b, OP_isub, biased, half));

    high = ir_arithmetic(b, OP_bit_insert, IR_I32,
                         (ir_value[]){high, half, word(b, position), word(b, width)});
    bits = is_wide ? ir_arithmetic(b, OP_pack_64, IR_I64,
                                   (ir_value[]){ir_convert(b, OP_u2u, IR_I32, bits), high})
                   : high;
    return ir_select(b, is_zero, zero_like(b, x), ir_convert(b, OP_as_float, ir_kind_of(x), bits));
}

static ir_value expand_wide(ir_builder *b, const ir_instr *instr)
{
    const ir_value *s = instr->sources;
    ir_kind kind = instr->kind;
    switch (instr->op) {
    case OP_isub:
        return ir_binary(b, OP_iadd, s[0], ir_unary(b, OP_ineg, s[1]));
    case OP_b2f:
        return ir_select(b, s[0], ir_float(b, kind, 1), ir_float(b, kind, 0));
    case OP_b2i:
        return ir_select(b, s[0], ir_integer(b, kind, 1), ir_integer(b, kind, 0));
    case OP_fsat:
        return ir_binary(b, OP_fmin, ir_binary(b, OP_fmax, s[0], ir_float(b, kind, 0)),
                         ir_float(b, kind, 1));
    case OP_fdot:
        return ir_reduce_lanes(b, OP_fadd, ir_fmul(b, s[0], s[1]));
    case OP_flrp: {
        ir_value second = ir_fmul(b, s[1], s[2]);
        return ir_fadd(b, ir_fmul(b, s[0], ir_fsub(b, ir_float(b, kind, 1), s[2])), second);
    }
    default:
        return IR_NONE;
    }
}

/* Lookups and discards */

static bool takes_projector(const ir_instr *instr)
{
    const uint16_t allowed = BIT(IR_ROLE_UNIT) | BIT(IR_ROLE_COORD) | BIT(IR_ROLE_PROJECTOR) |
                             BIT(IR_ROLE_COMPARATOR) | BIT(IR_ROLE_OFFSET);
    return !(instr->texture.roles & ~allowed);
}

static ir_value replace_lookup(ir_builder *b, const ir_instr *instr, const ir_value *roles)
{
    return ir_result(
        ir_emit_texture(b, instr->op, instr->kind, instr->lanes, instr->texture, roles));
}

static ir_value project(ir_builder *b, const ir_instr *instr)
{
    ir_value roles[IR_ROLE_COUNT];
    ir_texture_sources(instr, roles);
    ir_value reciprocal = ir_unary(b, OP_frcp, roles[IR_ROLE_PROJECTOR]);
    roles[IR_ROLE_PROJECTOR] = IR_NONE;
    roles[IR_ROLE_COORD] = ir_fmul(b, roles[IR_ROLE_COORD], reciprocal);
    if (roles[IR_ROLE_COMPARATOR].def)
        roles[IR_ROLE_COMPARATOR] = ir_fmul(b, roles[IR_ROLE_COMPARATOR], reciprocal);
    return replace_lookup(b, instr, roles);
}

/* Gathers into the coordinates what travels in the same register. The other roles stay, to say
 * which there are. */
static bool pack_lookup(ir_builder *b, ir_instr *instr)
{
    static const ir_role in_last_channel[] = {IR_ROLE_PROJECTOR, IR_ROLE_BIAS, IR_ROLE_LOD,
                                              IR_ROLE_SAMPLE};
    ir_value coord = ir_texture_source(instr, IR_ROLE_COORD);
    if (!coord.def)
        return false;

    ir_value lanes[IR_MAX_LANES + 1];
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++)
        lanes[lane] = ir_lane(coord, MIN(lane, coord.lanes - 1U));
    unsigned count = coord.lanes;
    ir_value reference =
        instr->op == OP_image_atomic ? IR_NONE : ir_texture_source(instr, IR_ROLE_COMPARATOR);
    if (reference.def) {
        lanes[vec4_reference_channel(instr->texture.shape)] = reference;
        count = MIN(vec4_reference_channel(instr->texture.shape) + 1, IR_MAX_LANES);
    }
    for (size_t i = 0; i < COUNT_OF(in_last_channel) && count < IR_MAX_LANES; i++) {
        if (instr->texture.roles & BIT(in_last_channel[i])) {
            lanes[3] = ir_texture_source(instr, in_last_channel[i]);
            count = IR_MAX_LANES;
        }
    }
    instr->sources[count_bits(instr->texture.roles & (BIT(IR_ROLE_COORD) - 1))] =
        ir_vec(b, lanes, count);
    return true;
}

/* From here on, a discard takes a float, and acts if that is negative. */
static bool invert_discard(ir_builder *b, ir_instr *instr)
{
    ir_value condition = instr->sources[0];
    const ir_instr *test = condition.def;
    if ((test->op == OP_flt || test->op == OP_slt) && ir_kind_of(test->sources[0]) == IR_F32) {
        ir_value low = ir_lane(test->sources[0], ir_def_lane(condition, 0));
        ir_value high = ir_lane(test->sources[1], ir_def_lane(condition, 0));
        if (ir_is_constant(high) && ir_constant_float(high, 0) == 0)
            instr->sources[0] = low;
        else
            instr->sources[0] = ir_fsub(b, low, high);
        return true;
    }
    if (ir_kind_of(condition) == IR_B1)
        condition = ir_convert(b, OP_b2f, IR_F32, condition);
    instr->sources[0] = ir_unary(b, OP_fneg, condition);
    return true;
}

/* The passes */

static bool fit_interface(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    if (instr->op == OP_texture_size || instr->op == OP_texture_samples)
        instr->texture.detail =
            instr->sources[0].def->ref.type->base == IR_IMAGE ? QUERIES_IMAGE : 0;

    /* The face is an input, and positive for the front. */
    if (instr->op != OP_load_system || instr->immediate != IR_BUILTIN_FRONT_FACING ||
        instr->kind != IR_B1)
        return false;
    ir_instr *face = ir_emit(b, OP_load_system, IR_F32, 1, NULL, 0);
    face->immediate = IR_BUILTIN_FRONT_FACING;
    return ir_rewrite_to(b, instr, ir_binary(b, OP_flt, ir_float(b, IR_F32, 0), ir_result(face)));
}

static bool fit_operations(ir_builder *b, ir_instr *instr, void *data)
{
    const backend *be = data;
    if (instr->op == OP_frexp_exponent || instr->op == OP_frexp_significand)
        return ir_rewrite_to(b, instr, split_exponent(b, instr->op, instr->sources[0]));
    if (instr->op == OP_sample && (instr->texture.roles & BIT(IR_ROLE_PROJECTOR)) &&
        !takes_projector(instr))
        return ir_rewrite_to(b, instr, project(b, instr));
    if (instr->kind != IR_F64 && instr->kind != IR_I64)
        return false;
    if (!speaks(be, VEC4_TGSI))
        vec4_refuse(be, instr->loc, "a value of 64 bits");
    return ir_rewrite_to(b, instr, expand_wide(b, instr));
}

/* Without CMP, the side that is not chosen must be finite. */
static ir_value expand_for_floats(ir_builder *b, const backend *be, const ir_instr *instr)
{
    const ir_value *s = instr->sources;
    if (instr->op == OP_seq || instr->op == OP_sne) {
        ir_op order = instr->op == OP_seq ? OP_sge : OP_slt;
        ir_value reversed = ir_binary(b, order, s[1], s[0]);
        ir_value direct = ir_binary(b, order, s[0], s[1]);
        return ir_binary(b, instr->op == OP_seq ? OP_fmul : OP_fadd, direct, reversed);
    }
    if (instr->op == OP_select && speaks(be, VEC4_ARB_VERTEX)) {
        ir_value otherwise = ir_fadd(b, ir_fmul(b, ir_unary(b, OP_fneg, s[0]), s[2]), s[2]);
        return ir_fadd(b, ir_fmul(b, s[0], s[1]), otherwise);
    }
    if (instr->op == OP_fdot && s[0].lanes == 2 && speaks(be, VEC4_ARB)) {
        ir_value second = ir_fmul(b, ir_lane(s[0], 1), ir_lane(s[1], 1));
        return ir_fadd(b, ir_fmul(b, ir_lane(s[0], 0), ir_lane(s[1], 0)), second);
    }
    return IR_NONE;
}

static bool keep_offset_small(ir_builder *b, ir_instr *load)
{
    if (load->source_count == 0 || load->io.slot <= ARB_LARGEST_OFFSET)
        return false;
    load->sources[0] = ir_fadd(b, load->sources[0], ir_float(b, IR_F32, load->io.slot));
    load->io.slot = 0;
    return true;
}

static bool fit_last(ir_builder *b, ir_instr *instr, void *data)
{
    const backend *be = data;
    if (instr->op == OP_discard)
        return invert_discard(b, instr);
    if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE)
        return pack_lookup(b, instr);
    if (instr->op == OP_load_uniform && speaks(be, VEC4_ARB))
        return keep_offset_small(b, instr);
    return false;
}

static bool fit_floats(ir_builder *b, ir_instr *instr, void *data)
{
    return ir_rewrite_to(b, instr, expand_for_floats(b, data, instr));
}

typedef struct sweep {
    backend *be;
    ir_rewriter *rewrite;
} sweep;

static bool run_sweep(ir_shader *shader, pass_args args)
{
    const sweep *work = args.data;
    return ir_rewrite(shader, work->rewrite, work->be);
}

static bool fit(backend *be, const char *name, ir_rewriter *rewrite)
{
    return run_private_pass(be->shader, name, run_sweep,
                            (pass_args){.data = &(sweep){be, rewrite}});
}

static uint32_t missing_arithmetic(const backend *be)
{
    uint32_t missing = EXPAND_FMOD | EXPAND_FASIN_FACOS | EXPAND_FATAN | EXPAND_FATAN2;
    if (!speaks(be, VEC4_TGSI))
        missing |= EXPAND_FDIV | EXPAND_FFMA | EXPAND_FCEIL | EXPAND_FROUND | EXPAND_FSQRT;
    if (speaks(be, VEC4_ARB))
        missing |= EXPAND_FSIGN | EXPAND_FTRUNC;
    if (speaks(be, VEC4_ARB_VERTEX))
        missing |= EXPAND_FLRP | EXPAND_FSAT | EXPAND_FSIN_FCOS;
    return missing;
}

/* ARB programs are straight code with no arrays to write, even at -O0. */
static void straighten(backend *be, const optimize_style *style)
{
    ir_shader *shader = be->shader;
    if (!be->options->optimizes)
        optimize_shader(shader, style);
    bool has_changed = run_pass(shader, PASS_expand_local_indexing);
    if (has_changed)
        normalize_shader(shader);
    if (run_pass(shader, PASS_expand_sampler_indexing) || has_changed)
        optimize_shader(shader, style);

    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_loop)
            vec4_refuse(be, instr->loc, "a loop that cannot be unrolled");
    }
}

static void lower_interface(backend *be)
{
    const uint64_t computed =
        UINT64_C(1) << IR_BUILTIN_WORKGROUP_SIZE | UINT64_C(1) << IR_BUILTIN_GLOBAL_ID |
        UINT64_C(1) << IR_BUILTIN_LOCAL_INDEX | UINT64_C(1) << IR_BUILTIN_INSTANCE_INDEX;
    ir_shader *shader = be->shader;
    run_pass(shader, PASS_remove_dead_code);
    run_pass_with(shader, PASS_lower_system_values, (pass_args){.mask = computed});
    fit(be, "fit_interface", fit_interface);
    if (run_pass(shader, PASS_lower_atomic_counters))
        run_pass_with(shader, PASS_atomic_counters_to_buffers,
                      (pass_args){.limit = COUNTER_BINDINGS});
    run_pass_with(shader, PASS_lower_block_offsets, (pass_args){.mask = UINT64_MAX});

    vec4_lay_out(be);
    if (be->register_counts[VEC4_FILE_SAMP] + be->register_counts[VEC4_FILE_IMAGE] > 0)
        run_pass_with(shader, PASS_lower_samplers, (pass_args){.data = &be->slots});
    run_private_pass(shader, "vec4_lower_access", vec4_lower_access, (pass_args){.data = be});
    run_pass(shader, PASS_remove_dead_code);
}

void vec4_legalize(backend *be)
{
    ir_shader *shader = be->shader;
    const optimize_style *style = &be->options->target->styles[shader->stage];
    if (speaks(be, VEC4_ARB))
        straighten(be, style);
    else if (speaks(be, VEC4_MESA) && !be->options->optimizes)
        optimize_if_it_casts(shader, style);
    lower_interface(be);
    if (speaks(be, VEC4_ARB)) {
        uint64_t indexed = INDEXED_INPUTS | (speaks(be, VEC4_ARB_FRAGMENT) ? INDEXED_UNIFORMS : 0);
        run_pass_with(shader, PASS_expand_slot_indexing, (pass_args){.mask = indexed});
        run_pass_with(shader, PASS_flatten_ifs, (pass_args){.limit = style->flatten_limit});
    }

    if (!speaks(be, VEC4_TGSI)) {
        fit(be, "fit_operations", fit_operations);
        run_pass(shader, PASS_integers_to_floats);
    }
    run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = missing_arithmetic(be)});
    if (!speaks(be, VEC4_TGSI))
        run_pass(shader, PASS_booleans_to_floats);
    if (be->options->optimizes) {
        tidy_shader(shader, style);
        run_pass_with(shader, PASS_vectorize,
                      (pass_args){.mask = VECTORIZE_ALL_UNITS | VECTORIZE_CONDITIONS});
    }

    fit(be, "fit_operations", speaks(be, VEC4_TGSI) ? fit_operations : fit_floats);
    fit(be, "fit_last", fit_last);
}
