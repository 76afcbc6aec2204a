/* Interface blocks (GLSL 4.60, section 4.3.9). A block is one variable; without an instance name,
 * each member is also a symbol. What a block's qualifiers say of its members is copied to them. */
#include "front/glsl/parse/parser.h"
#include "ir/layout.h"

typedef struct block {
    glsl_declarator instance; /* its type is set last */
    bool is_named;
    uint32_t name;
    source_loc loc;
    ir_mode mode;
    glsl_member_list declared;
    ir_qualifiers qualifiers;
} block;

static bool is_interface(const block *b)
{
    return b->mode == IR_MODE_INPUT || b->mode == IR_MODE_OUTPUT;
}

static ir_mode block_mode(glsl_parser *p, const glsl_qualifiers *qualifiers, source_loc loc)
{
    uint32_t words = qualifiers->words;
    if (p->scope_depth > 0)
        glsl_error(p, loc, "a block cannot be declared within a function");
    if (words & WORD(BUFFER))
        return IR_MODE_BUFFER;
    if (words & WORD(UNIFORM)) {
        glsl_needs(p, FEATURE_UNIFORM_BLOCKS, loc, NULL);
        return find_layout(qualifiers, LAYOUT_PUSH_CONSTANT) ? IR_MODE_PUSH_CONSTANT
                                                             : IR_MODE_UNIFORM_BLOCK;
    }
    if (!(words & (WORD(IN) | WORD(OUT)))) {
        glsl_error(p, loc, "a block must be 'in', 'out', 'uniform' or 'buffer'");
        return IR_MODE_UNIFORM_BLOCK;
    }

    glsl_needs(p, FEATURE_IO_BLOCKS, loc, NULL);
    ir_mode mode = glsl_global_mode(p, qualifiers);
    if (p->dialect->stage == (mode == IR_MODE_INPUT ? IR_STAGE_VERTEX : IR_STAGE_FRAGMENT))
        glsl_error(p, loc, "%s cannot be a block", glsl_mode_subject(p, mode));
    return mode;
}

static uint32_t memory_block_words(const block *b)
{
    return WORD(LAYOUT) | (b->mode == IR_MODE_BUFFER ? WORD(BUFFER) | MEMORY_WORDS : WORD(UNIFORM));
}

static void qualify_memory_block(glsl_parser *p, block *b)
{
    const glsl_qualifiers *qualifiers = b->instance.qualifiers;
    const char *subject = glsl_mode_subject(p, b->mode);
    bool is_buffer = b->mode == IR_MODE_BUFFER;
    uint64_t layouts = LAYOUT(PACKING) | LAYOUT(MATRIX_ORDER) | LAYOUT(ALIGN);
    layouts |=
        b->mode == IR_MODE_PUSH_CONSTANT ? LAYOUT(PUSH_CONSTANT) : LAYOUT(BINDING) | LAYOUT(SET);
    layouts |= is_buffer ? LAYOUT(REFERENCE) | LAYOUT(REFERENCE_ALIGN) : 0;
    glsl_allow_words(p, qualifiers, memory_block_words(b), subject);
    glsl_allow_layouts(p, qualifiers, layouts, subject);

    uint32_t flags = is_buffer ? p->defaults.buffer_flags : p->defaults.uniform_flags;
    if (b->mode == IR_MODE_PUSH_CONSTANT)
        flags = (flags & IR_ROW_MAJOR) | IR_STD430;
    else if (!(flags & PACKING_FLAGS) && p->dialect->is_vulkan)
        flags |= is_buffer ? IR_STD430 : IR_STD140;
    else if (!(flags & PACKING_FLAGS))
        flags |= IR_SHARED_LAYOUT;
    b->qualifiers.flags |= glsl_apply_packing(p, qualifiers, b->mode, flags);
}

uint32_t glsl_apply_packing(glsl_parser *p, const glsl_qualifiers *qualifiers, ir_mode mode,
                            uint32_t flags)
{
    const glsl_layout *packing = find_layout(qualifiers, LAYOUT_PACKING);
    if (packing && packing->value == IR_STD430 && mode == IR_MODE_UNIFORM_BLOCK &&
        !has_feature(p, FEATURE_SCALAR_LAYOUT))
        glsl_error(p, packing->loc, "'std430' is for buffers; a uniform block can be 'std140'");
    if (packing && packing->value & (IR_SHARED_LAYOUT | IR_PACKED_LAYOUT) && p->dialect->is_vulkan)
        glsl_error(p, packing->loc, "Vulkan has no layout '%s'; use 'std140'", packing->word);
    return layout_or(qualifiers, LAYOUT_PACKING, flags & PACKING_FLAGS) |
           layout_or(qualifiers, LAYOUT_MATRIX_ORDER, flags & IR_ROW_MAJOR);
}

static void check_stated_place(glsl_parser *p, const block *b, const glsl_layout *layout)
{
    glsl_needs(p, FEATURE_BLOCK_OFFSETS, layout->loc, "an offset or alignment in a block");
    if (b->qualifiers.flags & (IR_SHARED_LAYOUT | IR_PACKED_LAYOUT))
        glsl_error(p, layout->loc, "'%s' needs a block that is 'std140' or 'std430'", layout->word);
}

static void qualify_memory_member(glsl_parser *p, const block *b, const glsl_qualifiers *qualifiers,
                                  ir_qualifiers *result)
{
    const char *subject = "a member of this block";
    glsl_allow_words(p, qualifiers, memory_block_words(b) | PRECISION_WORDS | WORD(PRECISE),
                     subject);
    glsl_allow_layouts(p, qualifiers, LAYOUT(MATRIX_ORDER) | LAYOUT(OFFSET) | LAYOUT(ALIGN),
                       subject);
    result->flags |= b->qualifiers.flags & MEMORY_FLAGS;
    result->flags |= layout_or(qualifiers, LAYOUT_MATRIX_ORDER, b->qualifiers.flags & IR_ROW_MAJOR);

    const glsl_layout *offset = find_layout(qualifiers, LAYOUT_OFFSET);
    const glsl_layout *align = find_layout(qualifiers, LAYOUT_ALIGN);
    if (!align)
        align = find_layout(b->instance.qualifiers, LAYOUT_ALIGN);
    if (offset || align)
        check_stated_place(p, b, offset ? offset : align);
    if (align && count_bits(align->value) != 1)
        glsl_error(p, align->loc, "'align' must be a power of two");
    else if (align)
        ir_set_layout(result, IR_LAYOUT_ALIGN, align->value);
}

/* A stream or a feedback buffer holds for a whole block; a member can only repeat it. */
static void inherit_layout(glsl_parser *p, const block *b, const glsl_qualifiers *qualifiers,
                           glsl_layout_id id, uint32_t fallback)
{
    const glsl_layout *own = find_layout(qualifiers, id);
    uint32_t value = layout_or(b->instance.qualifiers, id, fallback);
    if (own && own->value != value)
        glsl_error(p, own->loc, "this member's '%s' is %u, but its block's is %u", own->word,
                   own->value, value);
}

static void qualify_interface_member(glsl_parser *p, const block *b,
                                     const glsl_declarator *declarator, ir_qualifiers *result)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    const char *subject = "a member of this block";
    glsl_allow_words(p, qualifiers, glsl_interface_words(p, b->mode), subject);
    glsl_allow_layouts(p, qualifiers, glsl_interface_layouts(p, b->mode), subject);
    result->flags |=
        b->qualifiers.flags & (result->flags & INTERPOLATION_FLAGS ? ~INTERPOLATION_FLAGS : ~0U);

    const glsl_layout *location = find_layout(qualifiers, LAYOUT_LOCATION);
    if (location)
        glsl_needs(p, FEATURE_MEMBER_LOCATIONS, location->loc, NULL);
    inherit_layout(p, b, qualifiers, LAYOUT_STREAM, p->defaults.stream);
    inherit_layout(p, b, qualifiers, LAYOUT_XFB_BUFFER, p->defaults.xfb_buffer);
    if (ir_has_layout(&b->qualifiers, IR_LAYOUT_STREAM))
        ir_set_layout(result, IR_LAYOUT_STREAM, b->qualifiers.layouts[IR_LAYOUT_STREAM]);
    if (ir_has_layout(&b->qualifiers, IR_LAYOUT_XFB_BUFFER))
        ir_set_layout(result, IR_LAYOUT_XFB_BUFFER, b->qualifiers.layouts[IR_LAYOUT_XFB_BUFFER]);
    glsl_check_interface_type(p, declarator, b->mode, result->flags);
    glsl_check_interface_layout(p, qualifiers, declarator->type, b->mode, result);
}

static ir_member new_block_member(glsl_parser *p, const block *b, uint32_t index)
{
    const glsl_declarator *declarator = &b->declared.items[index];
    const ir_type *type = declarator->type;
    ir_member member = glsl_new_member(p, declarator);
    bool is_open_end = b->mode == IR_MODE_BUFFER && index + 1 == b->declared.count;
    if (type->holds_opaque)
        glsl_error(p, member.loc, "a block cannot hold anything opaque");
    else if (type->base == IR_ARRAY && glsl_has_unsized(type->element))
        glsl_error(p, member.loc, "only the first size of an array can be left out");
    else if (glsl_is_unsized(type) && p->dialect->is_es && !is_open_end)
        glsl_error(p, member.loc,
                   "only the last member of a buffer can be an array without a size");
    else if (is_interface(b))
        qualify_interface_member(p, b, declarator, &member.qualifiers);
    else
        qualify_memory_member(p, b, declarator->qualifiers, &member.qualifiers);
    return member;
}

static void check_member_locations(glsl_parser *p, const block *b, const ir_type *type)
{
    uint32_t located = 0;
    for (uint32_t i = 0; i < type->length; i++)
        located += ir_has_layout(&type->members[i].qualifiers, IR_LAYOUT_LOCATION);
    if (located > 0 && located < type->length && !ir_has_layout(&b->qualifiers, IR_LAYOUT_LOCATION))
        glsl_error(p, b->loc,
                   "without a location on the block, all or none of its members need one");

    const ir_type *per_vertex = b->instance.type;
    if (glsl_is_arrayed(p->dialect->stage, b->mode, b->qualifiers.flags) &&
        per_vertex->base == IR_ARRAY)
        per_vertex = per_vertex->element;
    if (located > 0 && per_vertex->base == IR_ARRAY)
        glsl_error(p, b->loc, "the members of an array of blocks cannot have locations");
}

static void check_member_offsets(glsl_parser *p, const block *b, const ir_type *type)
{
    ir_placed_type whole =
        ir_place_block(&(ir_variable){.type = type, .qualifiers = b->qualifiers});
    ir_placed_type placed = ir_place_part(whole, 0);
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        placed = i > 0 ? ir_place_next_member(whole, placed, i) : placed;
        const glsl_layout *offset = find_layout(b->declared.items[i].qualifiers, LAYOUT_OFFSET);
        if (offset && offset->value % ir_alignment_bytes(placed) != 0) {
            glsl_error(p, offset->loc, "the offset of a '%s' must be a multiple of %u",
                       type_name(p, placed.type), ir_alignment_bytes(placed));
        } else if (offset && offset->value < end && !p->dialect->is_vulkan) {
            glsl_error(p, offset->loc, "offset %u lies before the end of the last member, at %llu",
                       offset->value, (unsigned long long)end);
        }
        end = (uint64_t)placed.offset_bytes + ir_size_bytes(placed);
    }
}

static ir_type *new_block_type(glsl_parser *p, const block *b)
{
    bool is_reference = find_layout(b->instance.qualifiers, LAYOUT_REFERENCE) != NULL;
    bool has_offsets = false;
    uint32_t earlier_errors = p->ctx->error_count;
    ir_member *members = ARENA_ARRAY(p->memory, ir_member, b->declared.count);
    for (uint32_t i = 0; i < b->declared.count; i++) {
        members[i] = new_block_member(p, b, i);
        has_offsets |= ir_has_layout(&members[i].qualifiers, IR_LAYOUT_OFFSET);

        /* A reference has no variable to keep its packing. */
        if (is_reference)
            members[i].qualifiers.flags |= b->qualifiers.flags & PACKING_FLAGS;
    }

    ir_type *type = glsl_struct_of(p, spelling(p, b->name), members, b->declared.count, b->loc);
    type->is_block = true;
    if (has_offsets && p->ctx->error_count == earlier_errors &&
        !(glsl_type_bases(p, type) & BIT(IR_VOID)))
        check_member_offsets(p, b, type);
    return type;
}

static void claim_block_name(glsl_parser *p, const block *b)
{
    glsl_check_not_reserved(p, b->name, b->loc);
    glsl_meaning *meaning = meaning_of(p, b->name);
    if (meaning->symbol && !stands_for_unknown(meaning->symbol))
        glsl_report_redeclaration(p, spelling(p, b->name), b->loc, meaning->symbol->loc);
    else if (meaning->overloads)
        glsl_report_redeclaration(p, spelling(p, b->name), b->loc, meaning->overloads->loc);
    else if (meaning->block_modes & BIT(b->mode))
        glsl_error(p, b->loc, "there is already such a block named '%s'", spelling(p, b->name));
    meaning->block_modes |= (uint16_t)BIT(b->mode);
}

static void check_instance(glsl_parser *p, const block *b, glsl_variable *variable)
{
    const ir_type *type = variable->type;
    bool is_arrayed = glsl_is_arrayed(p->dialect->stage, b->mode, b->qualifiers.flags);
    if (type->base == IR_ARRAY && glsl_has_unsized(type->element))
        glsl_error(p, variable->loc, "only the first size of an array can be left out");
    else if (is_arrayed)
        glsl_size_arrayed(p, variable, variable->loc);
    else if (glsl_is_unsized(type) && !p->dialect->is_vulkan)
        glsl_error(p, variable->loc, "an array of blocks needs a size");
    else if (type->base == IR_ARRAY && b->mode == IR_MODE_PUSH_CONSTANT)
        glsl_error(p, variable->loc, "a block of push constants cannot be an array");
    else if (type->base == IR_ARRAY && type->element->base == IR_ARRAY && p->dialect->is_es)
        glsl_error(p, variable->loc, "in GLSL ES, blocks cannot form an array of arrays");
}

static void declare_instance(glsl_parser *p, const block *b)
{
    const glsl_declarator *instance = &b->instance;
    glsl_variable *variable = glsl_new_variable(p, b->is_named ? spelling(p, instance->name) : "",
                                                instance->type, b->mode, instance->loc);
    variable->qualifiers = b->qualifiers;
    glsl_track_members(p, variable);
    VEC_PUSH(p->memory, &p->unit->globals, variable);
    if (variable->type != &glsl_error_type)
        check_instance(p, b, variable);
    if (b->is_named) {
        glsl_declare(p, SYMBOL_VARIABLE, instance->name, instance->loc)->variable = variable;
        return;
    }

    variable->qualifiers.flags |= IR_ANONYMOUS;
    for (uint32_t i = 0; i < b->declared.count; i++) {
        const glsl_declarator *member = &b->declared.items[i];
        if (glsl_is_reserved_name(spelling(p, member->name)))
            continue;
        glsl_symbol *symbol = glsl_declare(p, SYMBOL_MEMBER, member->name, member->loc);
        symbol->variable = variable;
        symbol->member = i;
    }
}

/* A buffer reference may be named before its block is known, so that is filled in later. */
static ir_type *declare_reference(glsl_parser *p, const block *b)
{
    const glsl_symbol *earlier = meaning_of(p, b->name)->symbol;
    if (earlier && earlier->kind == SYMBOL_TYPE && earlier->pointee && !earlier->pointee->length)
        return earlier->pointee;

    glsl_symbol *symbol = glsl_declare(p, SYMBOL_TYPE, b->name, b->loc);
    symbol->pointee = ir_struct_type(p->memory, spelling(p, b->name), NULL, 0);
    symbol->type = ir_pointer_type(p->memory, symbol->pointee);
    return symbol->pointee;
}

static void parse_instance(glsl_parser *p, block *b, const ir_type *type)
{
    b->instance.type = type;
    b->is_named = is_at(p, TOKEN_IDENTIFIER);
    if (b->is_named) {
        expect_name(p, "a name", &b->instance.name, &b->instance.loc);
        b->instance.type = parse_array_sizes(p, type);
    }
    expect(p, TOKEN_SEMICOLON);
}

static void qualify_interface_block(glsl_parser *p, block *b)
{
    const glsl_qualifiers *qualifiers = b->instance.qualifiers;
    glsl_allow_words(p, qualifiers, glsl_interface_words(p, b->mode) & ~PRECISION_WORDS, "a block");
    glsl_allow_layouts(p, qualifiers, glsl_interface_layouts(p, b->mode) & ~LAYOUT(COMPONENT),
                       "this block");
    if (b->mode == IR_MODE_OUTPUT && p->defaults.stream > 0)
        ir_set_layout(&b->qualifiers, IR_LAYOUT_STREAM,
                      layout_or(qualifiers, LAYOUT_STREAM, p->defaults.stream));
    if (b->mode == IR_MODE_OUTPUT && p->defaults.xfb_buffer > 0)
        ir_set_layout(&b->qualifiers, IR_LAYOUT_XFB_BUFFER,
                      layout_or(qualifiers, LAYOUT_XFB_BUFFER, p->defaults.xfb_buffer));
}

/* block: qualifiers name '{' members {members} '}' [name sizes] ';' */
void glsl_parse_block(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t name,
                      source_loc loc)
{
    block b = {.instance = {.qualifiers = qualifiers, .name = NAME_ABSENT, .loc = loc},
               .name = name,
               .loc = loc,
               .mode = block_mode(p, qualifiers, loc)};
    glsl_apply_qualifiers(qualifiers, &b.qualifiers);
    if (is_interface(&b))
        qualify_interface_block(p, &b);
    else
        qualify_memory_block(p, &b);

    ir_type *pointee = find_layout(qualifiers, LAYOUT_REFERENCE) ? declare_reference(p, &b) : NULL;
    if (pointee && accept(p, TOKEN_SEMICOLON))
        return;
    b.declared = glsl_parse_members(p, true);
    if (p->is_recovering)
        return;

    const char *text = spelling(p, name);
    if (strcmp(text, "gl_PerVertex") == 0 || strcmp(text, "gl_PerFragment") == 0) {
        parse_instance(p, &b, ir_scalar_type(IR_FLOAT));
        glsl_redeclare_per_vertex(p, text, &b.instance, b.mode, &b.declared);
        return;
    }

    const ir_type *type = new_block_type(p, &b);
    parse_instance(p, &b, type);
    if (is_interface(&b)) {
        glsl_check_interface_layout(p, qualifiers, type, b.mode, &b.qualifiers);
        check_member_locations(p, &b, type);
    } else {
        glsl_check_binding(p, qualifiers, b.instance.type);
    }
    if (pointee)
        glsl_define_pointee(p, pointee, type, qualifiers, &b.qualifiers);
    if (!pointee || b.is_named)
        declare_instance(p, &b);
    if (!pointee)
        claim_block_name(p, &b);
}
