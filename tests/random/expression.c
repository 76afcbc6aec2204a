/* Random expressions. See script.h. */
#include "random/generator.h"

#include <math.h>

/* How the range of a result follows from those of its operands. */
typedef enum growth {
    WIDEST,
    SUM,
    PRODUCT,
    PRODUCT_PLUS, /* of the first two, plus the third */
    DOT,
    BLEND,
    PLUS_TWO,
    HALVED,
    WHOLE,
    FRACTION,
    UNIT,
    WRAPS, /* any 32-bit integer */
} growth;

/* In a format, '$' is the result's type, and 'U' and 'D' after '%' its unsigned and double kin.
 * Operands are:  T  the result's type    s  a scalar of its base    h  the rest of it, after one
 *                f i b  scalars          F I B  with the result's lanes
 *                v w c  float, int and bool vectors of a width that they share */
typedef struct operation {
    const char *results; /* f, i, b: scalars; F, I, B: vectors */
    const char *format;
    const char *operands;
    growth growth;
} operation;

static const operation classic_operations[] = {
    {"fFiI", "(@ + @)", "TT", SUM},
    {"fFiI", "(@ + @)", "TT", SUM},
    {"fFiI", "(@ - @)", "TT", SUM},
    {"FI", "(@ - @)", "sT", SUM},
    {"fFiI", "(@ * @)", "TT", PRODUCT},
    {"fFiI", "(@ * @)", "Ts", PRODUCT},
    {"fFiI", "(@ * @ + @)", "TTT", PRODUCT_PLUS},
    {"fF", "(@ + 1.5)", "T", PLUS_TWO},
    {"fF", "(2.0 - @)", "T", PLUS_TWO},
    {"fF", "(@ * -1.0)", "T", WIDEST},
    {"fFiI", "(-@)", "T", WIDEST},
    {"fFiIbB", "(@ ? @ : @)", "bTT", WIDEST},
    {"FIB", "$(@, @)", "sh", WIDEST},
    {"FIB", "$(@, @)", "hs", WIDEST},
    {"FIB", "$(@)", "s", WIDEST},
    {"fF", "(@ * 0.5)", "T", HALVED},
    {"fF", "abs(@)", "T", WIDEST},
    {"fF", "min(@, @)", "TT", WIDEST},
    {"fF", "max(@, @)", "TT", WIDEST},
    {"fF", "max(@, 0.0)", "T", WIDEST},
    {"fF", "clamp(@, 0.0, 1.0)", "T", FRACTION},
    {"fF", "fract(@)", "T", FRACTION},
    {"fF", "floor(@)", "T", WHOLE},
    {"fF", "ceil(@)", "T", WHOLE},
    {"fF", "sign(@)", "T", UNIT},
    {"fF", "step(@, @)", "TT", UNIT},
    {"fF", "mix(@, @, @)", "TTs", BLEND},
    {"f", "dot(@, @)", "vv", DOT},
    {"fF", "$(@)", "I", WIDEST},
    {"fFiI", "$(@)", "B", UNIT},
    {"iI", "$(@)", "F", WHOLE},
    {"bB", "$(@)", "F", UNIT},
    {"b", "(@ < @)", "ff", UNIT},
    {"b", "(@ > @)", "ff", UNIT},
    {"b", "(@ <= @)", "ff", UNIT},
    {"b", "(@ >= @)", "ff", UNIT},
    {"b", "(@ != @)", "ff", UNIT},
    {"b", "(@ < @)", "ii", UNIT},
    {"b", "(@ >= @)", "ii", UNIT},
    {"b", "(@ == @)", "ii", UNIT},
    {"b", "(@ == @)", "ww", UNIT},
    {"b", "(@ && @)", "bb", UNIT},
    {"b", "(@ || @)", "bb", UNIT},
    {"b", "(@ ^^ @)", "bb", UNIT},
    {"b", "(@ == @)", "bb", UNIT},
    {"b", "(!@)", "b", UNIT},
    {"b", "any(@)", "c", UNIT},
    {"b", "all(@)", "c", UNIT},
    {"B", "not(@)", "T", UNIT},
    {"B", "lessThan(@, @)", "FF", UNIT},
    {"B", "greaterThanEqual(@, @)", "FF", UNIT},
    {"B", "notEqual(@, @)", "II", UNIT},
};

static const operation modern_operations[] = {
    {"iI", "(@ & @)", "TT", WRAPS},
    {"iI", "(@ | @)", "TT", WRAPS},
    {"iI", "(@ ^ @)", "TT", WRAPS},
    {"iI", "(~@)", "T", WRAPS},
    {"iI", "(@ << (@ & 31))", "TT", WRAPS},
    {"iI", "(@ >> (@ & 31))", "Ts", WRAPS},
    {"iI", "(@ * 0x2545f491)", "T", WRAPS},
    {"iI", "$(%U(@) >> 3)", "T", WRAPS},
    {"iI", "$(%U(@) / (%U(@) | 1u))", "TT", WRAPS},
    {"iI", "$(%U(@) % 8u)", "T", WRAPS},
    {"iI", "$(min(%U(@), %U(@)))", "TT", WRAPS},
    {"iI", "(@ / ((@ & 7) + 1))", "TT", WIDEST},
    {"iI", "min(@, @)", "TT", WIDEST},
    {"iI", "max(@, @)", "TT", WIDEST},
    {"iI", "abs(@)", "T", WIDEST},
    {"iI", "sign(@)", "T", UNIT},
    {"iI", "bitCount(@)", "T", WRAPS},
    {"iI", "findMSB(@)", "T", WRAPS},
    {"iI", "findLSB(@)", "T", WRAPS},
    {"iI", "bitfieldReverse(@)", "T", WRAPS},
    {"iI", "bitfieldExtract(@, @ & 15, @ & 15)", "Tii", WRAPS},
    {"iI", "bitfieldInsert(@, @, @ & 15, @ & 15)", "TTii", WRAPS},
    {"b", "(uint(@) < uint(@))", "ii", UNIT},
    {"fF", "trunc(@)", "T", WHOLE},
    {"fF", "roundEven(@)", "T", WHOLE},
    {"fF", "fma(@, @, @)", "TTT", PRODUCT_PLUS},
    {"fF", "mix(@, @, @)", "TTB", WIDEST},
    {"fF", "$(%D(@) * %D(@) - %D(@))", "TTT", PRODUCT_PLUS},
    {"fF", "$(floor(%D(@)))", "T", WHOLE},
};

node *new_node(generator *g, const char *format, ...)
{
    buffer text = {.memory = g->memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    node *n = ARENA_NEW(g->memory, node);
    n->format = buffer_string(&text);
    return n;
}

node *add_child(generator *g, node *parent, node *child)
{
    VEC_PUSH(g->memory, &parent->children, child);
    return parent;
}

static node *as_value(node *n, const ir_type *type, range within)
{
    n->type = type;
    n->range = range_for(type, within);
    return n;
}

static node *wrap(generator *g, node *outer, node *inner, range within)
{
    return as_value(add_child(g, outer, inner), inner->type, within);
}

const char *random_number(generator *g, ir_base base, range within)
{
    if (base == IR_BOOL)
        return one_in(&g->dice, 2) ? "true" : "false";

    /* Rewrites wait for 0, 1 and 2, so small whole numbers come often. */
    if (one_in(&g->dice, 3))
        within = (range){MIN(within.magnitude, 2), 0};
    int scale = base == IR_FLOAT ? 1 << within.fraction_bits : 1;
    int steps = (int)within.magnitude * scale;
    int value = (int)roll(&g->dice, 2 * (size_t)steps + 1) - steps;
    if (base != IR_FLOAT)
        return arena_printf(g->memory, "%d", value);
    return arena_printf(g->memory, "%.*f", (int)MAX(within.fraction_bits, 1),
                        (double)value / scale);
}

static node *random_literal(generator *g, const ir_type *type)
{
    range within = {1 << roll(&g->dice, 3), 0};
    within.fraction_bits = roll(&g->dice, 2);
    buffer text = {.memory = g->memory};
    for (unsigned lane = 0, given = one_in(&g->dice, 2) ? 1 : type->lanes; lane < given; lane++)
        buffer_printf(&text, "%s%s", lane ? ", " : "", random_number(g, type->base, within));
    const char *lanes = buffer_string(&text);
    bool is_bare = type->lanes == 1 && lanes[0] != '-';
    node *literal = is_bare ? new_node(g, "%s", lanes)
                            : new_node(g, "%s(%s)", type->lanes > 1 ? type->name : "", lanes);
    return as_value(literal, type, within);
}

static node *fit_integer(generator *g, node *value, range within)
{
    int limit = (int)within.magnitude;
    if (g->is_modern)
        return wrap(g, new_node(g, "((@ & %d) - %d)", 2 * limit - 1, limit), value, within);

    const ir_type *floats = ir_vector_type(IR_FLOAT, value->type->lanes);
    node *converted = add_child(g, new_node(g, "%s(@)", floats->name), value);
    node *fitted = fit_range(g, as_value(converted, floats, value->range), within);
    return as_value(add_child(g, new_node(g, "%s(@)", value->type->name), fitted), value->type,
                    within);
}

node *fit_range(generator *g, node *value, range within)
{
    if (range_within(value->range, within))
        return value;
    if (value->type->base == IR_INT)
        return fit_integer(g, value, within);

    if (value->range.fraction_bits > within.fraction_bits) {
        int scale = 1 << within.fraction_bits;
        node *rounded = scale == 1 ? new_node(g, "floor(@)")
                                   : new_node(g, "(floor(@ * %d.0) * %g)", scale, 1.0 / scale);
        value = wrap(g, rounded, value, (range){value->range.magnitude, within.fraction_bits});
    }
    if (value->range.magnitude <= within.magnitude)
        return value;

    int limit = 1 << highest_bit((uint64_t)within.magnitude);
    node *folded = one_in(&g->dice, 4) ? new_node(g, "clamp(@, -%d.0, %d.0)", limit, limit)
                                       : new_node(g, "(fract(@ * %.9g) * %d.0 - %d.0)", 0.5 / limit,
                                                  2 * limit, limit);
    return wrap(g, folded, value, (range){limit, value->range.fraction_bits});
}

const variable *random_variable(generator *g, const ir_type *type, bool must_be_writable)
{
    /* Half the time, one of the latest. */
    uint32_t count = g->variables.count;
    uint32_t skipped = roll(&g->dice, one_in(&g->dice, 2) ? MIN(count, 4) : count);
    for (uint32_t i = 0; i < count; i++) {
        const variable *found = &g->variables.items[(2 * count - 1 - skipped - i) % count];
        if ((!type || ir_type_equal(type, found->type)) &&
            (found->is_writable || !must_be_writable))
            return found;
    }
    return NULL;
}

static node *random_index(generator *g, uint32_t length)
{
    for (uint32_t i = g->variables.count; i > 0; i--) {
        const variable *counter = &g->variables.items[i - 1];
        if (counter->index_limit > 0 && counter->index_limit <= length && !one_in(&g->dice, 3))
            return new_node(g, "%s", counter->name);
    }
    if (!one_in(&g->dice, 4))
        return new_node(g, "%u", roll(&g->dice, length));

    ir_base base = g->is_modern ? IR_INT : IR_FLOAT;
    node *index = g->is_modern ? new_node(g, "uint(@) %% %uu", length)
                               : new_node(g, "int(min(abs(@), %u.0))", length - 1);
    return add_child(g, index, random_expression(g, ir_scalar_type(base), 0));
}

node *random_part(generator *g, const variable *whole)
{
    node *part = new_node(g, "%s", whole->name);
    const ir_type *type = whole->type;
    while (!ir_type_is_value(type) || (type->lanes > 1 && one_in(&g->dice, 12))) {
        uint32_t member = roll(&g->dice, type->length);
        if (type->base == IR_STRUCT) {
            part = add_child(g, new_node(g, "@.%s", type->members[member].name), part);
        } else {
            part = add_child(g, new_node(g, "@[@]"), part);
            add_child(g, part, random_index(g, type->length));
        }
        type = ir_part_type(type, member);
    }
    return as_value(part, type, whole->range);
}

static node *resize(generator *g, node *value, unsigned lanes)
{
    const ir_type *type = ir_vector_type(value->type->base, lanes);
    if (value->type == type && (lanes == 1 || !one_in(&g->dice, 3)))
        return value;

    char swizzle[IR_MAX_LANES + 1] = "";
    for (unsigned i = 0; i < lanes; i++)
        swizzle[i] = "xyzw"[roll(&g->dice, value->type->lanes)];
    node *resized =
        value->type->lanes == 1 ? new_node(g, "%s(@)", type->name) : new_node(g, "@.%s", swizzle);
    return as_value(add_child(g, resized, value), type, value->range);
}

static node *random_leaf(generator *g, const ir_type *type)
{
    const variable *chosen = random_variable(g, NULL, false);
    if (!chosen || one_in(&g->dice, g->literal_odds))
        return random_literal(g, type);

    node *part = resize(g, random_part(g, chosen), type->lanes);
    if (part->type == type)
        return part;
    if (part->type->base == IR_INT)
        part = fit_range(g, part, (range){EXACT_STEPS / 2.0, 0});

    /* Few numbers are zero, so a plain conversion would nearly always be true. */
    node *converted = new_node(g, "%s(@)", type->name);
    if (type->base == IR_BOOL)
        converted = type->lanes == 1 ? new_node(g, "(@ > %s(0))", part->type->name)
                                     : new_node(g, "greaterThan(@, %s(0))", part->type->name);
    return as_value(add_child(g, converted, part), type, part->range);
}

static range range_sum(range a, range b)
{
    return (range){a.magnitude + b.magnitude, MAX(a.fraction_bits, b.fraction_bits)};
}

static range range_product(range a, range b)
{
    return (range){a.magnitude * b.magnitude, a.fraction_bits + b.fraction_bits};
}

static range grow(growth how, const node *n)
{
    range of[IR_MAX_LANES] = {0};
    range widest = {1, 0};
    for (uint32_t i = 0; i < n->children.count; i++) {
        of[i] = n->children.items[i]->range;
        widest.magnitude = MAX(widest.magnitude, of[i].magnitude);
        widest.fraction_bits = MAX(widest.fraction_bits, of[i].fraction_bits);
    }

    switch (how) {
    case SUM:
        return range_sum(of[0], of[1]);
    case PRODUCT:
    case PRODUCT_PLUS:
        return range_sum(range_product(of[0], of[1]), of[2]);
    case DOT:
        return range_product(range_product(of[0], of[1]), (range){IR_MAX_LANES, 0});
    case BLEND:
        return range_product(range_sum(of[0], of[1]), range_sum(of[2], (range){1, 0}));
    case PLUS_TWO:
        return range_sum(widest, (range){2, 1});
    case HALVED:
        return (range){ceil(widest.magnitude / 2), widest.fraction_bits + 1};
    case WHOLE:
        return (range){widest.magnitude, 0};
    case FRACTION:
        return (range){1, widest.fraction_bits};
    case UNIT:
        return (range){1, 0};
    case WRAPS:
        return (range){0x1p31, 0};
    default:
        return widest;
    }
}

/* Folds the operands into ever smaller ranges, until the result is exact. */
static node *settle_range(generator *g, node *n, const ir_type *type, growth how)
{
    static const range fallbacks[] = {{32, 2}, {8, 2}, {4, 1}, {4, 0}};
    for (size_t attempt = 0;; attempt++) {
        range result = grow(how, n);
        bool is_exact = ldexp(result.magnitude, (int)result.fraction_bits) <= EXACT_STEPS;
        if (g->is_modern && type->base == IR_INT)
            return as_value(n, type, (range){MIN(result.magnitude, 0x1p31), 0});
        if (is_exact)
            return as_value(n, type, result);

        assert(attempt < COUNT_OF(fallbacks));
        for (uint32_t i = 0; i < n->children.count; i++) {
            node **operand = &n->children.items[i];
            *operand = fit_range(g, *operand, range_for((*operand)->type, fallbacks[attempt]));
        }
    }
}

static const ir_type *operand_type(char letter, const ir_type *result, unsigned shared_lanes)
{
    static const char letters[] = "fibFIBvwc";
    static const ir_base bases[] = {IR_FLOAT, IR_INT, IR_BOOL};
    if (letter == 'T')
        return result;
    if (letter == 's' || letter == 'h')
        return ir_vector_type(result->base, letter == 's' ? 1 : result->lanes - 1U);

    size_t position = (size_t)(strchr(letters, letter) - letters);
    unsigned lanes[] = {1, result->lanes, shared_lanes};
    return ir_vector_type(bases[position % 3], lanes[position / 3]);
}

static const char *spell_types(generator *g, const char *format, const ir_type *type)
{
    buffer text = {.memory = g->memory};
    for (const char *c = format; *c; c++) {
        if (*c == '$')
            buffer_puts(&text, type->name);
        else if (c[0] == '%' && c[1] != ' ')
            buffer_puts(&text,
                        ir_vector_type(*++c == 'U' ? IR_UINT : IR_DOUBLE, type->lanes)->name);
        else
            buffer_putc(&text, *c);
    }
    return buffer_string(&text);
}

static const operation *choose_operation(generator *g, const ir_type *type)
{
    const char *letters = type->base == IR_FLOAT ? "fF" : type->base == IR_INT ? "iI" : "bB";
    size_t count = COUNT_OF(classic_operations) + (g->is_modern ? COUNT_OF(modern_operations) : 0);
    for (;;) {
        size_t index = roll(&g->dice, count);
        const operation *chosen = index < COUNT_OF(classic_operations)
                                      ? &classic_operations[index]
                                      : &modern_operations[index - COUNT_OF(classic_operations)];
        if (strchr(chosen->results, letters[type->lanes > 1]) &&
            (g->operations >> index % 64 & 1 || one_in(&g->dice, 24)))
            return chosen;
    }
}

/* `given` may be null, and otherwise is the first operand of the result's type. */
static node *apply_operation(generator *g, const operation *chosen, const ir_type *type,
                             node *given, unsigned depth)
{
    node *n = new_node(g, "%s", spell_types(g, chosen->format, type));
    unsigned shared_lanes = 2 + roll(&g->dice, 3);
    for (const char *letter = chosen->operands; *letter; letter++) {
        const ir_type *wanted = operand_type(*letter, type, shared_lanes);
        if (given && wanted == type) {
            add_child(g, n, given);
            given = NULL;
        } else {
            add_child(g, n, random_expression(g, wanted, depth - 1));
        }
    }
    return settle_range(g, n, type, chosen->growth);
}

node *random_update(generator *g, node *old)
{
    return apply_operation(g, choose_operation(g, old->type), old->type, old,
                           1 + roll(&g->dice, 2));
}

/* The coordinate stays clear of the edges between texels. */
static node *random_lookup(generator *g, unsigned lanes, unsigned depth)
{
    node *coord = random_expression(g, ir_vector_type(IR_FLOAT, 2), depth - 1);
    node *lookup = new_node(g, "%s(picture, fract(@ * 0.25) + 0.03125)",
                            g->is_modern ? "texture" : "texture2D");
    add_child(g, lookup, fit_range(g, coord, SMALL_RANGE));
    return resize(g, as_value(lookup, ir_vector_type(IR_FLOAT, 4), (range){1, 0}), lanes);
}

static node *random_matrix_product(generator *g, const variable *matrix, unsigned depth)
{
    const ir_type *column = matrix->type->element;
    node *vector = fit_range(g, random_expression(g, column, depth - 1), (range){4, 1});
    node *product = new_node(g, one_in(&g->dice, 2) ? "(%s * @)" : "(@ * %s)", matrix->name);
    range terms = range_product(matrix->range, (range){4 * column->lanes, 1});
    return wrap(g, product, vector, terms);
}

/* The margin that a division needs in fp16 holds only for small operands. */
static node *random_quotient(generator *g, const ir_type *type, unsigned depth)
{
    node *dividend = fit_range(g, random_expression(g, type, depth - 1), (range){32, 0});
    return wrap(g, new_node(g, "(@ / %u)", 2 + roll(&g->dice, 6)), dividend, dividend->range);
}

static node *random_comparison(generator *g, const variable *whole)
{
    node *comparison = new_node(g, "(%s %s @)", whole->name, one_in(&g->dice, 2) ? "==" : "!=");
    add_child(g, comparison, random_value(g, whole->type, whole->range));
    return as_value(comparison, ir_scalar_type(IR_BOOL), SMALL_RANGE);
}

node *random_expression(generator *g, const ir_type *type, unsigned depth)
{
    if (depth == 0 || one_in(&g->dice, 5))
        return random_leaf(g, type);

    const variable *chosen = random_variable(g, NULL, false);
    if (type->base == IR_FLOAT && g->is_fragment && one_in(&g->dice, 20))
        return random_lookup(g, type->lanes, depth);
    if (type->base == IR_FLOAT && chosen && ir_type_is_matrix(chosen->type) && one_in(&g->dice, 2))
        return resize(g, random_matrix_product(g, chosen, depth), type->lanes);
    if (type->base == IR_INT && one_in(&g->dice, 12))
        return random_quotient(g, type, depth);
    if (type == ir_scalar_type(IR_BOOL) && chosen && depth > 1 && one_in(&g->dice, 16))
        return random_comparison(g, chosen);
    return apply_operation(g, choose_operation(g, type), type, NULL, depth);
}

static node *random_aggregate(generator *g, const ir_type *type, range within, unsigned depth)
{
    if (ir_type_is_value(type))
        return fit_range(g, random_expression(g, type, depth), range_for(type, within));

    const variable *twin = random_variable(g, type, false);
    if (twin && range_within(twin->range, within) && !one_in(&g->dice, 3)) {
        bool transposes = ir_type_is_matrix(type) && one_in(&g->dice, 2);
        return new_node(g, transposes ? "transpose(%s)" : "%s", twin->name);
    }

    buffer format = {.memory = g->memory};
    node *parts = new_node(g, "@");
    for (uint32_t i = 0; i < type->length; i++) {
        buffer_printf(&format, "%s@", i > 0 ? ", " : "");
        add_child(g, parts,
                  random_aggregate(g, ir_part_type(type, i), within, roll(&g->dice, 4) / 3));
    }
    parts->format =
        arena_printf(g->memory, "%s(%s)", ir_type_name(g->memory, type), buffer_string(&format));
    return parts;
}

node *random_value(generator *g, const ir_type *type, range within)
{
    return random_aggregate(g, type, within, roll(&g->dice, g->depth_limit + 1));
}
