/* Lookups, memory, and the instructions of single stages. Each result has its lanes in their own
 * channels. */
#include "ir/layout.h"
#include "ir/usage.h"
#include "target/vec4/select.h"

static vec4_source read_typed(selector *s, ir_value value)
{
    return vec4_read_value(s, value, ir_kind_of(value) == IR_F32 ? 'f' : 'i');
}

static vec4_destination result_of(const selector *s, const ir_instr *instr)
{
    const home *at = &node_of(s, instr)->home;
    return (vec4_destination){at->reg, instr->kind == IR_NO_VALUE ? 0 : MAX(at->mask, 1)};
}

static vec4_instr *emit_checked(selector *s, vec4_instr instr)
{
    const vec4_op_info *info = &vec4_ops[instr.op];
    bool has_offset = instr.offset_count > 0;
    if (!speaks(s->be, info->dialects) || (has_offset && !speaks(s->be, VEC4_TGSI)))
        vec4_refuse(s->be, s->loc,
                    arena_printf(&s->be->ctx->memory, "%s%s%s",
                                 info->form == VEC4_FORM_TEXTURE ? "this lookup, which needs " : "",
                                 info->name, has_offset ? " with an offset" : ""));
    return vec4_emit_instr(s, instr);
}

/* For a scalar that the instruction gives in channel w. */
static void emit_from_last_channel(selector *s, vec4_instr instr)
{
    vec4_destination result = instr.destinations[0];
    vec4_register whole = vec4_new_temporary(s, 1);
    instr.destinations[0] = (vec4_destination){whole, 8};
    emit_checked(s, instr);
    vec4_emit_op(s, VEC4_MOV, result.reg, result.mask,
                 (vec4_source[]){vec4_splat(vec4_read(whole), 3)});
}

/* Textures and images */

/* The role, if any, that found no room beside the coordinates. */
static ir_role find_overflow(const ir_instr *instr)
{
    ir_shape shape = instr->texture.shape;
    unsigned count =
        shape.is_shadow ? vec4_reference_channel(shape) + 1 : vec4_coordinate_count(shape);
    if (count > 4)
        return IR_ROLE_COMPARATOR;
    if (count < 4 || !(instr->texture.roles & (BIT(IR_ROLE_BIAS) | BIT(IR_ROLE_LOD))))
        return IR_ROLE_COUNT;
    return instr->texture.roles & BIT(IR_ROLE_BIAS) ? IR_ROLE_BIAS : IR_ROLE_LOD;
}

bool vec4_reads_source(const ir_instr *instr, uint32_t number)
{
    const unsigned packed = BIT(IR_ROLE_PROJECTOR) | BIT(IR_ROLE_COMPARATOR) | BIT(IR_ROLE_BIAS) |
                            BIT(IR_ROLE_LOD) | BIT(IR_ROLE_SAMPLE);
    if (ir_ops[instr->op].payload != IR_PAYLOAD_TEXTURE ||
        !(instr->texture.roles & BIT(IR_ROLE_COORD)))
        return true;
    unsigned roles = instr->texture.roles;
    for (; number > 0; number--)
        roles &= roles - 1;
    ir_role role = lowest_bit(roles);
    return !(packed & BIT(role)) || role == find_overflow(instr) ||
           (instr->op == OP_image_atomic && role == IR_ROLE_COMPARATOR);
}

static vec4_source read_role(selector *s, const ir_instr *instr, ir_role role)
{
    ir_value value = ir_texture_source(instr, role);
    return value.def ? read_typed(s, value) : vec4_read_word(s, 0);
}

static vec4_instr start_unit_instr(selector *s, const ir_instr *instr, vec4_file file,
                                   vec4_source *unit)
{
    vec4_instr started = {.destinations = {result_of(s, instr)}};
    *unit = vec4_read((vec4_register){
        .file = (uint8_t)(file == VEC4_FILE_SVIEW ? VEC4_FILE_SAMP : file),
        .index = vec4_make_index(s, instr->texture.unit, ir_texture_source(instr, IR_ROLE_UNIT))});
    const vec4_declaration *declared = s->be->code->declarations.items;
    while (declared->file != file || declared->first != instr->texture.unit)
        declared++;
    started.target = (uint8_t)declared->target;
    started.format = (uint8_t)declared->format;
    return started;
}

static vec4_op choose_lookup(const selector *s, const ir_instr *instr)
{
    unsigned roles = instr->texture.roles;
    ir_role overflow = find_overflow(instr);
    unsigned levels = BIT(IR_ROLE_BIAS) | BIT(IR_ROLE_LOD) | BIT(IR_ROLE_DDX);
    bool has_no_level = instr->op == OP_gather || overflow == IR_ROLE_COMPARATOR;
    if (instr->op == OP_fetch)
        return VEC4_TXF;
    if ((roles & BIT(IR_ROLE_MIN_LOD)) || (has_no_level && (roles & levels)))
        vec4_refuse(s->be, instr->loc, "a lookup with so many operands");
    if (instr->op == OP_gather)
        return VEC4_TG4;
    if (roles & BIT(IR_ROLE_DDX))
        return VEC4_TXD;
    if (roles & BIT(IR_ROLE_BIAS))
        return overflow == IR_ROLE_BIAS ? VEC4_TXB2 : VEC4_TXB;
    if (roles & BIT(IR_ROLE_LOD))
        return overflow == IR_ROLE_LOD ? VEC4_TXL2 : VEC4_TXL;
    if (roles & BIT(IR_ROLE_PROJECTOR))
        return VEC4_TXP;
    return overflow == IR_ROLE_COMPARATOR ? VEC4_TEX2 : VEC4_TEX;
}

/* An offset cannot have a dimension or an address. */
static void add_offset(selector *s, const ir_instr *instr, vec4_instr *lookup)
{
    vec4_source offset = read_role(s, instr, IR_ROLE_OFFSET);
    if (offset.reg.file != VEC4_FILE_IMM) {
        vec4_register copy = vec4_new_temporary(s, 1);
        vec4_emit_op(s, VEC4_MOV, copy, 7, &offset);
        offset = vec4_read(copy);
    }
    lookup->offsets = arena_copy(&s->be->ctx->memory, &offset, sizeof offset);
    lookup->offset_count = 1;
}

static void emit_lookup(selector *s, const ir_instr *instr)
{
    vec4_source unit;
    vec4_instr lookup = start_unit_instr(s, instr, VEC4_FILE_SVIEW, &unit);
    vec4_source *next = lookup.sources;
    if (instr->op == OP_texture_size || instr->op == OP_texture_levels) {
        lookup.op = VEC4_TXQ;
        *next++ = read_role(s, instr, IR_ROLE_LOD);
    } else if (instr->op == OP_texture_samples) {
        lookup.op = VEC4_TXQS;
    } else {
        lookup.op = instr->op == OP_texture_lod ? VEC4_LODQ : choose_lookup(s, instr);
        *next++ = read_role(s, instr, IR_ROLE_COORD);
    }

    if (lookup.op == VEC4_TXD) {
        *next++ = read_role(s, instr, IR_ROLE_DDX);
        *next++ = read_role(s, instr, IR_ROLE_DDY);
    } else if (next != lookup.sources && vec4_source_types(lookup.op)[1] != 'r') {
        ir_role overflow = find_overflow(instr);
        *next++ = overflow == IR_ROLE_COUNT ? vec4_read_word(s, instr->texture.detail)
                                            : read_role(s, instr, overflow);
    }
    *next = unit;
    if (instr->texture.roles & BIT(IR_ROLE_OFFSET))
        add_offset(s, instr, &lookup);
    if (instr->op == OP_texture_levels)
        emit_from_last_channel(s, lookup);
    else
        emit_checked(s, lookup);
}

static vec4_op atomic_op(const selector *s, const ir_instr *instr, ir_atomic op)
{
    if (ir_kind_bits(instr->kind) != 32)
        vec4_refuse(s->be, instr->loc,
                    arena_printf(&s->be->ctx->memory, "an atomic operation on %u bits",
                                 ir_kind_bits(instr->kind)));
    if (op == IR_ATOMIC_FMIN || op == IR_ATOMIC_FMAX)
        vec4_refuse(s->be, instr->loc, "an atomic minimum or maximum of floats");
    return instr->kind == IR_F32 && op == IR_ATOMIC_ADD ? VEC4_ATOMFADD : VEC4_ATOMUADD + op;
}

static void emit_image(selector *s, const ir_instr *instr)
{
    vec4_source image;
    vec4_instr access = start_unit_instr(s, instr, VEC4_FILE_IMAGE, &image);
    access.sources[0] = image;
    if (instr->op == OP_image_store) {
        access.op = VEC4_STORE;
        access.destinations[0] = (vec4_destination){image.reg, 15};
        access.sources[0] = read_role(s, instr, IR_ROLE_COORD);
        access.sources[1] = read_role(s, instr, IR_ROLE_DATA);
    } else if (instr->op == OP_image_load || instr->op == OP_image_atomic) {
        access.op =
            instr->op == OP_image_load ? VEC4_LOAD : atomic_op(s, instr, instr->texture.detail);
        access.sources[1] = read_role(s, instr, IR_ROLE_COORD);
        if (access.op == VEC4_ATOMCAS)
            access.sources[2] = read_role(s, instr, IR_ROLE_COMPARATOR);
        if (access.op != VEC4_LOAD)
            access.sources[access.op == VEC4_ATOMCAS ? 3 : 2] = read_role(s, instr, IR_ROLE_DATA);
    } else {
        access.op = VEC4_RESQ;
    }
    if (instr->op == OP_texture_samples)
        emit_from_last_channel(s, access);
    else
        emit_checked(s, access);
}

/* Buffers and shared memory */

static vec4_source find_memory(selector *s, const ir_instr *ref)
{
    if (ref->ref.mode == IR_MODE_SHARED)
        return vec4_read(vec4_reg(VEC4_FILE_MEMORY, 0));
    const ir_instr *block = ref->sources[0].def;
    vec4_register reg = {.file = ref->ref.mode == IR_MODE_BUFFER ? VEC4_FILE_BUFFER
                                                                 : VEC4_FILE_CONSTBUF};
    reg.index = vec4_make_index(s, s->be->slots.variables[ref->ref.variable->id]->slot,
                                block->op == OP_deref ? block->sources[1] : IR_NONE);
    return vec4_read(reg);
}

static vec4_source emit_scalar(selector *s, vec4_op op, vec4_source x, vec4_source y)
{
    vec4_register result = vec4_new_temporary(s, 1);
    vec4_emit_op(s, op, result, 1, (vec4_source[]){x, y});
    return vec4_splat(vec4_read(result), 0);
}

/* A register at a time. */
static void emit_transfer(selector *s, const ir_instr *instr, vec4_source memory,
                          vec4_source offset)
{
    bool stores = instr->op == OP_store;
    ir_value value = stores ? instr->sources[1] : ir_result((ir_instr *)instr);
    vec4_destination result = result_of(s, instr);
    unsigned lanes = stores ? instr->immediate : result.mask;
    unsigned channels = lanes;
    if (is_wide(ir_kind_of(value))) {
        channels = (lanes & 1 ? 3U : 0) | (lanes & 2 ? 12U : 0) | (lanes & 4 ? 48U : 0) |
                   (lanes & 8 ? 192U : 0);
        if (stores) {
            result.reg = vec4_new_temporary(s, 2);
            vec4_emit_copy(s, result.reg, 0, value, lanes);
        }
    }

    for (; channels; channels >>= 4, result.reg.index.offset++) {
        if ((channels & 15) && stores)
            vec4_emit_op(s, VEC4_STORE, memory.reg, channels & 15,
                         (vec4_source[]){offset, is_wide(ir_kind_of(value))
                                                     ? vec4_read(result.reg)
                                                     : read_typed(s, value)});
        else if (channels & 15)
            vec4_emit_op(s, VEC4_LOAD, result.reg, channels & 15, (vec4_source[]){memory, offset});
        if (channels > 15)
            offset = emit_scalar(s, VEC4_UADD, offset, vec4_read_word(s, 16));
    }
}

static void emit_memory(selector *s, const ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    vec4_source memory = find_memory(s, ref);
    vec4_source offset = vec4_read_value(s, ref->sources[1], 'i');
    vec4_destination result = result_of(s, instr);
    if (instr->op == OP_atomic) {
        vec4_source data = read_typed(s, instr->sources[1]);
        vec4_source sources[] = {memory, offset,
                                 instr->source_count > 2 ? read_typed(s, instr->sources[2]) : data,
                                 data};
        vec4_emit_op(s, atomic_op(s, instr, instr->immediate), result.reg, result.mask, sources);
    } else if (instr->op == OP_array_length) {
        vec4_source room = emit_scalar(s, VEC4_UADD, emit_scalar(s, VEC4_RESQ, memory, memory),
                                       vec4_negate(offset));
        room = emit_scalar(s, VEC4_IMAX, room, vec4_read_word(s, 0));
        vec4_emit_op(s, VEC4_UDIV, result.reg, result.mask,
                     (vec4_source[]){room, vec4_read_word(s, ref->ref.type->stride_bytes)});
    } else {
        emit_transfer(s, instr, memory, offset);
    }
}

/* The rest */

static void emit_barrier(selector *s, uint32_t bits)
{
    uint32_t ordered = 0;
    for (unsigned i = 0; i < VEC4_MEMBAR_BITS; i++)
        ordered |= bits & vec4_membar_meanings[i] ? BIT(i) : 0;
    if (bits & (IR_BARRIER_BUFFERS | IR_BARRIER_IMAGES | IR_BARRIER_SHARED))
        emit_checked(s, (vec4_instr){.op = VEC4_MEMBAR, .sources = {vec4_read_word(s, ordered)}});
    if (bits & IR_BARRIER_WAIT)
        emit_checked(s, (vec4_instr){.op = VEC4_BARRIER});
}

static vec4_source interpolated_input(const selector *s, const ir_instr *ref)
{
    vector_slot at = s->be->slots.variables[ref->ref.variable->id][ir_trace(ref).vector];
    vec4_source input = vec4_read(vec4_reg(VEC4_FILE_IN, at.slot));
    for (unsigned channel = 0; channel < 4; channel++)
        input.swizzle[channel] = (uint8_t)MIN(at.component + channel, 3);
    return input;
}

static vec4_op find_direct_op(const ir_instr *instr)
{
    static const struct {
        ir_op from;
        vec4_op to;
    } ops[] = {
        {OP_discard, VEC4_KILL_IF},
        {OP_emit_vertex, VEC4_EMIT},
        {OP_end_primitive, VEC4_ENDPRIM},
        {OP_interpolate_centroid, VEC4_INTERP_CENTROID},
        {OP_interpolate_sample, VEC4_INTERP_SAMPLE},
        {OP_interpolate_offset, VEC4_INTERP_OFFSET},
        {OP_clock, VEC4_CLOCK},
        {OP_vote_all, VEC4_VOTE_ALL},
        {OP_vote_any, VEC4_VOTE_ANY},
        {OP_vote_equal, VEC4_VOTE_EQ},
        {OP_ballot, VEC4_BALLOT},
        {OP_read_first, VEC4_READ_FIRST},
        {OP_shuffle, VEC4_READ_INVOC},
    };
    for (size_t i = 0; i < COUNT_OF(ops) && !is_wide(instr->kind); i++) {
        if (ops[i].from == instr->op)
            return ops[i].to;
    }
    return VEC4_OP_COUNT;
}

static void emit_direct(selector *s, const ir_instr *instr)
{
    vec4_instr direct = {.op = find_direct_op(instr), .destinations = {result_of(s, instr)}};
    if (direct.op == VEC4_OP_COUNT ||
        (instr->op == OP_vote_equal &&
         (instr->sources[0].lanes > 1 || is_wide(ir_kind_of(instr->sources[0])))))
        vec4_refuse(
            s->be, instr->loc,
            arena_printf(&s->be->ctx->memory, "the operation '%s'", ir_ops[instr->op].name));
    if (direct.op == VEC4_EMIT || direct.op == VEC4_ENDPRIM)
        direct.sources[0] = vec4_read_word(s, instr->immediate);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        direct.sources[i] = ir_kind_of(source) == IR_REF ? interpolated_input(s, source.def)
                                                         : read_typed(s, source);
    }

    bool always_kills = direct.op == VEC4_KILL_IF && ir_is_constant(instr->sources[0]) &&
                        ir_constant_float(instr->sources[0], 0) < 0;
    if (always_kills && speaks(s->be, VEC4_TGSI))
        direct.op = VEC4_KILL;
    emit_checked(s, direct);
}

static bool takes_image(const ir_instr *instr)
{
    if (instr->op == OP_texture_size || instr->op == OP_texture_samples)
        return instr->texture.detail == QUERIES_IMAGE;
    return ir_is_image_access(instr);
}

void vec4_emit_resource_instr(selector *s, const ir_instr *instr)
{
    if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE) {
        if (speaks(s->be, VEC4_ARB_VERTEX))
            vec4_refuse(s->be, instr->loc, "a texture lookup");
        if (takes_image(instr))
            emit_image(s, instr);
        else
            emit_lookup(s, instr);
    } else if (instr->source_count > 0 && instr->sources[0].def->op == OP_deref_bytes) {
        emit_memory(s, instr);
    } else if (instr->op == OP_barrier) {
        emit_barrier(s, instr->immediate);
    } else {
        emit_direct(s, instr);
    }
}
