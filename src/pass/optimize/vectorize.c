/* Joins narrow operations into one wider one, where they are the same operation on lanes of the
 * same values, or on constants. Their users then read the same value, so they may join in turn.
 * Only near neighbours join: the later one's result starts to hold a register earlier. Parts of
 * different vectors stay apart, so that each can be computed in its place. */
#include "pass/optimize/vectorize.h"
#include "ir/builder.h"

enum {
    NEIGHBOURS = 8
};

typedef struct neighbour {
    uint8_t op;
    ir_instr *instr;
    const ir_instr *vector; /* the last one that it is a part of, or null */
} neighbour;

typedef struct vectorizer {
    uint64_t abilities;
    const ir_instr **vectors;     /* by id */
    neighbour recent[NEIGHBOURS]; /* a ring, of this block */
    uint32_t count;
} vectorizer;

static bool has_vector_form(const vectorizer *v, const ir_instr *instr)
{
    if (!ir_has(instr, IR_OP_LANEWISE) || ir_kind_bits((ir_kind)instr->kind) > 32 ||
        ir_kind_bits(ir_kind_of(instr->sources[0])) > 32)
        return false;
    switch (instr->op) {
    case OP_fneg:
    case OP_fabs:
    case OP_fsat:
    case OP_ffloor:
    case OP_fceil:
    case OP_ftrunc:
    case OP_ffract:
    case OP_fadd:
    case OP_fmul:
    case OP_fmin:
    case OP_fmax:
    case OP_slt:
    case OP_sge:
    case OP_seq:
    case OP_sne:
    case OP_select:
        return true;
    case OP_fdiv:
    case OP_flrp:
    case OP_fsign:
    case OP_flt:
    case OP_fge:
    case OP_feq:
    case OP_fne:
    case OP_b2f:
    case OP_i2f:
    case OP_f2i:
    case OP_iadd:
    case OP_imul:
    case OP_iand:
    case OP_ior:
    case OP_ishl:
    case OP_ishr:
    case OP_ushr:
        return (v->abilities & VECTORIZE_ALL_UNITS) != 0;
    default:
        return false;
    }
}

static bool is_plain_uniform(const ir_instr *instr)
{
    return instr->op == OP_load_uniform && instr->source_count == 0;
}

static bool can_join_values(ir_value a, ir_value b)
{
    if (ir_kind_of(a) != ir_kind_of(b))
        return false;
    if (a.def == b.def || (ir_is_constant(a) && ir_is_constant(b)))
        return true;
    return ir_kind_of(a) == IR_F32 && is_plain_uniform(a.def) && is_plain_uniform(b.def) &&
           a.def->io.slot == b.def->io.slot;
}

static ir_value join_values(ir_builder *b, ir_value first, ir_value second)
{
    if (first.def != second.def && !ir_is_constant(first)) {
        ir_io row = {.slot = first.def->io.slot, .slot_count = 1};
        ir_value whole = ir_load_slot(b, OP_load_uniform, IR_F32, 4, row, IR_NONE);
        first = ir_swizzle(ir_lanes(whole, first.def->io.component, first.def->lanes), first.lanes,
                           first.swizzle);
        second = ir_swizzle(ir_lanes(whole, second.def->io.component, second.def->lanes),
                            second.lanes, second.swizzle);
    }
    return ir_vec(b, (ir_value[]){first, second}, 2);
}

static bool sources_match(const ir_instr *a, const ir_instr *b)
{
    for (uint32_t i = 0; i < a->source_count; i++) {
        if (!can_join_values(a->sources[i], b->sources[i]))
            return false;
    }
    return true;
}

/* May exchange the sources of `later`. */
static bool can_join(const vectorizer *v, ir_instr *earlier, ir_instr *later)
{
    if (earlier->lanes + later->lanes > IR_MAX_LANES || earlier->kind != later->kind)
        return false;
    ir_resolve_sources(earlier);
    if (later->op == OP_select && !(v->abilities & VECTORIZE_CONDITIONS) &&
        !ir_same_value(ir_lane(earlier->sources[0], 0), ir_lane(later->sources[0], 0)))
        return false;
    if (sources_match(earlier, later))
        return true;
    if (!ir_has(later, IR_OP_COMMUTES) ||
        !can_join_values(earlier->sources[0], later->sources[1]) ||
        !can_join_values(earlier->sources[1], later->sources[0]))
        return false;
    ir_value first = later->sources[0];
    later->sources[0] = later->sources[1];
    later->sources[1] = first;
    return true;
}

static ir_instr *join(ir_builder *b, ir_instr *earlier, ir_instr *later)
{
    b->cursor = earlier;
    b->flags = earlier->flags | later->flags;
    ir_value sources[IR_MAX_OPERANDS];
    for (uint32_t i = 0; i < later->source_count; i++)
        sources[i] = join_values(b, earlier->sources[i], later->sources[i]);
    unsigned split = earlier->lanes;
    ir_instr *joined = ir_emit(b, (ir_op)later->op, (ir_kind)later->kind, split + later->lanes,
                               sources, later->source_count);
    ir_replace(b->function, later, ir_lanes(ir_result(joined), split, later->lanes));
    ir_replace(b->function, earlier, ir_lanes(ir_result(joined), 0, split));
    return joined;
}

static bool visit(ir_builder *b, ir_instr *instr, void *data)
{
    vectorizer *v = data;
    if (ir_has(instr, IR_OP_CONTROL))
        v->count = 0;
    if (instr->lanes == IR_MAX_LANES || !has_vector_form(v, instr))
        return false;
    for (uint32_t age = 1; age <= MIN(v->count, NEIGHBOURS); age++) {
        neighbour *earlier = &v->recent[(v->count - age) % NEIGHBOURS];
        if (earlier->op == instr->op && earlier->vector == v->vectors[instr->id] &&
            can_join(v, earlier->instr, instr)) {
            earlier->instr = join(b, earlier->instr, instr);
            return true;
        }
    }
    v->recent[v->count++ % NEIGHBOURS] = (neighbour){instr->op, instr, v->vectors[instr->id]};
    return false;
}

bool vectorize(ir_shader *shader, pass_args args)
{
    vectorizer v = {.abilities = args.mask};
    v.vectors = ARENA_ARRAY(&shader->ctx->scratch, const ir_instr *, shader->entry->id_count + 1);
    IR_FOR_EACH(instr, shader->entry) {
        for (uint32_t i = 0; instr->op == OP_vec && i < instr->source_count; i++)
            v.vectors[instr->sources[i].def->id] = instr;
    }
    return ir_rewrite(shader, visit, &v);
}
