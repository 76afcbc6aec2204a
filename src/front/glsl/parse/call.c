/* Calls, and the choice among overloads (GLSL 4.60, section 6.1). */
#include "front/glsl/parse/parser.h"

enum {
    MAX_LISTED_CANDIDATES = 8,
    FEWEST_SCOPE_ARGUMENTS = 3, /* see glsl_take_semantics() */
};

/* A built-in function is mostly called as it was the last time. */
typedef struct glsl_builtin_memo {
    const glsl_builtin_function *function;
    const glsl_overload *last; /* may be null */
    uint32_t revision;         /* of the dialect that had it */
} glsl_builtin_memo;

typedef struct call_site {
    const char *name;
    source_loc loc;
    glsl_expr **arguments;
    uint32_t count;
    glsl_function *overloads;
    glsl_builtin_memo *builtin; /* null if there is none */
} call_site;

/* One of the two is set. */
typedef struct candidate {
    glsl_function *function;
    const glsl_overload *overload;
} candidate;

typedef VEC(candidate) candidate_list;

typedef enum match {
    MATCH_EXACT,
    MATCH_PROMOTION, /* to a wider type of the same kind */
    MATCH_TO_FLOAT,
    MATCH_TO_DOUBLE,
    MATCH_OTHER, /* no better and no worse than the two before it */
    MATCH_NONE,
} match;

static uint32_t parameter_count(candidate c)
{
    return c.function ? c.function->parameter_count : c.overload->parameter_count;
}

static const ir_type *parameter_type(candidate c, uint32_t i)
{
    return c.function ? c.function->parameters[i]->type : c.overload->parameters[i];
}

static unsigned parameter_copies(candidate c, uint32_t i)
{
    if (c.function)
        return c.function->parameters[i]->copies;
    if (c.overload->passing[i] == GLSL_PASS_OUT)
        return GLSL_COPY_OUT;
    return c.overload->passing[i] < GLSL_PASS_OUT ? GLSL_COPY_IN : GLSL_COPY_IN | GLSL_COPY_OUT;
}

static match match_argument(const glsl_parser *p, const call_site *call, candidate c, uint32_t i)
{
    const ir_type *argument = call->arguments[i]->type;
    const ir_type *parameter = parameter_type(c, i);
    if (argument == parameter || ir_type_equal(argument, parameter))
        return MATCH_EXACT;

    unsigned copies = parameter_copies(c, i);
    const ir_type *from = copies == GLSL_COPY_OUT ? parameter : argument;
    const ir_type *to = copies == GLSL_COPY_OUT ? argument : parameter;
    if (copies == (GLSL_COPY_IN | GLSL_COPY_OUT) || !glsl_can_convert(p, from, to))
        return MATCH_NONE;
    if ((from->base == IR_FLOAT && to->base == IR_DOUBLE) ||
        (from->base == IR_HALF && to->base == IR_FLOAT) ||
        (from->base < IR_INT && to->base == (glsl_is_unsigned(from->base) ? IR_UINT : IR_INT)))
        return MATCH_PROMOTION;
    if (to->base == IR_FLOAT)
        return MATCH_TO_FLOAT;
    return to->base == IR_DOUBLE ? MATCH_TO_DOUBLE : MATCH_OTHER;
}

static match worst_match(const glsl_parser *p, const call_site *call, candidate c)
{
    if (parameter_count(c) != call->count)
        return MATCH_NONE;
    match worst = MATCH_EXACT;
    for (uint32_t i = 0; i < call->count && worst != MATCH_NONE; i++) {
        match found = match_argument(p, call, c, i);
        worst = MAX(worst, found);
    }
    return worst;
}

static bool is_better_match(match a, match b)
{
    return a < b && (b != MATCH_OTHER || a <= MATCH_PROMOTION);
}

/* Better for some argument, and worse for none. */
static bool is_better(const glsl_parser *p, const call_site *call, candidate a, candidate b)
{
    bool wins = false;
    for (uint32_t i = 0; i < call->count; i++) {
        match a_match = match_argument(p, call, a, i);
        match b_match = match_argument(p, call, b, i);
        if (is_better_match(b_match, a_match))
            return false;
        wins |= is_better_match(a_match, b_match);
    }
    return wins;
}

/* Returns false unless one is better than all the others. */
static bool choose_best(const glsl_parser *p, const call_site *call, const candidate_list *viable,
                        candidate *chosen)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < viable->count; i++) {
        if (is_better(p, call, viable->items[i], viable->items[best]))
            best = i;
    }
    *chosen = viable->items[best];
    for (uint32_t i = 0; i < viable->count; i++) {
        if (i != best && !is_better(p, call, *chosen, viable->items[i]))
            return false;
    }
    return viable->count == 1 || chosen->overload || has_feature(p, FEATURE_OVERLOAD_RANKING);
}

static const char *candidate_text(glsl_parser *p, const char *name, candidate c)
{
    if (c.function)
        return glsl_function_text(p, c.function);

    buffer out = {.memory = p->memory};
    buffer_printf(&out, "%s %s(", c.overload->result->name, name);
    for (uint32_t i = 0; i < c.overload->parameter_count; i++) {
        buffer_printf(&out, "%s%s%s", i > 0 ? ", " : "",
                      c.overload->passing[i] == GLSL_PASS_OUT ? "out " : "",
                      type_name(p, c.overload->parameters[i]));
    }
    buffer_putc(&out, ')');
    return buffer_string(&out);
}

static const char *call_text(glsl_parser *p, const call_site *call)
{
    buffer out = {.memory = p->memory};
    buffer_printf(&out, "%s(", call->name);
    for (uint32_t i = 0; i < call->count; i++)
        buffer_printf(&out, "%s%s", i > 0 ? ", " : "", type_name(p, call->arguments[i]->type));
    buffer_putc(&out, ')');
    return buffer_string(&out);
}

static void list_candidates(glsl_parser *p, const call_site *call, const candidate_list *list)
{
    for (uint32_t i = 0; i < MIN(list->count, (uint32_t)MAX_LISTED_CANDIDATES); i++) {
        candidate c = list->items[i];
        glsl_note(p, c.function ? c.function->loc : NO_LOC, "candidate: %s",
                  candidate_text(p, call->name, c));
    }
}

/* With null `types`, every overload of the built-in function. */
static candidate_list all_candidates(glsl_parser *p, const call_site *call,
                                     const ir_type *const *types)
{
    candidate_list list = {0};
    for (glsl_function *function = call->overloads; function; function = function->next_overload)
        VEC_PUSH(p->memory, &list, (candidate){.function = function});
    if (!call->builtin)
        return list;

    glsl_overload *overloads;
    uint32_t count = glsl_builtin_overloads(p->memory, p->dialect, call->builtin->function, types,
                                            call->count, &overloads);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(p->memory, &list, (candidate){.overload = &overloads[i]});
    return list;
}

/* How far a candidate is from fitting. A wrong sampler says more than a wrong number does. */
static uint32_t misfit(const glsl_parser *p, const call_site *call, candidate c)
{
    uint32_t shared = MIN(parameter_count(c), call->count);
    uint32_t score = 12 * (MAX(parameter_count(c), call->count) - shared);
    for (uint32_t i = 0; i < shared; i++) {
        const ir_type *argument = call->arguments[i]->type;
        const ir_type *parameter = parameter_type(c, i);
        match found = match_argument(p, call, c, i);
        if (found != MATCH_NONE)
            score += found != MATCH_EXACT;
        else if (argument->holds_opaque)
            score += 32;
        else
            score += argument->scalars == parameter->scalars ? 4 : 8;
    }
    return score;
}

static glsl_expr *report_no_match(glsl_parser *p, const call_site *call)
{
    candidate_list all = all_candidates(p, call, NULL);
    candidate_list nearest = {0};
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t score = misfit(p, call, all.items[i]);
        if (score < least) {
            least = score;
            nearest.count = 0;
        }
        if (score == least)
            VEC_PUSH(p->memory, &nearest, all.items[i]);
    }

    glsl_expr *error = glsl_error(p, call->loc, "no function matches %s", call_text(p, call));
    list_candidates(p, call, &nearest);
    if (nearest.count > 0 && parameter_count(nearest.items[0]) == call->count) {
        for (uint32_t i = 0; i < call->count; i++)
            glsl_explain_conversion(p, call->arguments[i], parameter_type(nearest.items[0], i));
    }
    if (!call->builtin && glsl_find_builtin_function(p->dialect, call->name))
        glsl_note(p, call->overloads->loc, "in %s, this hides the built-in functions of its name",
                  glsl_dialect_name(p->dialect));
    return error;
}

static bool check_argument(glsl_parser *p, glsl_expr *argument, const glsl_variable *parameter)
{
    if (argument->kind == EXPR_CONSTRUCT && argument->type->holds_opaque) {
        glsl_error(p, argument->loc, "a constructed sampler can only go to a built-in function");
        return false;
    }
    if (ir_type_without_arrays(argument->type)->base == IR_IMAGE) {
        uint32_t lost = glsl_access_flags(argument) & MEMORY_FLAGS & ~parameter->qualifiers.flags;
        if (glsl_is_at_least(p->dialect, 420, 310))
            lost &= ~(uint32_t)IR_RESTRICT;
        if (lost) {
            glsl_error(p, argument->loc, "the parameter lacks a memory qualifier of this image");
            return false;
        }
    }
    p->function->is_exact |= (parameter->qualifiers.flags & IR_PRECISE) != 0;
    bool is_read = parameter->copies & GLSL_COPY_IN;
    if (!(parameter->copies & GLSL_COPY_OUT) || glsl_check_writable(p, argument, is_read))
        return true;
    glsl_note(p, parameter->loc, "the parameter is '%s', so the call writes to its argument",
              is_read ? "inout" : "out");
    return false;
}

/* A call of a user's function. `extra` operands follow the arguments. */
static glsl_expr *call_function(glsl_parser *p, const call_site *call, glsl_function *function,
                                uint32_t extra)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        if (!check_argument(p, call->arguments[i], parameter))
            return glsl_error_expr(p, call->loc);
        if (parameter->copies == GLSL_COPY_IN)
            call->arguments[i] = glsl_try_convert(p, call->arguments[i], parameter->type);
    }
    if (function->result == &glsl_error_type)
        return glsl_error_expr(p, call->loc);

    VEC_PUSH(p->memory, &p->function->calls, (glsl_call){function, call->loc});
    glsl_expr *expr = glsl_new_expr(p, extra ? EXPR_SUBROUTINE : EXPR_CALL, function->result,
                                    call->loc, call->arguments, call->count + extra);
    expr->function = function;
    expr->precision = function->precision;
    expr->traits |= TRAIT_VARIES | TRAIT_EFFECTS;
    return expr;
}

/* Drivers have always had min(), max() and clamp() of integers, which came with GLSL 1.30. */
static bool is_early_integer_call(const glsl_parser *p, const call_site *call)
{
    if (p->dialect->is_es || p->dialect->version >= 130 || !call->builtin)
        return false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->arguments[i]->type->base != IR_INT)
            return false;
    }
    return strcmp(call->name, "min") == 0 || strcmp(call->name, "max") == 0 ||
           strcmp(call->name, "clamp") == 0;
}

static glsl_expr *call_early_integer(glsl_parser *p, const call_site *call,
                                     const ir_type *const *types)
{
    glsl_dialect later = *p->dialect;
    later.version = 130;
    glsl_overload *overload = arena_alloc(p->memory, sizeof *overload);
    if (!glsl_match_builtin(&later, call->builtin->function, types, call->count, overload))
        return report_no_match(p, call);
    warning_at(p->ctx, call->loc, "%s() of integers needs GLSL 1.30; some drivers refuse it here",
               call->name);
    return glsl_builtin_call(p, call->name, overload, call->arguments, call->loc);
}

static glsl_expr *call_with_conversions(glsl_parser *p, const call_site *call,
                                        const ir_type *const *types)
{
    candidate_list viable = all_candidates(p, call, types);
    uint32_t count = viable.count;
    viable.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (worst_match(p, call, viable.items[i]) != MATCH_NONE)
            viable.items[viable.count++] = viable.items[i];
    }
    bool is_early = types && is_early_integer_call(p, call);
    if (viable.count == 0)
        return is_early ? call_early_integer(p, call, types) : report_no_match(p, call);

    candidate chosen;
    if (!choose_best(p, call, &viable, &chosen)) {
        glsl_expr *error = glsl_error(p, call->loc, "the call %s is ambiguous", call_text(p, call));
        list_candidates(p, call, &viable);
        return error;
    }
    if (chosen.function)
        return call_function(p, call, chosen.function, 0);

    for (uint32_t i = 0; i < call->count; i++) {
        if (parameter_copies(chosen, i) == GLSL_COPY_IN)
            call->arguments[i] = glsl_try_convert(p, call->arguments[i], parameter_type(chosen, i));
    }
    glsl_expr *expr = glsl_builtin_call(p, call->name, chosen.overload, call->arguments, call->loc);
    expr->is_whole_number = is_early;
    return expr;
}

static bool has_wrong_parameter(const glsl_function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i]->type == &glsl_error_type)
            return true;
    }
    return false;
}

static const glsl_overload *match_builtin(glsl_parser *p, glsl_builtin_memo *builtin,
                                          const ir_type *const *types, uint32_t count)
{
    if (builtin->last && builtin->revision == p->dialect->revision &&
        glsl_takes_exactly(builtin->last, types, count))
        return builtin->last;

    glsl_overload *overload = arena_alloc(p->memory, sizeof *overload);
    if (!glsl_match_builtin(p->dialect, builtin->function, types, count, overload))
        return NULL;
    builtin->last = overload;
    builtin->revision = p->dialect->revision;
    return overload;
}

/* For a call that none of the user's functions takes exactly. */
static glsl_expr *resolve_call(glsl_parser *p, const call_site *call)
{
    if (!call->builtin || call->count > GLSL_MAX_BUILTIN_PARAMETERS)
        return call_with_conversions(p, call, NULL);

    const ir_type *types[GLSL_MAX_BUILTIN_PARAMETERS];
    for (uint32_t i = 0; i < call->count; i++)
        types[i] = call->arguments[i]->type;
    const glsl_overload *overload = match_builtin(p, call->builtin, types, call->count);
    if (overload)
        return glsl_builtin_call(p, call->name, overload, call->arguments, call->loc);
    return call_with_conversions(p, call, types);
}

static glsl_expr *resolve_scoped_call(glsl_parser *p, call_site *call)
{
    uint32_t scope = 0;
    uint32_t semantics = 0;
    call->count =
        glsl_take_semantics(p, call->name, call->arguments, call->count, &scope, &semantics);
    glsl_expr *expr = resolve_call(p, call);
    if (expr->kind == EXPR_BUILTIN && semantics != 0) {
        glsl_overload *ordered = arena_copy(p->memory, expr->overload, sizeof *ordered);
        ordered->scope = (uint8_t)scope;
        ordered->semantics = (uint16_t)semantics;
        expr->overload = ordered;
    }
    return expr;
}

static glsl_builtin_memo *find_builtin(glsl_parser *p, uint32_t name)
{
    glsl_meaning *meaning = meaning_of(p, name);
    if (meaning->builtin)
        return meaning->builtin;
    const glsl_builtin_function *function =
        glsl_find_builtin_function(p->dialect, spelling(p, name));
    if (function) {
        meaning->builtin = ARENA_NEW(p->memory, glsl_builtin_memo);
        meaning->builtin->function = function;
    }
    return meaning->builtin;
}

static glsl_expr *resolve_among_own(glsl_parser *p, call_site *call, uint32_t name)
{
    for (glsl_function *function = call->overloads; function; function = function->next_overload) {
        if (worst_match(p, call, (candidate){.function = function}) == MATCH_EXACT)
            return call_function(p, call, function, 0);
        if (has_wrong_parameter(function))
            return glsl_error_expr(p, call->loc);
    }
    if (has_feature(p, FEATURE_OVERLOADED_BUILTINS))
        call->builtin = find_builtin(p, name);
    return resolve_call(p, call);
}

glsl_expr *glsl_parse_call(glsl_parser *p, uint32_t name, source_loc loc)
{
    const glsl_meaning *meaning = meaning_of(p, name);
    const glsl_symbol *symbol = meaning->symbol;
    call_site call = {.name = spelling(p, name), .loc = loc, .overloads = meaning->overloads};
    if (!call.overloads)
        call.builtin = find_builtin(p, name);

    bool is_known = call.overloads || call.builtin;
    bool is_hidden = symbol && (!is_known || has_feature(p, FEATURE_ONE_NAMESPACE));
    if (is_hidden && !stands_for_unknown(symbol)) {
        glsl_error(p, loc, "'%s' is not a function here", call.name);
        glsl_note(p, symbol->loc, "it is declared here");
    } else if (!symbol && !is_known) {
        glsl_report_unknown(p, "function", name, loc);
    }

    call.count = glsl_parse_arguments(p);
    call.arguments = glsl_pop_operands(p, call.count);
    if (is_hidden || !is_known || !call.arguments)
        return glsl_error_expr(p, loc);
    if (call.overloads)
        return resolve_among_own(p, &call, name);
    return call.count > FEWEST_SCOPE_ARGUMENTS && has_feature(p, FEATURE_MEMORY_SCOPES)
               ? resolve_scoped_call(p, &call)
               : resolve_call(p, &call);
}

glsl_expr *glsl_parse_subroutine_call(glsl_parser *p, glsl_expr *chooser)
{
    call_site call = {.loc = chooser->loc, .count = glsl_parse_arguments(p)};
    call.arguments = glsl_pop_operands(p, call.count);
    if (!call.arguments || is_error(chooser))
        return glsl_error_expr(p, call.loc);

    const glsl_variable *uniform = glsl_root_variable(chooser);
    call.name = uniform->name;
    call.overloads = uniform->subroutine;
    if (chooser->type->base == IR_ARRAY)
        return glsl_error(p, call.loc, "'%s' is an array; index it first", call.name);
    if (worst_match(p, &call, (candidate){.function = call.overloads}) == MATCH_NONE)
        return report_no_match(p, &call);
    call.arguments[call.count] = chooser;
    return call_function(p, &call, call.overloads, 1);
}
