/* Variables and their parts: elements, members, swizzles and lengths. */
#include "base/guess.h"
#include "front/glsl/parse/parser.h"

static glsl_expr *new_member(glsl_parser *p, glsl_expr *whole, uint32_t index, source_loc loc)
{
    const ir_member *member = &whole->type->members[index];
    if (member->type == &glsl_error_type)
        return glsl_error_expr(p, loc);

    glsl_expr *expr = glsl_new_expr(p, EXPR_MEMBER, member->type, loc, &whole, 1);
    expr->member = index;
    expr->precision = member->qualifiers.precision;
    if (member->qualifiers.flags & IR_WRITEONLY && whole->type->is_block)
        VEC_PUSH(p->memory, &p->writeonly_uses, expr);
    return expr;
}

glsl_expr *glsl_use_symbol(glsl_parser *p, const glsl_symbol *symbol, source_loc loc)
{
    if (symbol->kind == SYMBOL_SUBROUTINE_TYPE)
        return glsl_error(p, loc, "'%s' is a subroutine type", spelling(p, symbol->name));

    glsl_variable *variable = symbol->variable;
    if (symbol->kind == SYMBOL_MEMBER)
        return new_member(p, glsl_use_variable(p, variable, loc), symbol->member, loc);
    if (!variable->is_builtin)
        return glsl_use_variable(p, variable, loc);

    if (variable->qualifiers.builtin == IR_BUILTIN_WORKGROUP_SIZE)
        return glsl_workgroup_size(p, loc);
    if (variable->is_per_vertex && !variable->is_redeclared && p->unit->per_vertex_loc != NO_LOC) {
        glsl_expr *error = glsl_error(p, loc, "'%s' is not a member of gl_PerVertex as redeclared",
                                      variable->name);
        glsl_note(p, p->unit->per_vertex_loc, "the redeclaration is here");
        return error;
    }
    return glsl_use_variable(p, variable, loc);
}

/* The last member of a buffer takes its length from the buffer that is bound. Linking settles or
 * refuses any other without a size. */
static bool has_run_time_length(const glsl_expr *array)
{
    if (array->kind != EXPR_MEMBER)
        return false;
    const glsl_variable *root = glsl_root_variable(array);
    return !root || root->mode == IR_MODE_BUFFER;
}

static bool is_open_end(const glsl_expr *array)
{
    return has_run_time_length(array) && array->member + 1 == array->operands[0]->type->length;
}

uint32_t glsl_member_max_length(const ir_member *member)
{
    ir_builtin builtin = member->qualifiers.builtin;
    if (builtin == IR_BUILTIN_NONE)
        return 0;
    return (uint32_t)glsl_limit_value(builtin == IR_BUILTIN_TEX_COORD ? GLSL_MaxTextureCoords
                                                                      : GLSL_MaxClipDistances);
}

/* An array without a size grows to hold its largest index. */
static bool extend_array(glsl_parser *p, const glsl_expr *array, int64_t index, source_loc loc)
{
    glsl_variable *root = glsl_root_variable(array);
    if (!root || is_open_end(array) ||
        (array->kind != EXPR_VARIABLE && (array->kind != EXPR_MEMBER || !root->member_extents)))
        return true;

    uint32_t most = array->kind == EXPR_VARIABLE
                        ? root->max_length
                        : glsl_member_max_length(&array->operands[0]->type->members[array->member]);
    if (most == 0)
        most = p->ctx->limits.type_scalars / MAX(array->type->element->scalars, 1U);
    if (index >= most) {
        glsl_error(p, loc, "index %lld is out of range: this array can have at most %u elements",
                   (long long)index, most);
        return false;
    }
    uint32_t *extent =
        array->kind == EXPR_VARIABLE ? &root->extent : &root->member_extents[array->member];
    *extent = MAX(*extent, (uint32_t)index + 1);
    return true;
}

static bool check_constant_index(glsl_parser *p, const glsl_expr *whole, const glsl_expr *index)
{
    int64_t value = 0;
    glsl_constant_integer(p, index, "an index", &value);
    if (value >= 0 && glsl_is_unsized(whole->type))
        return extend_array(p, whole, value, index->loc);
    if (value >= 0 && (value < whole->type->length || whole->type->formula))
        return true;
    glsl_error(p, index->loc, "index %lld is out of range for '%s'", (long long)value,
               type_name(p, whole->type));
    return false;
}

static bool may_index_unsized(glsl_parser *p, const glsl_expr *array)
{
    if (array->kind != EXPR_VARIABLE)
        return has_run_time_length(array);

    glsl_variable *variable = array->variable;
    bool is_descriptor = variable->type->holds_opaque || variable->mode == IR_MODE_BUFFER ||
                         variable->mode == IR_MODE_UNIFORM_BLOCK;
    if (is_descriptor && has_feature(p, FEATURE_NONUNIFORM))
        variable->has_open_length = true;

    /* Another shader of the stage may give the size of a patch. */
    return variable->has_open_length ||
           (p->dialect->stage == IR_STAGE_TESS_CONTROL &&
            glsl_is_arrayed(IR_STAGE_TESS_CONTROL, variable->mode, variable->qualifiers.flags));
}

static void check_variable_index(glsl_parser *p, const glsl_expr *whole, source_loc loc)
{
    if (glsl_is_unsized(whole->type) && !may_index_unsized(p, whole)) {
        glsl_error(p, loc,
                   "an array without a size can only have constant indices; declare it "
                   "with a size first");
        return;
    }

    const ir_type *element = ir_type_without_arrays(whole->type);
    const glsl_variable *root = glsl_root_variable(whole);
    ir_mode mode = root ? root->mode : IR_MODE_LOCAL;
    bool is_es = p->dialect->is_es;
    if (element->base == IR_SAMPLER && glsl_is_at_least(p->dialect, 130, 300))
        glsl_needs(p, FEATURE_DYNAMIC_OPAQUE_INDEX, loc, "indexing samplers with a variable");
    else if (element->is_block && mode == IR_MODE_UNIFORM_BLOCK)
        glsl_needs(p, FEATURE_DYNAMIC_OPAQUE_INDEX, loc, "indexing blocks with a variable");
    else if (is_es && (element->base == IR_IMAGE || (element->is_block && mode == IR_MODE_BUFFER)))
        glsl_needs(p, FEATURE_DESKTOP, loc, "indexing images or buffers with a variable");
}

glsl_expr *glsl_index(glsl_parser *p, glsl_expr *whole, glsl_expr *index, source_loc loc)
{
    if (is_error(whole) || is_error(index))
        return glsl_error_expr(p, loc);

    const ir_type *type = whole->type;
    if (type->base == IR_POINTER)
        return glsl_binary(p, TOKEN_PLUS, whole, index, loc);
    if (type->base != IR_ARRAY && (!ir_type_is_numeric(type) || type->length == 0)) {
        return glsl_error(p, loc, "'%s' cannot be indexed: it is no array, matrix or vector",
                          type_name(p, type));
    }
    if (!is_integer_scalar(index->type)) {
        return glsl_error(p, index->loc, "an index must be an integer, not '%s'%s",
                          type_name(p, index->type),
                          index->type == ir_scalar_type(IR_FLOAT) ? "; write int(...)" : "");
    }
    if (glsl_is_constant(index)) {
        if (!check_constant_index(p, whole, index))
            return glsl_error_expr(p, loc);
    } else if (type->base == IR_ARRAY && (index->traits & TRAIT_VARIES || type->length == 0)) {
        check_variable_index(p, whole, index->loc);
    }

    glsl_expr *expr =
        glsl_new_expr(p, EXPR_INDEX, type->element, loc, (glsl_expr *[]){whole, index}, 2);
    expr->precision = whole->precision;
    if (!glsl_is_constant(index))
        expr->weight = GLSL_MAX_WEIGHT;
    return expr;
}

__attribute__((noinline)) static glsl_expr *select_member(glsl_parser *p, glsl_expr *whole,
                                                          uint32_t name, source_loc loc)
{
    const ir_type *type = whole->type;
    const char *wanted = spelling(p, name);
    uint32_t hint = meaning_of(p, name)->member_hint;
    if (hint < type->length && type->members[hint].name == wanted)
        return new_member(p, whole, hint, loc);

    for (uint32_t i = 0; i < type->length; i++) {
        if (strcmp(type->members[i].name, wanted) == 0)
            return new_member(p, whole, i, loc);
    }

    word_guess guess = {.wrong = wanted};
    for (uint32_t i = 0; i < type->length; i++)
        guess_consider(&guess, type->members[i].name);
    return glsl_error(p, loc, "'%s' has no member '%s'%s", type->name, wanted,
                      guess_text(p->memory, &guess));
}

/* After an error it has no lanes. */
__attribute__((noinline)) static glsl_swizzle read_swizzle(glsl_parser *p, const ir_type *type,
                                                           const char *letters, source_loc loc)
{
    /* Each letter's set, times four, plus its lane; 0 for any other. */
    static const uint8_t codes['z' + 1] = {
        ['x'] = 4,  ['y'] = 5,  ['z'] = 6,  ['w'] = 7,  ['r'] = 8,  ['g'] = 9,
        ['b'] = 10, ['a'] = 11, ['s'] = 12, ['t'] = 13, ['p'] = 14, ['q'] = 15,
    };
    glsl_swizzle swizzle = {0};
    for (const char *letter = letters; *letter; letter++) {
        unsigned code = codes[MIN((uint8_t)*letter, (uint8_t)'z')];
        uint8_t lane = code % 4;
        if (code == 0) {
            glsl_error(p, loc, "'%s' has no member '%s'", type->name, letters);
        } else if (swizzle.lanes == IR_MAX_LANES) {
            glsl_error(p, loc, "the swizzle '%s' has more than four components", letters);
        } else if (code / 4 != codes[(uint8_t)letters[0]] / 4U) {
            glsl_error(p, loc, "the swizzle '%s' mixes xyzw, rgba and stpq", letters);
        } else if (lane >= type->lanes) {
            glsl_error(p, loc, "'%s' has no component '%c'", type->name, *letter);
        } else {
            swizzle.choice |= (uint8_t)(lane << 2 * swizzle.lanes++);
            swizzle.highest_lane = MAX(swizzle.highest_lane, lane);
            continue;
        }
        return (glsl_swizzle){0};
    }
    return swizzle;
}

static glsl_expr *select_lanes(glsl_parser *p, glsl_expr *whole, uint32_t name, source_loc loc)
{
    const ir_type *type = whole->type;
    glsl_swizzle *swizzle = &meaning_of(p, name)->swizzle;
    if (swizzle->lanes == 0 || swizzle->highest_lane >= type->lanes)
        *swizzle = read_swizzle(p, type, spelling(p, name), loc);
    if (swizzle->lanes == 0)
        return glsl_error_expr(p, loc);
    if (type->lanes == 1)
        glsl_needs(p, FEATURE_SCALAR_SWIZZLE, loc, NULL);

    glsl_expr *expr =
        glsl_new_expr(p, EXPR_SWIZZLE, ir_vector_type(type->base, swizzle->lanes), loc, &whole, 1);
    expr->swizzle = swizzle->choice;
    return expr;
}

glsl_expr *glsl_field(glsl_parser *p, glsl_expr *whole, uint32_t name, source_loc loc)
{
    if (is_error(whole))
        return whole;

    if (whole->type->base == IR_POINTER) {
        whole = glsl_new_expr(p, EXPR_POINTEE, whole->type->element, loc, &whole, 1);
        whole->traits |= TRAIT_VARIES;
        whole->weight = GLSL_MAX_WEIGHT;
    }
    const ir_type *type = whole->type;
    if (type->base == IR_STRUCT)
        return select_member(p, whole, name, loc);
    if (ir_type_is_value(type))
        return select_lanes(p, whole, name, loc);
    return glsl_error(p, loc, "'%s' has no member '%s'%s", type_name(p, type), spelling(p, name),
                      type->element ? "; index it first" : "");
}

glsl_expr *glsl_length(glsl_parser *p, glsl_expr *whole, source_loc loc)
{
    if (is_error(whole))
        return whole;

    const ir_type *type = whole->type;
    if (type->base == IR_ARRAY)
        glsl_needs(p, FEATURE_FIRST_CLASS_ARRAYS, loc, "length()");
    else if (ir_type_is_numeric(type) && type->length > 0)
        glsl_needs(p, FEATURE_VECTOR_LENGTH, loc, NULL);
    else
        return glsl_error(p, loc, "'%s' has no length()", type_name(p, type));

    glsl_note_unread(whole);
    if (type->length > 0) {
        glsl_expr *length = type->formula ? glsl_specialized_length(p, type, loc)
                                          : glsl_literal(p, IR_INT, type->length, loc);
        return whole->traits & TRAIT_EFFECTS ? glsl_binary(p, TOKEN_COMMA, whole, length, loc)
                                             : length;
    }

    /* Since storage buffers came, a length may also be settled by linking. */
    if (!has_feature(p, FEATURE_STORAGE_BUFFERS))
        return glsl_error(p, loc, "length() needs an array whose size has been declared");
    glsl_expr *expr = glsl_new_expr(p, EXPR_LENGTH, ir_scalar_type(IR_INT), loc, &whole, 1);
    expr->traits |= TRAIT_VARIES;
    expr->precision = IR_PRECISION_NONE;
    return expr;
}
