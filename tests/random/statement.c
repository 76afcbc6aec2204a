#include "random/statement.h"

#include <math.h>

node *new_list(writer *w)
{
    return ARENA_NEW(w->g.memory, node);
}

node *optional(node *n)
{
    n->is_optional = true;
    return n;
}

const char *new_name(writer *w, char letter)
{
    return arena_printf(w->g.memory, "%c%u", letter, ++w->name_count);
}

const char *type_name(writer *w, const ir_type *type)
{
    return ir_type_name(w->g.memory, type);
}

void declare(writer *w, const char *name, const ir_type *type, range within, bool is_writable)
{
    VEC_PUSH(w->g.memory, &w->g.variables, (variable){name, type, within, is_writable, 0});
}

const ir_type *random_value_type(writer *w)
{
    static const ir_base bases[] = {IR_FLOAT, IR_FLOAT, IR_FLOAT, IR_FLOAT,
                                    IR_INT,   IR_INT,   IR_BOOL};
    ir_base base = bases[roll(&w->g.dice, COUNT_OF(bases) - !w->g.is_modern * roll(&w->g.dice, 3))];
    bool is_scalar = one_in(&w->g.dice, base == IR_FLOAT ? 4 : 2);
    return ir_vector_type(base, is_scalar ? 1 : 2 + roll(&w->g.dice, 3));
}

const ir_type *random_type(writer *w)
{
    unsigned size = 2 + roll(&w->g.dice, 3);
    switch (roll(&w->g.dice, 16)) {
    case 0:
    case 1:
        return ir_array_type(w->g.memory, random_value_type(w), size);
    case 2:
        return ir_matrix_type(IR_FLOAT, size, size);
    case 3:
        return size == 4 ? ir_array_type(w->g.memory, w->record, 2) : w->record;
    default:
        return random_value_type(w);
    }
}

static node *random_condition(writer *w)
{
    return random_expression(&w->g, ir_scalar_type(IR_BOOL), 1 + roll(&w->g.dice, 2));
}

node *observe(writer *w, node *value)
{
    generator *g = &w->g;
    static const char *const lanes[] = {"x", "yw", "xzw", "xyzw"};
    value = fit_range(g, value, range_for(value->type, (range){64, 4}));
    const char *part = lanes[value->type->lanes - 1];
    const char *floats = ir_vector_type(IR_FLOAT, value->type->lanes)->name;
    node *stir = new_node(g, "sum.%s = fract(sum.%.*s + %s(@) * %.9g);\n", part, value->type->lanes,
                          part[1] == 'y' ? "yzwx" : part, floats,
                          ldexp(1, (int)value->range.fraction_bits - SUM_BITS));
    return optional(add_child(g, stir, value));
}

node *random_declaration(writer *w, const ir_type *type)
{
    generator *g = &w->g;
    const char *name = new_name(w, 't');
    node *declaration = new_node(g, "%s %s = @;\n", type_name(w, type), name);
    if (ir_type_is_value(type) && one_in(&g->dice, 4)) {
        node *value = random_expression(g, type, g->depth_limit);
        declare(w, name, type, value->range, false);
        return add_child(g, declaration, value);
    }
    add_child(g, declaration, random_value(g, type, SMALL_RANGE));
    declare(w, name, type, SMALL_RANGE, true);
    return declaration;
}

static node *random_assignment(writer *w)
{
    generator *g = &w->g;
    const variable *whole = random_variable(g, NULL, true);
    if (!whole)
        return random_declaration(w, random_type(w));

    if (ir_type_is_value(whole->type) && one_in(&g->dice, 2)) {
        node *old = new_node(g, "%s", whole->name);
        old->type = whole->type;
        old->range = range_for(whole->type, whole->range);
        node *value = fit_range(g, random_update(g, old), old->range);
        return add_child(g, new_node(g, "%s = @;\n", whole->name), value);
    }

    bool is_whole = one_in(&g->dice, 5);
    node *place = is_whole ? new_node(g, "%s", whole->name) : random_part(g, whole);
    const ir_type *type = is_whole ? whole->type : place->type;
    place->type = NULL; /* no constant can stand for it */

    char mask[IR_MAX_LANES + 2] = "";
    if (ir_type_is_value(type) && type->lanes > 1 && one_in(&g->dice, 2)) {
        unsigned first = roll(&g->dice, type->lanes);
        unsigned step = one_in(&g->dice, 2) ? 1 : type->lanes - 1U;
        unsigned count = 1 + roll(&g->dice, type->lanes);
        mask[0] = '.';
        for (unsigned i = 0; i < count; i++)
            mask[i + 1] = "xyzw"[(first + i * step) % type->lanes];
        type = ir_vector_type(type->base, count);
    }
    node *assignment = add_child(g, new_node(g, "@%s = @;\n", mask), place);
    return add_child(g, assignment, random_value(g, type, whole->range));
}

/* In a loop, these make phis that feed each other. */
static node *random_copy(writer *w)
{
    generator *g = &w->g;
    const variable *to = random_variable(g, NULL, true);
    const variable *from = to;
    for (unsigned tries = 0; to && from == to && tries < 4; tries++)
        from = random_variable(g, to->type, true);
    if (from == to)
        return random_assignment(w);
    if (one_in(&g->dice, 2))
        return new_node(g, "%s = %s;\n", to->name, from->name);
    return new_node(g, "{\n%s held = %s;\n%s = %s;\n%s = held;\n}\n", type_name(w, to->type),
                    to->name, to->name, from->name, from->name);
}

static node *random_body(writer *w)
{
    w->nesting++;
    node *body = random_block(w, w->is_terse && one_in(&w->g.dice, 2) ? roll(&w->g.dice, 2)
                                                                      : 1 + roll(&w->g.dice, 4));
    w->nesting--;
    return body;
}

static node *random_exit(writer *w)
{
    generator *g = &w->g;
    unsigned choice = roll(&g->dice, 8);
    if (w->may_break && choice < 4)
        return new_node(g, "break;\n");
    if (w->loop_depth > 0 && choice < 7)
        return new_node(g, "continue;\n");
    if (g->is_fragment && one_in(&g->dice, w->is_terse ? 2 : 4))
        return new_node(g, "discard;\n");
    if (!w->result)
        return new_node(g, "%sreturn;\n", w->finish);
    node *value = random_value(g, w->result, SMALL_RANGE);
    return add_child(g, new_node(g, "return @;\n"), value);
}

static node *random_if(writer *w, node *condition)
{
    generator *g = &w->g;
    unsigned arms = 1 + roll(&g->dice, 2);
    node *branch = new_node(g, "%s", arms == 1 ? "if (@) {\n@}\n" : "if (@) {\n@} else {\n@}\n");
    add_child(g, branch, condition);
    for (unsigned i = 0; i < arms; i++) {
        node *body = random_body(w);
        if (one_in(&g->dice, w->loop_depth > 0 ? 3 : 6))
            add_child(g, body, optional(random_exit(w)));
        add_child(g, branch, body);
    }
    return branch;
}

static node *random_loop(writer *w)
{
    generator *g = &w->g;
    const char *i = new_name(w, 'i');
    unsigned trips = 1 + roll(&g->dice, 4);
    variable counter = {i, ir_scalar_type(IR_INT), {trips + 1, 0}, false, trips};

    /* The uniform `zero` hides the trip count, so that the loop stays one. */
    const char *n = arena_printf(g->memory, "%u%s", trips, one_in(&g->dice, 2) ? " + zero" : "");
    node *limit = random_expression(g, ir_scalar_type(IR_FLOAT), 1);
    node *condition = random_condition(w);
    node *loop = NULL;
    switch (roll(&g->dice, 8)) {
    case 0:
        loop = new_node(g, "for (int %s = %s - 1; %s >= 0; --%s) {\n@}\n", i, n, i, i);
        break;
    case 1:
        loop = new_node(g, "for (float %s = 0.5; %s <= float(%s); %s += 0.75) {\n@}\n", i, i, n, i);
        counter = (variable){i, ir_scalar_type(IR_FLOAT), {trips + 1, 2}, false, 0};
        break;
    case 2:
        loop = new_node(g, "for (int %s = 0; %s < int(min(abs(@), %u.0)); %s++) {\n@}\n", i, i,
                        trips, i);
        add_child(g, loop, limit);
        break;
    case 3:
        loop = new_node(g, "int %s = -1;\nwhile (++%s < %s && @) {\n@}\n", i, i, n);
        add_child(g, loop, condition);
        break;
    case 4:
        loop = new_node(g, "int %s = 0;\ndo {\n@} while (++%s < %s);\n", i, i, n);
        break;
    case 5:
        loop =
            new_node(g, "for (int %s = 0;; %s++) {\nif (%s == %s || @) break;\n@}\n", i, i, i, n);
        add_child(g, loop, condition);
        break;
    default:
        loop = new_node(g, "for (int %s = 0; %s < %s; %s++) {\n@}\n", i, i, n, i);
    }

    bool could_break = w->may_break;
    w->may_break = true;
    w->loop_depth++;
    VEC_PUSH(g->memory, &g->variables, counter);
    add_child(g, loop, random_body(w));
    g->variables.count--;
    w->loop_depth--;
    w->may_break = could_break;
    return loop;
}

static node *random_switch(writer *w)
{
    generator *g = &w->g;
    node *cases = new_list(w);
    node *choice = new_node(g, "switch (@ & 3) {\n@}\n");
    add_child(g, choice, random_expression(g, ir_scalar_type(IR_INT), 2));

    bool could_break = w->may_break;
    w->may_break = true;
    unsigned count = 1 + roll(&g->dice, 4);
    unsigned default_place = roll(&g->dice, 5);
    for (unsigned i = 0; i < count; i++) {
        const char *label = i == default_place ? "default" : arena_printf(g->memory, "case %u", i);
        node *arm = new_node(g, "%s: {\n@}%s\n", label, one_in(&g->dice, 3) ? "" : " break;");
        add_child(g, cases, optional(add_child(g, arm, random_body(w))));
    }
    w->may_break = could_break;
    return add_child(g, choice, cases);
}

/* Each argument that is written back is a different variable, made for it if need be. */
static node *random_call(writer *w, const function *callee, node *preparation)
{
    generator *g = &w->g;
    node *call =
        new_node(g, "%s(%.*s)", callee->name,
                 callee->parameter_count ? 3 * (int)callee->parameter_count - 2 : 0, "@, @, @");
    bool has_old_variable = false;
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        const ir_type *type = callee->parameters[i];
        if (callee->directions[i] == DIRECTION_IN) {
            add_child(g, call, random_value(g, type, SMALL_RANGE));
            continue;
        }

        const variable *old = has_old_variable ? NULL : random_variable(g, type, true);
        const char *name = old ? old->name : new_name(w, 't');
        has_old_variable = true;
        if (!old) {
            node *declaration = new_node(g, "%s %s = @;\n", type_name(w, type), name);
            add_child(g, preparation,
                      add_child(g, declaration, random_value(g, type, SMALL_RANGE)));
            declare(w, name, type, SMALL_RANGE, true);
        }
        add_child(g, call, new_node(g, "%s", name));
    }
    return call;
}

static node *random_call_statement(writer *w)
{
    generator *g = &w->g;
    const function *callee = &w->functions.items[roll(&g->dice, w->functions.count)];
    node *statements = new_list(w);
    node *call = random_call(w, callee, statements);
    if (ir_type_is_value(callee->result) && !w->is_straight && one_in(&g->dice, 3)) {
        node *condition = new_node(g, "@ %s float(@) > 0.0", one_in(&g->dice, 2) ? "&&" : "||");
        add_child(g, add_child(g, condition, random_condition(w)), call);
        return add_child(g, statements, random_if(w, condition));
    }

    const char *name = new_name(w, 't');
    declare(w, name, callee->result, SMALL_RANGE, true);
    node *declaration = new_node(g, "%s %s = @;\n", type_name(w, callee->result), name);
    return add_child(g, statements, add_child(g, declaration, call));
}

static node *random_statement(writer *w)
{
    generator *g = &w->g;
    bool may_nest = !w->is_straight && w->nesting < 4 && w->statements_left > 0;
    unsigned choice = roll(&g->dice, 16);
    if (choice < 3 && may_nest)
        return random_if(w, random_condition(w));
    if ((choice < 5 || choice == 15) && may_nest && w->loop_depth < 2)
        return random_loop(w);
    if (choice == 5 && may_nest && g->is_modern)
        return random_switch(w);
    if (choice < 8 && w->functions.count > 0 && w->loop_depth < 2 && one_in(&g->dice, 2))
        return random_call_statement(w);
    if (choice < 9 && w->nesting > 0 && one_in(&g->dice, 2))
        return random_copy(w);
    if (choice < 9 && (w->nesting == 0 || !w->is_terse))
        return random_declaration(w, random_type(w));
    if (choice == 9)
        return observe(w, random_expression(g, random_value_type(w), g->depth_limit));
    return random_assignment(w);
}

void observe_variables(writer *w, node *list, uint32_t first)
{
    for (uint32_t i = first; i < w->g.variables.count; i++) {
        variable whole = w->g.variables.items[i];
        if (w->nesting == 0 || one_in(&w->g.dice, 2))
            add_child(&w->g, list, observe(w, random_part(&w->g, &whole)));
    }
}

node *random_block(writer *w, unsigned length)
{
    uint32_t outer_count = w->g.variables.count;
    node *block = new_list(w);
    for (unsigned i = 0; i < length && (i == 0 || w->statements_left > 0); i++) {
        w->statements_left -= w->statements_left > 0;
        add_child(&w->g, block, optional(random_statement(w)));
    }
    observe_variables(w, block, outer_count);
    w->g.variables.count = outer_count;
    return block;
}
