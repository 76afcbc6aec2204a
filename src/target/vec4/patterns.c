/* Covers arithmetic with instructions. Every instruction costs the same, so a pattern saves one for
 * each inner node that it takes in; they are tried from the one that saves most. What no pattern
 * matches is the one instruction that the opcode table gives. */
#include "base/number.h"
#include "target/vec4/select.h"

/* Leaves of a tree, after the IR's opcodes. The last two stand only among the operands. */
enum {
    A = IR_OP_COUNT,
    B,
    C,
    ZERO,
    FLOAT_ONE,
    INTEGER_ONE,
    NEGATED = 1 << 8,
};

typedef struct pattern {
    uint16_t tree[7]; /* in prefix order */
    vec4_op op;
    uint16_t operands[3];
    ir_kind kind; /* of the root's first source, or IR_NO_VALUE for any */
} pattern;

/* clang-format off */
static const pattern patterns[] = {
    {{OP_fadd, OP_fmul, A, B, C},            VEC4_MAD,  {A, B, C},            IR_F32},
    {{OP_iadd, OP_imul, A, B, C},            VEC4_UMAD, {A, B, C},            IR_I32},
    {{OP_select, OP_flt, A, ZERO, B, C},     VEC4_CMP,  {A, B, C},            IR_B1},
    {{OP_select, OP_flt, ZERO, A, B, C},     VEC4_CMP,  {A | NEGATED, B, C},  IR_B1},
    {{OP_select, OP_fge, A, ZERO, B, C},     VEC4_CMP,  {A, C, B},            IR_B1},
    {{OP_select, OP_fge, ZERO, A, B, C},     VEC4_CMP,  {A | NEGATED, C, B},  IR_B1},
    {{OP_select, OP_ine, A, ZERO, B, C},     VEC4_UCMP, {A, B, C},            IR_B1},
    {{OP_select, OP_ieq, A, ZERO, B, C},     VEC4_UCMP, {A, C, B},            IR_B1},
    {{OP_select, OP_inot, A, B, C},          VEC4_UCMP, {A, C, B},            IR_B1},
    {{OP_select, OP_slt, A, ZERO, B, C},     VEC4_CMP,  {A, B, C},            IR_F32},
    {{OP_select, OP_slt, ZERO, A, B, C},     VEC4_CMP,  {A | NEGATED, B, C},  IR_F32},
    {{OP_select, OP_sge, A, ZERO, B, C},     VEC4_CMP,  {A, C, B},            IR_F32},
    {{OP_b2f, OP_flt, A, B},                 VEC4_SLT,  {A, B},               IR_B1},
    {{OP_b2f, OP_fge, A, B},                 VEC4_SGE,  {A, B},               IR_B1},
    {{OP_b2f, OP_feq, A, B},                 VEC4_SEQ,  {A, B},               IR_B1},
    {{OP_b2f, OP_fne, A, B},                 VEC4_SNE,  {A, B},               IR_B1},
    {{OP_ineg, OP_b2i, A},                   VEC4_MOV,  {A},                  IR_I32},

    {{OP_select, A, B, C},                   VEC4_UCMP, {A, B, C},            IR_B1},
    {{OP_select, A, B, C},                   VEC4_CMP,  {A | NEGATED, B, C},  IR_F32},
    {{OP_flrp, A, B, C},                     VEC4_LRP,  {C, B, A},            IR_F32},
    {{OP_isub, A, B},                        VEC4_UADD, {A, B | NEGATED},     IR_I32},
    {{OP_b2f, A},                            VEC4_AND,  {A, FLOAT_ONE},       IR_B1},
    {{OP_b2i, A},                            VEC4_AND,  {A, INTEGER_ONE},     IR_B1},
};
/* clang-format on */

typedef struct match {
    selector *s;
    ir_value leaves[3];
    bool negates_product;
} match;

static ir_value source_of(ir_value value, unsigned number)
{
    return ir_swizzle(value.def->sources[number], value.lanes, value.swizzle);
}

static bool is_cast(const ir_instr *instr)
{
    if (instr->op == OP_i2i || instr->op == OP_u2u || instr->op == OP_f2f)
        return instr->kind == ir_kind_of(instr->sources[0]);
    return instr->op == OP_as_float || instr->op == OP_as_integer;
}

operand vec4_find_operand(const selector *s, ir_value value, char type)
{
    /* Unoptimised code can have chains of any length. What is left of one becomes a MOV. */
    enum {
        MAX_STEPS = 16
    };
    operand found = {.value = value};
    for (unsigned step = 0; step < MAX_STEPS; step++) {
        const ir_instr *def = found.value.def;
        bool has_modifiers = def->kind == IR_F32 && (type == 'f' || type == 'u');
        if (def->op == OP_fneg && has_modifiers)
            found.negates ^= !found.is_absolute;
        else if (def->op == OP_fabs && has_modifiers && speaks(s->be, VEC4_TGSI))
            found.is_absolute = true;
        else if (!is_cast(def))
            break;
        found.value = source_of(found.value, 0);
    }
    return found;
}

static bool is_zero(ir_value value)
{
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        if (!ir_is_constant(value) || ir_constant_bits(value, lane) != 0)
            return false;
    }
    return true;
}

/* Taking in a product is free if every sum that uses it does the same. A comparison costs nothing
 * to repeat, but one that is turned round gives another answer for NaN. */
static bool can_take_in(const match *m, const ir_instr *inner)
{
    const node *known = node_of(m->s, inner);
    ir_kind source = ir_kind_of(inner->sources[0]);
    if (is_wide(source) || is_narrow(source) || is_narrow(inner->kind) || (inner->flags & IR_EXACT))
        return false;
    return (inner->op != OP_fmul && inner->op != OP_imul) || known->uses == known->uses_by_sums;
}

/* virglrenderer holds the face as a scalar, which its CMP cannot take. */
static bool compares_face(const match *m, const pattern *shape)
{
    return shape->op == VEC4_CMP && speaks(m->s->be, VEC4_TGSI) &&
           m->leaves[0].def->op == OP_load_system &&
           m->leaves[0].def->immediate == IR_BUILTIN_FRONT_FACING;
}

/* Returns what follows the subtree, or null. */
static const uint16_t *match_tree(match *m, const uint16_t *tree, ir_value value)
{
    if (*tree == ZERO)
        return is_zero(value) ? tree + 1 : NULL;
    if (*tree >= A) {
        m->leaves[*tree - A] = value;
        return tree + 1;
    }

    if (*tree == OP_fmul) {
        m->negates_product = value.def->op == OP_fneg;
        value = m->negates_product ? source_of(value, 0) : value;
    }
    if (value.def->op != *tree || !can_take_in(m, value.def))
        return NULL;
    const uint16_t *rest = tree + 1;
    for (uint32_t i = 0; rest && i < value.def->source_count; i++)
        rest = match_tree(m, rest, source_of(value, i));
    return rest;
}

static bool match_root(match *m, const pattern *shape, ir_value value, unsigned swaps)
{
    const uint16_t *rest = shape->tree + 1;
    for (uint32_t i = 0; rest && i < value.def->source_count; i++)
        rest = match_tree(m, rest, source_of(value, i < 2 ? i ^ swaps : i));
    return rest && !compares_face(m, shape);
}

static void take_operands(const match *m, const pattern *shape, node *chosen)
{
    ir_shader *shader = m->s->be->shader;
    const char *types = vec4_source_types(shape->op);
    chosen->op = shape->op;
    for (unsigned i = 0; types[i]; i++) {
        unsigned leaf = shape->operands[i] & ~(unsigned)NEGATED;
        ir_value value =
            leaf < ZERO
                ? m->leaves[leaf - A]
                : ir_splat(ir_constant(shader, IR_I32, 1,
                                       (uint64_t[]){leaf == FLOAT_ONE ? float_to_bits(1) : 1}),
                           m->leaves[0].lanes);
        chosen->operands[i] = vec4_find_operand(m->s, value, types[i]);
        chosen->operands[i].negates ^= (shape->operands[i] & NEGATED) != 0;
    }
    chosen->operands[0].negates ^= shape->op == VEC4_MAD && m->negates_product;
}

static bool try_patterns(selector *s, ir_value value, node *chosen)
{
    const ir_instr *root = value.def;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const pattern *shape = &patterns[i];
        if (shape->tree[0] != root->op || shape->kind != ir_kind_of(root->sources[0]) ||
            !speaks(s->be, vec4_ops[shape->op].dialects))
            continue;
        bool is_compound = shape->tree[1] < A;
        if ((is_compound && (root->flags & IR_EXACT)) ||
            (shape->op == VEC4_CMP && root->kind != IR_F32))
            continue;

        match m = {.s = s};
        if (match_root(&m, shape, value, 0) ||
            (ir_has(root, IR_OP_COMMUTES) && match_root(&m, shape, value, 1))) {
            take_operands(&m, shape, chosen);
            return true;
        }
    }
    return false;
}

/* A MAD of the form a.yzx * b.zxy - a.zxy * b.yzx. */
static void find_cross_product(const selector *s, node *chosen)
{
    const unsigned yzx = IR_SWIZZLE(1, 2, 0, 0);
    const unsigned zxy = IR_SWIZZLE(2, 0, 1, 0);
    operand *parts = chosen->operands;
    const ir_instr *other = parts[2].value.def;
    if (other->op != OP_fmul || parts[2].value.lanes != 3 || parts[0].negates == parts[2].negates ||
        parts[1].negates || node_of(s, other)->uses != 1)
        return;

    for (unsigned order = 0; order < 4; order++) {
        ir_value a = ir_swizzle(parts[order % 2].value, 3, zxy);
        ir_value b = ir_swizzle(parts[1 - order % 2].value, 3, yzx);
        if (ir_same_value(source_of(parts[2].value, order / 2), ir_swizzle(a, 3, zxy)) &&
            ir_same_value(source_of(parts[2].value, 1 - order / 2), ir_swizzle(b, 3, yzx))) {
            chosen->op = VEC4_XPD;
            parts[0].value = a;
            parts[1].value = b;
            return;
        }
    }
}

static char letter_of(ir_kind kind)
{
    switch (kind) {
    case IR_F32:
        return 'f';
    case IR_F64:
        return 'd';
    case IR_I64:
        return 'l';
    case IR_I32:
    case IR_B1:
        return 'i';
    default:
        return '?';
    }
}

static vec4_op look_up(const selector *s, ir_op wanted, char result, char source)
{
    vec4_op op = 0;
    for (; op < VEC4_OP_COUNT; op++) {
        const vec4_op_info *info = &vec4_ops[op];
        if (info->ir_op == wanted && speaks(s->be, info->dialects) &&
            (info->signature[0] == 'b' ? 'i' : info->signature[0]) == result &&
            info->signature[2] == source)
            break;
    }
    return op;
}

/* Bits are bits, whatever their width. Halves lie in the low bits of a channel. */
static vec4_op find_plain_op(selector *s, const ir_instr *instr)
{
    ir_op op = instr->op;
    ir_kind source = ir_kind_of(instr->sources[0]);
    if (op == OP_fdot)
        return instr->kind == IR_F32 && instr->sources[0].lanes > 1
                   ? VEC4_DP2 + instr->sources[0].lanes - 2
                   : VEC4_MUL;
    if (op == OP_ddx || op == OP_ddy)
        return (instr->immediate == IR_DERIVATIVE_FINE && speaks(s->be, VEC4_TGSI) ? VEC4_DDX_FINE
                                                                                   : VEC4_DDX) +
               (op == OP_ddy);
    if (op == OP_ffma && instr->kind == IR_F32 && !(instr->flags & IR_EXACT))
        return VEC4_MAD;
    if (op == OP_f2f && (instr->kind == IR_F16 || source == IR_F16))
        return instr->kind == IR_F16 ? VEC4_PK2H : VEC4_UP2H;
    if (op == OP_pack_64 || op == OP_high_32 ||
        ((op == OP_u2u || op == OP_i2i) && ir_kind_bits(instr->kind) < ir_kind_bits(source)))
        return VEC4_MOV;

    bool is_bitwise = op >= OP_inot && op <= OP_ixor;
    char result = letter_of(is_bitwise ? IR_I32 : instr->kind);
    char from = letter_of(is_bitwise ? IR_I32 : source);
    if ((result != 'f' && result != 'i') || (from != 'f' && from != 'i') || op == OP_f2f ||
        op == OP_u2u || op == OP_i2i)
        return look_up(s, op, result, from);
    if (s->ops[op] == 0)
        s->ops[op] = (uint8_t)(look_up(s, op, result, from) + 1);
    return s->ops[op] - 1U;
}

static bool is_modifier(const selector *s, const ir_instr *instr)
{
    return vec4_find_operand(s, ir_result((ir_instr *)instr), 'u').value.def != instr;
}

_Noreturn static void refuse_operation(const selector *s, const ir_instr *instr, ir_kind kind)
{
    vec4_refuse(s->be, instr->loc,
                arena_printf(&s->be->ctx->memory, "the operation '%s' on values of %u bits",
                             ir_ops[instr->op].name, ir_kind_bits(kind)));
}

/* Narrow numbers can be moved, and converted to and from those of 32 bits, but not computed with.
 */
static void check_narrow_operation(const selector *s, const ir_instr *instr)
{
    ir_kind source = ir_kind_of(instr->sources[0]);
    bool only_moves_bits = is_cast(instr) || instr->op == OP_u2u || instr->op == OP_i2i ||
                           instr->op == OP_b2i || (instr->op >= OP_inot && instr->op <= OP_ixor) ||
                           (instr->op == OP_select && !is_narrow(source));
    bool converts_half = instr->op == OP_f2f && (instr->kind == IR_F32 || source == IR_F32);
    if ((is_narrow(instr->kind) || is_narrow(source)) && !only_moves_bits && !converts_half)
        refuse_operation(s, instr, is_narrow(source) ? source : instr->kind);
}

static void cover(selector *s, ir_value value, node *chosen)
{
    const ir_instr *instr = value.def;
    check_narrow_operation(s, instr);
    if (is_modifier(s, instr)) {
        chosen->op = VEC4_MOV;
        chosen->operands[0] = vec4_find_operand(s, value, 'u');
        return;
    }
    if (instr->op == OP_u2u && ir_kind_of(instr->sources[0]) == IR_I16 && instr->kind == IR_I32) {
        chosen->op = VEC4_AND;
        chosen->operands[0] = vec4_find_operand(s, source_of(value, 0), 'i');
        chosen->operands[1].value =
            ir_splat(ir_constant(s->be->shader, IR_I32, 1, (uint64_t[]){0xffff}), value.lanes);
        return;
    }
    if (instr->op != OP_fdot && try_patterns(s, value, chosen)) {
        if (chosen->op == VEC4_MAD && speaks(s->be, vec4_ops[VEC4_XPD].dialects))
            find_cross_product(s, chosen);
        return;
    }

    if (ir_has(instr, IR_OP_QUAD) && speaks(s->be, VEC4_ARB))
        vec4_refuse(s->be, instr->loc, "a derivative");
    chosen->op = find_plain_op(s, instr);
    if (chosen->op == VEC4_OP_COUNT || !speaks(s->be, vec4_ops[chosen->op].dialects))
        refuse_operation(s, instr, ir_kind_of(instr->sources[0]));
    const char *types = chosen->op == VEC4_MOV ? "ii" : vec4_source_types(chosen->op);
    for (uint32_t i = 0; i < instr->source_count; i++)
        chosen->operands[i] = vec4_find_operand(
            s, instr->op == OP_fdot ? instr->sources[i] : source_of(value, i), types[i]);
}

static bool can_saturate(const selector *s, const ir_instr *inner)
{
    bool is_plain = ir_has(inner, IR_OP_LANEWISE) &&
                    ir_kind_bits(ir_kind_of(inner->sources[0])) <= 32 && inner->op != OP_fsat &&
                    inner->op != OP_f2f && inner->op != OP_b2f && inner->op != OP_select &&
                    !is_cast(inner);
    return (is_plain || inner->op == OP_fdot) &&
           (node_of(s, inner)->uses == 1 || inner->op == OP_fneg || inner->op == OP_fabs);
}

void vec4_choose_pattern(selector *s, const ir_instr *instr, node *chosen)
{
    ir_value value = ir_result((ir_instr *)instr);
    chosen->saturates = instr->op == OP_fsat && instr->kind == IR_F32;
    if (!chosen->saturates) {
        cover(s, value, chosen);
    } else if (can_saturate(s, instr->sources[0].def) &&
               (instr->sources[0].def->op != OP_fdot || instr->lanes == 1)) {
        cover(s, instr->sources[0], chosen);
    } else {
        chosen->op = VEC4_MOV;
        chosen->operands[0] = vec4_find_operand(s, instr->sources[0], 'u');
    }
}
