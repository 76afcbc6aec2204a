/* Random statements, functions, stages and the script around them. See script.h.
 *
 * C leaves the order of a call's arguments open, so no call here has two that roll the dice. */
#include "random/generator.h"

#include <math.h>

enum {
    MAX_PARAMETERS = 3,
    SUM_BITS = 6,
};

typedef enum direction {
    DIRECTION_IN,
    DIRECTION_INOUT,
    DIRECTION_OUT
} direction;

/* Its parameters and its result are in SMALL_RANGE. */
typedef struct function {
    const char *name;
    const ir_type *result;
    unsigned parameter_count;
    const ir_type *parameters[MAX_PARAMETERS];
    direction directions[MAX_PARAMETERS];
} function;

typedef struct writer {
    generator g;
    unsigned name_count;
    const ir_type *record;
    node *commands;
    VEC(variable) varyings;
    VEC(node *) varying_declarations;

    VEC(function) functions;
    const ir_type *result; /* of the function being written; null in main */
    const char *finish;    /* what main does before it returns */
    unsigned statements_left;
    unsigned loop_depth;
    unsigned nesting;
    bool may_break;
    bool is_terse;    /* its bodies are short, as those that get flattened and unrolled are */
    bool is_straight; /* the stage has no control flow */
} writer;

static node *random_block(writer *w, unsigned length);

static node *new_list(writer *w)
{
    return ARENA_NEW(w->g.memory, node);
}

static node *optional(node *n)
{
    n->is_optional = true;
    return n;
}

static const char *new_name(writer *w, char letter)
{
    return arena_printf(w->g.memory, "%c%u", letter, ++w->name_count);
}

static const char *type_name(writer *w, const ir_type *type)
{
    return ir_type_name(w->g.memory, type);
}

static void declare(writer *w, const char *name, const ir_type *type, range within,
                    bool is_writable)
{
    VEC_PUSH(w->g.memory, &w->g.variables, (variable){name, type, within, is_writable, 0});
}

static const ir_type *random_value_type(writer *w)
{
    static const ir_base bases[] = {IR_FLOAT, IR_FLOAT, IR_FLOAT, IR_FLOAT,
                                    IR_INT,   IR_INT,   IR_BOOL};
    ir_base base = bases[roll(&w->g.dice, COUNT_OF(bases) - !w->g.is_modern * roll(&w->g.dice, 3))];
    bool is_scalar = one_in(&w->g.dice, base == IR_FLOAT ? 4 : 2);
    return ir_vector_type(base, is_scalar ? 1 : 2 + roll(&w->g.dice, 3));
}

static const ir_type *random_type(writer *w)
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

/* ---- Statements ---- */

/* Stirs the lowest bits of a value into the sum. */
static node *observe(writer *w, node *value)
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

static node *random_declaration(writer *w, const ir_type *type)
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

static void observe_variables(writer *w, node *list, uint32_t first)
{
    for (uint32_t i = first; i < w->g.variables.count; i++) {
        variable whole = w->g.variables.items[i];
        if (w->nesting == 0 || one_in(&w->g.dice, 2))
            add_child(&w->g, list, observe(w, random_part(&w->g, &whole)));
    }
}

static node *random_block(writer *w, unsigned length)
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

/* ---- Functions and stages ---- */

static node *random_function(writer *w)
{
    generator *g = &w->g;
    static const char *const words[] = {"", "inout ", "out "};
    function made = {.name = new_name(w, 'f'), .result = random_type(w)};
    made.parameter_count = roll(&g->dice, MAX_PARAMETERS + 1);

    uint32_t outer_count = g->variables.count;
    buffer parameters = {.memory = g->memory};
    node *first_stores = new_list(w);
    for (unsigned i = 0; i < made.parameter_count; i++) {
        const ir_type *type = made.parameters[i] = random_type(w);
        direction way = made.directions[i] = (direction)(roll(&g->dice, 5) / 2);
        const char *name = new_name(w, 'p');
        buffer_printf(&parameters, "%s%s%s %s", i ? ", " : "", words[way], type_name(w, type),
                      name);
        if (way == DIRECTION_OUT) {
            node *value = random_value(g, type, SMALL_RANGE);
            add_child(g, first_stores, add_child(g, new_node(g, "%s = @;\n", name), value));
        }
        declare(w, name, type, SMALL_RANGE, true);
    }

    node *definition = new_node(g, "\n%s %s(%s)\n{\n@@return @;\n}\n", type_name(w, made.result),
                                made.name, buffer_string(&parameters));
    w->result = made.result;
    w->statements_left = 1 + roll(&g->dice, 5);
    add_child(g, definition, first_stores);
    add_child(g, definition, random_block(w, w->statements_left));
    add_child(g, definition, random_value(g, made.result, SMALL_RANGE));
    w->result = NULL;
    g->variables.count = outer_count;
    VEC_PUSH(g->memory, &w->functions, made);
    return optional(definition);
}

static void set_uniform(writer *w, const node *declaration, const char *name, const ir_type *type)
{
    generator *g = &w->g;
    for (uint32_t i = 0; !ir_type_is_numeric(type) && i < type->length; i++) {
        const char *part = type->base == IR_STRUCT
                               ? arena_printf(g->memory, "%s.%s", name, type->members[i].name)
                               : arena_printf(g->memory, "%s[%u]", name, i);
        set_uniform(w, declaration, part, ir_part_type(type, i));
    }
    if (!ir_type_is_numeric(type))
        return;

    bool is_bool = type->base == IR_BOOL;
    const ir_type *set_as = is_bool ? ir_vector_type(IR_INT, type->lanes) : type;
    buffer values = {.memory = g->memory};
    for (uint32_t i = 0; i < type->scalars; i++)
        buffer_printf(&values, " %s", random_number(g, set_as->base, range_for(type, SMALL_RANGE)));
    node *command = new_node(g, "uniform %s %s%s\n", set_as->name, name, buffer_string(&values));
    command->owner = declaration;
    add_child(g, w->commands, command);
}

static void add_globals(writer *w, node *stage)
{
    generator *g = &w->g;
    for (unsigned left = roll(&g->dice, 3); left > 0; left--) {
        /* With no variable in scope, a value is constant. */
        const ir_type *type = random_type(w);
        bool is_constant = one_in(&g->dice, 2);
        const char *name = new_name(w, 'g');
        node *declaration =
            new_node(g, "%s%s %s = @;\n", is_constant ? "const " : "", type_name(w, type), name);
        generator bare = *g;
        bare.dice = seed_dice(roll_bits(&g->dice));
        bare.variables.count = 0;
        bare.is_fragment = false;
        add_child(g, declaration, random_value(&bare, type, SMALL_RANGE));
        add_child(g, stage, optional(declaration));
        declare(w, name, type, SMALL_RANGE, !is_constant);
    }
    for (unsigned left = 1 + roll(&g->dice, 3); left > 0; left--) {
        const ir_type *type = random_type(w);
        const char *name = new_name(w, 'u');
        node *declaration = optional(new_node(g, "uniform %s %s;\n", type_name(w, type), name));
        add_child(g, stage, declaration);
        declare(w, name, type, SMALL_RANGE, false);
        set_uniform(w, declaration, name, type);
    }
}

static node *begin_stage(writer *w, bool is_fragment)
{
    generator *g = &w->g;
    g->is_fragment = is_fragment;
    g->variables.count = 0;
    g->depth_limit = 1 + roll(&g->dice, 3);
    g->operations = one_in(&g->dice, 3) ? UINT64_MAX : roll_bits(&g->dice);
    for (unsigned thinnings = roll(&g->dice, 3); thinnings > 0; thinnings--)
        g->operations &= roll_bits(&g->dice);
    g->literal_odds = 3U << roll(&g->dice, 3);
    w->is_terse = one_in(&g->dice, 2);
    w->functions.count = 0;
    w->is_straight = one_in(&g->dice, 8);

    node *stage = new_list(w);
    add_child(g, stage,
              new_node(g, "\n[%s shader]\n#version %d\n", is_fragment ? "fragment" : "vertex",
                       g->is_modern ? 430 : 120));
    node *record =
        new_node(g, "struct Record { %s a; %s b; };\n", type_name(w, w->record->members[0].type),
                 type_name(w, w->record->members[1].type));
    add_child(g, stage, optional(record));
    add_child(g, stage, new_node(g, "vec4 sum;\n"));
    add_child(g, stage, optional(new_node(g, "uniform int zero;\n")));
    add_globals(w, stage);
    return stage;
}

/* Three variables of one type, and `crowd` vectors to use up the registers, stay live throughout.
 */
static void end_stage(writer *w, node *stage, node *start, unsigned size, unsigned crowd)
{
    generator *g = &w->g;
    for (unsigned left = roll(&g->dice, MIN(size / 3 + 1, 4)); left > 0; left--)
        add_child(g, stage, random_function(w));

    uint32_t outer_count = g->variables.count;
    node *body = new_list(w);
    const ir_type *common = random_value_type(w);
    for (unsigned i = 0; i < 3 + crowd; i++) {
        const ir_type *type = i < 3 ? common : ir_vector_type(IR_FLOAT, 3 + roll(&g->dice, 2));
        add_child(g, body, optional(random_declaration(w, type)));
    }
    w->statements_left = size;
    add_child(g, body, random_block(w, size));
    observe_variables(w, body, outer_count);

    node *entry = new_node(g, "\nvoid main()\n{\n@@%s}\n", w->finish);
    add_child(g, stage, add_child(g, add_child(g, entry, start), body));
}

static void add_varying(writer *w, node *stage, node *start)
{
    generator *g = &w->g;
    const ir_type *type = ir_vector_type(IR_FLOAT, 1 + roll(&g->dice, 4));
    if (one_in(&g->dice, 6))
        type = one_in(&g->dice, 2) ? ir_array_type(g->memory, type, 2)
                                   : ir_matrix_type(IR_FLOAT, 2, 2);
    const char *name = new_name(w, 'v');
    node *declaration =
        new_node(g, "%s %s %s;\n", g->is_modern ? "out" : "varying", type_name(w, type), name);
    add_child(g, stage, optional(declaration));

    node *store = new_node(g, "%s = @;\n", name);
    store->owner = declaration;
    add_child(g, start, add_child(g, store, random_value(g, type, SMALL_RANGE)));
    VEC_PUSH(g->memory, &w->varyings, (variable){name, type, SMALL_RANGE, true, 0});
    VEC_PUSH(g->memory, &w->varying_declarations, declaration);
}

static node *random_vertex_stage(writer *w, bool is_large)
{
    generator *g = &w->g;
    node *stage = begin_stage(w, false);
    const char *in = g->is_modern ? "in" : "attribute";
    add_child(g, stage,
              new_node(g, "%s vec2 place;\n%s vec4 noise;\n%s vec4 vertex_sum;\n", in, in,
                       g->is_modern ? "out" : "varying"));
    declare(w, "place", ir_vector_type(IR_FLOAT, 2), (range){1, 2}, false);
    declare(w, "noise", ir_vector_type(IR_FLOAT, 4), SMALL_RANGE, false);

    node *start = new_list(w);
    add_child(g, start, new_node(g, "gl_Position = vec4(place, 0.0, 1.0);\nsum = vec4(0.0);\n"));
    add_child(g, start, optional(new_node(g, "sum = fract(noise * 0.0625);\n")));
    for (unsigned left = roll(&g->dice, 4); left > 0; left--)
        add_varying(w, stage, start);
    for (uint32_t i = 0; i < w->varyings.count; i++)
        VEC_PUSH(g->memory, &g->variables, w->varyings.items[i]);

    w->finish = "vertex_sum = sum;\n";
    unsigned size = 1 + roll(&g->dice, is_large ? (g->is_modern ? 32 : 20) : 2);
    end_stage(w, stage, start, size, is_large && one_in(&g->dice, 3) ? roll(&g->dice, 8) : 0);
    return stage;
}

/* Each pixel has its own part of a storage buffer, which it knows by two names. */
static void add_buffer(writer *w, node *stage, node *start)
{
    generator *g = &w->g;
    static const char *const layouts[] = {"std140", "std430", "std430, row_major"};
    const char *layout = layouts[roll(&g->dice, COUNT_OF(layouts))];
    const ir_type *type = random_type(w);
    const char *name = type_name(w, type);
    node *declaration = new_node(g,
                                 "layout(binding = 0, %s) coherent buffer Slots { %s slots[]; };\n"
                                 "layout(binding = 0, %s) coherent buffer Twins { %s twins[]; };\n"
                                 "int pixel;\n",
                                 layout, name, layout, name);
    add_child(g, stage, optional(declaration));

    node *store =
        new_node(g, "pixel = int(gl_FragCoord.x) + %d * int(gl_FragCoord.y);\nslots[pixel] = @;\n",
                 WINDOW_WIDTH);
    store->owner = declaration;
    add_child(g, start, add_child(g, store, random_value(g, type, SMALL_RANGE)));
    declare(w, "slots[pixel]", type, SMALL_RANGE, true);
    declare(w, "twins[pixel]", type, SMALL_RANGE, true);

    node *command = new_node(g, "ssbo 0 4096\n");
    command->owner = declaration;
    add_child(g, w->commands, command);
}

static node *random_fragment_stage(writer *w, bool is_large)
{
    generator *g = &w->g;
    node *stage = begin_stage(w, true);
    const char *in = g->is_modern ? "in" : "varying";
    add_child(g, stage, optional(new_node(g, "uniform sampler2D picture;\n")));
    add_child(g, stage,
              new_node(g, "%s vec4 vertex_sum;\n%s", in, g->is_modern ? "out vec4 color;\n" : ""));
    declare(w, "gl_FragCoord.xy", ir_vector_type(IR_FLOAT, 2), (range){WINDOW_WIDTH, 1}, false);
    declare(w, "vertex_sum", ir_vector_type(IR_FLOAT, 4), (range){1, SUM_BITS}, false);

    node *start = add_child(g, new_list(w), new_node(g, "sum = vertex_sum;\n"));
    for (uint32_t i = 0; i < w->varyings.count; i++) {
        variable varying = w->varyings.items[i];
        node *declaration =
            new_node(g, "%s %s %s;\n", in, type_name(w, varying.type), varying.name);
        declaration->owner = w->varying_declarations.items[i];
        add_child(g, stage, declaration);
        declare(w, varying.name, varying.type, varying.range, false);
        if (!one_in(&g->dice, 4))
            add_child(g, start, observe(w, random_part(g, &varying)));
    }

    if (g->is_modern && one_in(&g->dice, 2))
        add_buffer(w, stage, start);

    w->finish = g->is_modern ? "color = sum;\n" : "gl_FragColor = sum;\n";
    unsigned size = 1 + roll(&g->dice, is_large ? 16U << roll(&g->dice, 3) : 2);
    end_stage(w, stage, start, size, is_large && one_in(&g->dice, 3) ? roll(&g->dice, 14) : 0);
    return stage;
}

static node *random_vertex_data(writer *w)
{
    buffer rows = {.memory = w->g.memory};
    for (int y = 0; y < WINDOW_HEIGHT; y++) {
        for (int x = 0; x < WINDOW_WIDTH; x++) {
            buffer_printf(&rows, "%5.2f %5.2f ", (2.0 * x + 1) / WINDOW_WIDTH - 1,
                          (2.0 * y + 1) / WINDOW_HEIGHT - 1);
            for (unsigned lane = 0; lane < 4; lane++)
                buffer_printf(&rows, " %s", random_number(&w->g, IR_FLOAT, SMALL_RANGE));
            buffer_putc(&rows, '\n');
        }
    }
    return new_node(&w->g, "\n[vertex data]\nplace/float/2 noise/float/4\n%s",
                    buffer_string(&rows));
}

node *generate_script(arena *memory, uint64_t seed, bool is_modern)
{
    writer w = {.g = {.memory = memory, .dice = seed_dice(seed), .is_modern = is_modern}};
    generator *g = &w.g;
    ir_member members[2] = {{.name = "a", .type = random_value_type(&w)}, {.name = "b"}};
    members[1].type = ir_array_type(memory, random_value_type(&w), 2);
    w.record = ir_struct_type(memory, "Record", members, COUNT_OF(members));
    w.commands = new_list(&w);

    node *script = new_node(g,
                            "[require]\nGLSL >= %s\nSIZE %d %d\n@@@\n[test]\n"
                            "clear color 0.3 0.3 0.3 0.3\nclear\ntexture rgbw 0 (8, 8)\n"
                            "@draw arrays GL_POINTS 0 %d\n",
                            is_modern ? "4.30" : "1.20", WINDOW_WIDTH, WINDOW_HEIGHT,
                            WINDOW_WIDTH * WINDOW_HEIGHT);
    bool stresses_vertices = one_in(&g->dice, 2);
    add_child(g, script, random_vertex_stage(&w, stresses_vertices));
    add_child(g, script, random_fragment_stage(&w, !stresses_vertices));
    add_child(g, script, random_vertex_data(&w));
    return add_child(g, script, w.commands);
}
