#include "link/symbols.h"

#include "ir/layout.h"
#include "ir/usage.h"

const char *interface_name(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    return type->is_block ? type->name : variable->name;
}

/* Each structure of an array has its own, so they could take seconds to reach the memory limit. */
enum {
    MAX_SYMBOLS = 1 << 18
};

typedef struct walk {
    arena *memory;
    symbol_list *list;
    ir_stage stage;
    ir_variable *variable;
    uint32_t location; /* of the next symbol */
    uint32_t opaque_count;
} walk;

typedef struct part {
    const char *name;
    const ir_type *type;
    const ir_qualifiers *qualifiers;
    uint32_t first_scalar;
    uint32_t first_vector;
} part;

/* Built-in state alone has hundreds of names, so these two do without printf. */
static const char *member_name(arena *memory, const char *whole, const char *member)
{
    size_t whole_length = strlen(whole);
    size_t member_size = strlen(member) + 1;
    char *name = arena_alloc(memory, whole_length + 1 + member_size);
    memcpy(name, whole, whole_length + 1);
    name[whole_length] = '.';
    memcpy(name + whole_length + 1, member, member_size);
    return name;
}

static const char *element_name(arena *memory, const char *whole, uint32_t index)
{
    if (index > 9)
        return arena_printf(memory, "%s[%u]", whole, index);

    const char subscript[] = {'[', (char)('0' + index), ']', '\0'};
    size_t length = strlen(whole);
    char *name = arena_alloc(memory, length + sizeof subscript);
    memcpy(name, whole, length + 1);
    memcpy(name + length, subscript, sizeof subscript);
    return name;
}

static void add_symbol(walk *w, part leaf)
{
    const ir_variable *variable = w->variable;
    if (w->list->count == MAX_SYMBOLS)
        fail_at(w->memory->owner, variable->loc,
                "with '%s', the interface is past the limit of %d named parts",
                interface_name(variable), MAX_SYMBOLS);
    VEC_RESERVE(w->memory, w->list, w->list->count + 1);
    program_symbol *symbol = &w->list->items[w->list->count++];
    *symbol = (program_symbol){
        .name = leaf.name,
        .type = leaf.type,
        .first_scalar = leaf.first_scalar,
        .first_vector = leaf.first_vector,
        .qualifiers = leaf.qualifiers,
        .flags = variable->qualifiers.flags | leaf.qualifiers->flags,
        .location = w->location,
        .opaque_index = w->opaque_count,
        .initializer = variable->initializer ? variable->initializer + leaf.first_scalar : NULL,
    };
    symbol_place *place = &symbol->places[w->stage];
    place->variable = w->variable;
    place->type = leaf.type;
    place->first_scalar = leaf.first_scalar;
    place->first_vector = leaf.first_vector;

    if (leaf.type->holds_opaque)
        w->opaque_count += leaf.type->vectors;
    if (w->location == NO_LOCATION)
        return;
    if (variable->mode == IR_MODE_UNIFORM)
        w->location += leaf.type->base == IR_ARRAY ? leaf.type->length : 1;
    else
        w->location += ir_location_count(leaf.type);
}

static void add_part(walk *w, part whole);

static void add_members(walk *w, part whole, uint32_t location_shift)
{
    for (uint32_t i = 0; i < whole.type->length; i++) {
        const ir_member *member = &whole.type->members[i];
        const ir_qualifiers *qualifiers = &member->qualifiers;
        bool stands_alone = qualifiers->builtin != IR_BUILTIN_NONE;
        if (ir_has_layout(qualifiers, IR_LAYOUT_LOCATION))
            w->location = qualifiers->layouts[IR_LAYOUT_LOCATION] + location_shift;
        add_part(w,
                 (part){
                     stands_alone ? member->name : member_name(w->memory, whole.name, member->name),
                     member->type,
                     whole.type->is_block || stands_alone ? qualifiers : whole.qualifiers,
                     whole.first_scalar + member->first_scalar,
                     whole.first_vector + member->first_vector,
                 });
    }
}

static void add_part(walk *w, part whole)
{
    const ir_type *type = whole.type;
    if (type->base == IR_STRUCT) {
        /* The locations that members state are those of the first block in an array. */
        bool follows_block = type->is_block && type->vectors > 0 && whole.first_vector > 0;
        add_members(w, whole,
                    follows_block ? whole.first_vector / type->vectors * ir_location_count(type)
                                  : 0);
        return;
    }
    if (type->base != IR_ARRAY || type->element->base < IR_ARRAY) {
        add_symbol(w, whole);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        add_part(w, (part){element_name(w->memory, whole.name, i), type->element, whole.qualifiers,
                           whole.first_scalar + ir_part_first_scalar(type, i),
                           whole.first_vector + ir_part_first_vector(type, i)});
    }
}

void append_symbols(arena *memory, symbol_list *list, const ir_shader *shader,
                    ir_variable *variable)
{
    walk w = {memory, list, shader->stage, variable, NO_LOCATION, 0};
    if (ir_has_layout(&variable->qualifiers, IR_LAYOUT_LOCATION))
        w.location = variable->qualifiers.layouts[IR_LAYOUT_LOCATION];
    add_part(&w, (part){interface_name(variable), ir_vertex_type(shader, variable),
                        &variable->qualifiers, 0, 0});
}

symbol_list list_symbols(arena *memory, const ir_shader *shader, ir_mode mode)
{
    symbol_list list = {0};
    for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
        if (shader->variables.items[i]->mode == mode)
            append_symbols(memory, &list, shader, shader->variables.items[i]);
    }
    return list;
}
