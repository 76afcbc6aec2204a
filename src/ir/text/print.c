/* The printer. Values are numbered in the order of their definitions, and a repeated name gets a
 * suffix, so the text does not depend on the history of a shader. The validator quotes from it, so
 * it must bear broken IR: what is not defined prints as `?`. */
#include "base/names.h"
#include "base/number.h"
#include "ir/analysis.h"
#include "ir/text.h"
#include "ir/text/spelling.h"

#include <inttypes.h>
#include <math.h>

typedef struct printer {
    buffer *out;
    arena *memory;
    name_table names;
    VEC(uint32_t) name_uses; /* by name id */
    map suffixes;            /* by variable, function or structure: which of its name it is */
    map value_numbers;       /* by instruction */
    uint32_t value_count;
    VEC(const ir_type *) structs; /* each after those that it contains */
    VEC(const ir_type *) pointer_targets;
    uint32_t depth;
    bool shows_analyses;

    const ir_instr *wanted; /* by ir_print_instr() */
    uint32_t wanted_start;
    uint32_t wanted_end;
} printer;

static void put(printer *p, const char *text)
{
    buffer_puts(p->out, text);
}

static void put_word(printer *p, const char *words, uint32_t index)
{
    ir_word word = ir_nth_word(words, index);
    if (word.length == 0)
        buffer_printf(p->out, "%u", index);
    else
        buffer_append(p->out, word.characters, word.length);
}

static void put_flags(printer *p, const char *words, uint32_t bits)
{
    for (; bits; bits &= bits - 1) {
        put(p, " ");
        put_word(p, words, lowest_bit(bits));
    }
}

static void put_field_value(printer *p, ir_field field, uint32_t value)
{
    if (!field.is_set) {
        put_word(p, field.words ? field.words : "", value);
        return;
    }
    for (; value; value &= value - 1) {
        put_word(p, field.words, lowest_bit(value));
        put(p, value & (value - 1) ? "|" : "");
    }
}

static void put_nonzero(printer *p, const char *key, uint32_t value)
{
    if (value != 0)
        buffer_printf(p->out, " %s=%u", key, value);
}

/* ---- Names ---- */

static bool is_declared(const printer *p, const void *object)
{
    return map_get(&p->suffixes, pointer_key(object)) != MAP_ABSENT;
}

static void declare(printer *p, const void *object, const char *sigil, const char *name)
{
    const char *key = arena_printf(p->memory, "%s%s", sigil, name ? name : "");
    uint32_t id = name_intern(p->memory, &p->names, key, strlen(key));
    if (id == p->name_uses.count)
        VEC_PUSH(p->memory, &p->name_uses, 0);
    *map_insert(p->memory, &p->suffixes, pointer_key(object)) = ++p->name_uses.items[id];
}

static void put_spelling(printer *p, const char *name)
{
    name = name ? name : "";
    bool is_bare = name[0] != '\0';
    for (const char *c = name; *c; c++)
        is_bare &= ir_is_word_character(*c);
    if (is_bare) {
        put(p, name);
        return;
    }

    put(p, "\"");
    for (const char *c = name; *c; c++) {
        uint8_t byte = (uint8_t)*c;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_printf(p->out, "\\%02x", byte);
        else
            buffer_putc(p->out, *c);
    }
    put(p, "\"");
}

static void put_name(printer *p, const void *object, const char *sigil, const char *name)
{
    put(p, sigil);
    put_spelling(p, name);
    uint32_t suffix = map_get(&p->suffixes, pointer_key(object));
    if (suffix == MAP_ABSENT)
        put(p, "~?");
    else if (suffix > 1)
        buffer_printf(p->out, "~%u", suffix);
}

static void declare_type(printer *p, const ir_type *type)
{
    type = ir_type_without_arrays(type);
    if (type->base == IR_POINTER && type->element->base == IR_STRUCT) {
        /* Pointers may form cycles, so the text lets them name a structure that comes later. */
        VEC_PUSH(p->memory, &p->pointer_targets, type->element);
    } else if (type->base == IR_POINTER) {
        declare_type(p, type->element);
    } else if (type->base == IR_STRUCT && !is_declared(p, type)) {
        declare(p, type, "$", type->name);
        for (uint32_t i = 0; i < type->length; i++)
            declare_type(p, type->members[i].type);
        VEC_PUSH(p->memory, &p->structs, type);
    }
}

static void declare_variables(printer *p, const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        declare(p, variable, "@", variable->name);
        declare_type(p, variable->type);
    }
}

static void declare_function(printer *p, const ir_function *function)
{
    declare(p, function, "(", function->name);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_instr *parameter = function->parameters.items[i];
        if (parameter->kind == IR_REF)
            declare_type(p, parameter->ref.type);
    }
    declare_variables(p, &function->locals);
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_cast || instr->op == OP_deref_bytes)
            declare_type(p, instr->ref.type);
    }
}

/* ---- Constants ---- */

static void put_lane(printer *p, ir_kind kind, uint64_t bits)
{
    if (kind == IR_B1) {
        put(p, bits ? "true" : "false");
    } else if (!ir_kind_is_float(kind)) {
        buffer_printf(p->out, "%" PRId64, ir_decode_signed(kind, bits));
    } else if (isnan(ir_decode_float(kind, bits)) && bits != ir_encode_float(kind, NAN)) {
        buffer_printf(p->out, "bits(0x%" PRIx64 ")", bits);
    } else {
        char text[FLOAT_TEXT_BYTES];
        format_float(text, ir_decode_float(kind, bits), ir_kind_bits(kind));
        put(p, text);
        put(p, strpbrk(text, ".en") ? "" : ".0");
    }
}

static void put_constant(printer *p, ir_value value)
{
    ir_kind kind = ir_kind_of(value);
    put(p, value.lanes > 1 ? "(" : "");
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        put(p, lane > 0 ? ", " : "");
        put_lane(p, kind, ir_constant_bits(value, lane));
    }
    put(p, value.lanes > 1 ? ")" : "");
    if (kind != IR_B1 && kind != IR_I32 && kind != IR_F32) {
        put(p, ":");
        put_word(p, ir_kind_words, kind);
    }
}

static void put_initializer(printer *p, const ir_type *type, const uint64_t *bits, bool is_first)
{
    if (type->base == IR_ARRAY || type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length && type->scalars > 0; i++) {
            uint32_t first = ir_part_first_scalar(type, i);
            put_initializer(p, ir_part_type(type, i), bits + first, is_first && first == 0);
        }
        return;
    }
    for (uint32_t i = 0; i < type->scalars; i++) {
        put(p, is_first && i == 0 ? "" : ", ");
        put_lane(p, ir_initializer_kind(type), bits[i]);
    }
}

/* ---- Declarations ---- */

static void put_type(printer *p, const ir_type *type)
{
    const ir_type *leaf = ir_type_without_arrays(type);
    if (leaf->base == IR_STRUCT) {
        put_name(p, leaf, "$", leaf->name);
    } else if (leaf->base == IR_POINTER) {
        put(p, "pointer(");
        put_type(p, leaf->element);
        put(p, ")");
    } else {
        put(p, leaf->name);
    }

    for (; type->base == IR_ARRAY; type = type->element) {
        put(p, "[");
        if (type->length > 0)
            buffer_printf(p->out, "%u", type->length);
        if (type->stride_bytes > 0)
            buffer_printf(p->out, "%sstride=%u", type->length > 0 ? " " : "", type->stride_bytes);
        put(p, "]");
    }
}

static void put_typed(printer *p, const ir_type *type, const ir_qualifiers *qualifiers)
{
    put(p, ": ");
    put_type(p, type);
    if (qualifiers->builtin != IR_BUILTIN_NONE) {
        put(p, " builtin=");
        put_word(p, ir_builtin_words, qualifiers->builtin);
    }
    if (qualifiers->precision != IR_PRECISION_NONE)
        put_flags(p, ir_precision_words, BIT(qualifiers->precision));
    put_flags(p, ir_qualifier_words, qualifiers->flags);
    for (uint32_t given = qualifiers->given_layouts; given; given &= given - 1) {
        put_flags(p, ir_layout_words, BIT(lowest_bit(given)));
        buffer_printf(p->out, "=%u", qualifiers->layouts[lowest_bit(given)]);
    }
}

static void put_struct(printer *p, const ir_type *type)
{
    put(p, type->is_block ? "\nblock " : "\nstruct ");
    put_name(p, type, "$", type->name);
    put(p, "\n");
    for (uint32_t i = 0; i < type->length; i++) {
        put(p, "    ");
        put_spelling(p, type->members[i].name);
        put_typed(p, type->members[i].type, &type->members[i].qualifiers);
        put(p, "\n");
    }
    put(p, "end\n");
}

static void put_variables(printer *p, const ir_variable_list *variables, const char *indent)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        put(p, indent);
        put_word(p, ir_mode_words, variable->mode);
        put_name(p, variable, " @", variable->name);
        put_typed(p, variable->type, &variable->qualifiers);
        if (variable->initializer) {
            put(p, " init=(");
            put_initializer(p, variable->type, variable->initializer, true);
            put(p, ")");
        }
        put(p, "\n");
    }
}

/* ---- Instructions ---- */

static void put_kind(printer *p, ir_kind kind, unsigned lanes)
{
    put_word(p, ir_kind_words, kind);
    if (lanes != 1)
        buffer_printf(p->out, "x%u", lanes);
}

static void put_definition(printer *p, const ir_instr *instr)
{
    *map_insert(p->memory, &p->value_numbers, pointer_key(instr)) = ++p->value_count;
    buffer_printf(p->out, "%%%u", p->value_count);
    if (instr->op == OP_deref)
        return;

    put(p, ": ");
    put_kind(p, instr->kind, instr->lanes);
    if (instr->kind == IR_REF && ir_ops[instr->op].payload == IR_PAYLOAD_REF) {
        put_flags(p, ir_mode_words, BIT(instr->ref.mode));
        put(p, " ");
        put_type(p, instr->ref.type);
    }
}

static void put_value(printer *p, ir_value value)
{
    if (!value.def) {
        put(p, "?");
        return;
    }

    value = ir_resolve(value);
    const ir_instr *def = value.def;
    if (def->op == OP_constant) {
        put_constant(p, value);
    } else if (def->op == OP_variable) {
        put_name(p, def->ref.variable, "@", def->ref.variable->name);
    } else if (def->op == OP_undef) {
        put(p, "undef:");
        put_kind(p, def->kind, value.lanes);
    } else {
        uint32_t number = map_get(&p->value_numbers, pointer_key(def));
        put(p, number == MAP_ABSENT ? "%?" : arena_printf(p->memory, "%%%u", number));
        if (ir_same_value(value, ir_result(value.def)))
            return;
        put(p, ".");
        for (unsigned lane = 0; lane < value.lanes; lane++)
            buffer_putc(p->out, IR_LANE_LETTERS[ir_def_lane(value, lane)]);
    }
}

static void put_sources(printer *p, const ir_instr *instr, const char *separator)
{
    for (uint32_t i = 0; i < instr->source_count; i++, separator = ", ") {
        put(p, separator);
        ir_value source = instr->sources[i];
        if (source.def && source.def->op == OP_undef && ir_has(instr, IR_OP_EDGE)) {
            put(p, "undef");
            continue;
        }
        bool is_splat = source.def && ir_is_constant(source) && source.swizzle == 0;
        if (is_splat && ir_has(instr, IR_OP_LANEWISE) && source.lanes == instr->lanes)
            source.lanes = 1;
        put_value(p, source);
    }
}

static void put_mask(printer *p, const ir_instr *store, uint32_t source, unsigned mask)
{
    if (source < store->source_count && mask == ir_lane_mask(store->sources[source].lanes))
        return;
    put(p, " mask=");
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++) {
        if (mask & BIT(lane))
            buffer_putc(p->out, IR_LANE_LETTERS[lane]);
    }
}

static void put_immediate(printer *p, ir_op op, uint32_t value)
{
    ir_field field = ir_immediate_field(op);
    if (value == 0 && op != OP_atomic && op != OP_image_atomic)
        return;
    buffer_printf(p->out, " %s=", field.key);
    put_field_value(p, field, value);
}

static void put_io(printer *p, const ir_instr *instr)
{
    ir_io io = instr->io;
    buffer_printf(p->out, " slot=%u", io.slot);
    if (io.slot_count != 1)
        buffer_printf(p->out, " slots=%u", io.slot_count);
    put_nonzero(p, "component", io.component);
    if (instr->kind == IR_NO_VALUE)
        put_mask(p, instr, 0, io.mask);
    if (io.variable && is_declared(p, io.variable))
        put_name(p, io.variable, " of=@", io.variable->name);
}

static void put_texture(printer *p, const ir_instr *instr)
{
    ir_texture texture = instr->texture;
    put(p, " ");
    put(p, ir_opaque_type(p->memory, IR_SAMPLER, texture.shape)->name);
    uint32_t source = 0;
    for (uint32_t roles = texture.roles; roles; roles &= roles - 1, source++) {
        put_flags(p, ir_role_words, BIT(lowest_bit(roles)));
        put(p, "=");
        put_value(p, source < instr->source_count ? instr->sources[source] : IR_NONE);
    }
    put_nonzero(p, "unit", texture.unit);
    put_immediate(p, instr->op, texture.detail);
}

static void put_phis(printer *p, const ir_join *join)
{
    const char *separator = " -> ";
    for (uint32_t i = 0; i < join->phis.count; i++, separator = ", ") {
        put(p, separator);
        put_definition(p, join->phis.items[i]);
        put_flags(p, ir_flag_words, join->phis.items[i]->flags);
    }
}

static void put_instr(printer *p, const ir_instr *instr)
{
    if (instr->kind != IR_NO_VALUE) {
        put_definition(p, instr);
        put(p, " = ");
    }
    put(p, ir_ops[instr->op].name);

    ir_payload payload = ir_ops[instr->op].payload;
    if (payload == IR_PAYLOAD_TEXTURE) {
        put_texture(p, instr);
    } else if (payload == IR_PAYLOAD_CALLEE && instr->callee) {
        put_name(p, instr->callee, " ", instr->callee->name);
        put(p, "(");
        put_sources(p, instr, "");
        put(p, ")");
    } else {
        put_sources(p, instr, " ");
    }

    if (instr->op == OP_store)
        put_mask(p, instr, 1, instr->immediate);
    else if (payload == IR_PAYLOAD_IMMEDIATE)
        put_immediate(p, instr->op, instr->immediate);
    else if (payload == IR_PAYLOAD_IO)
        put_io(p, instr);
    else if (instr->op == OP_loop && instr->construct)
        put_nonzero(p, "trips", instr->construct->trip_count);
    put_flags(p, ir_flag_words, instr->flags);

    if (payload == IR_PAYLOAD_CONSTRUCT && instr->construct && ir_join_after(instr))
        put_phis(p, ir_join_after(instr));
}

static void put_analyses(printer *p, ir_function *function, const ir_instr *instr)
{
    const ir_liveness *live = ir_get_liveness(function);
    ir_live_range range = live->ranges[instr->id];
    buffer_printf(p->out, "  # %u: %u live lanes", range.start, live->live_lanes[range.start]);
    if (range.end > range.start)
        buffer_printf(p->out, ", lives to %u", range.end);
    if (!ir_has(instr, IR_OP_CONTROL))
        return;

    uint32_t block = ir_block_after(ir_get_order(function), instr);
    uint32_t dominator = ir_get_dominance(function)[block].parent;
    const ir_loop_forest *forest = ir_get_loops(function);
    buffer_printf(p->out, "; block %u", block);
    if (dominator == IR_NO_BLOCK)
        put(p, ", unreachable");
    else
        buffer_printf(p->out, ", under block %u", dominator);
    if (forest->innermost[block] != IR_NO_LOOP)
        buffer_printf(p->out, ", loop depth %u", forest->loops[forest->innermost[block]].depth);
}

static void put_line(printer *p, ir_function *function, const ir_instr *instr)
{
    ir_op op = instr->op;
    bool is_idle_else = op == OP_else && instr->next->op == OP_end_if && instr->source_count == 0;
    if (is_idle_else && instr != p->wanted)
        return;

    if ((op == OP_else || op == OP_end_if || op == OP_end_loop) && p->depth > 1)
        p->depth--;
    for (uint32_t i = 0; i < p->depth; i++)
        put(p, "    ");
    if (op == OP_if || op == OP_else || op == OP_loop)
        p->depth++;

    uint32_t start = p->out->bytes.count;
    put_instr(p, instr);
    if (instr == p->wanted) {
        p->wanted_start = start;
        p->wanted_end = p->out->bytes.count;
    }
    if (p->shows_analyses)
        put_analyses(p, function, instr);
    put(p, "\n");
}

static void put_function(printer *p, ir_function *function)
{
    p->value_count = 0;
    p->depth = 1;
    put_name(p, function, "\nfunction ", function->name);
    put(p, "(");
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        put(p, i > 0 ? ", " : "");
        put_definition(p, function->parameters.items[i]);
        put_flags(p, ir_flag_words, function->parameters.items[i]->flags);
    }
    bool is_main =
        strcmp(function->name, "main") == 0 && map_get(&p->suffixes, pointer_key(function)) == 1;
    put(p, function == function->shader->entry && !is_main ? ") entry\n" : ")\n");

    put_variables(p, &function->locals, "    ");
    IR_FOR_EACH(instr, function)
        put_line(p, function, instr);
    put(p, "end\n");
}

static void put_shader(printer *p, const ir_shader *shader)
{
    declare_variables(p, &shader->variables);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        declare_function(p, shader->functions.items[i]);
    for (uint32_t i = 0; i < p->pointer_targets.count; i++)
        declare_type(p, p->pointer_targets.items[i]);

    buffer_printf(p->out, "shale-ir %d\nstage ", IR_TEXT_VERSION);
    put_word(p, ir_stage_words, shader->stage);
    for (ir_property property = 0; property < IR_PROPERTY_COUNT; property++) {
        if (shader->properties[property] == 0)
            continue;
        put(p, " ");
        put_word(p, ir_property_words, property);
        put(p, "=");
        put_field_value(p, ir_property_field(property), shader->properties[property]);
    }
    put(p, "\n");

    for (uint32_t i = 0; i < p->structs.count; i++)
        put_struct(p, p->structs.items[i]);
    put(p, shader->variables.count > 0 ? "\n" : "");
    put_variables(p, &shader->variables, "");
    for (uint32_t i = 0; i < shader->functions.count; i++)
        put_function(p, shader->functions.items[i]);
}

/* Scratch memory is freed, unless the output has been growing in it. */
static void print_whole(const ir_shader *shader, buffer *out, bool shows_analyses)
{
    printer p = {.out = out, .memory = &shader->ctx->scratch, .shows_analyses = shows_analyses};
    arena_mark mark = arena_save(p.memory);
    put_shader(&p, shader);
    if (out->memory != p.memory)
        arena_restore(p.memory, mark);
}

void ir_print(const ir_shader *shader, buffer *out)
{
    print_whole(shader, out, false);
}

void ir_print_analyzed(ir_shader *shader, buffer *out)
{
    print_whole(shader, out, true);
}

void ir_print_instr(const ir_shader *shader, const ir_instr *instr, buffer *out)
{
    buffer whole = {.memory = &shader->ctx->scratch};
    printer p = {.out = &whole, .memory = whole.memory, .wanted = instr};
    arena_mark mark = arena_save(p.memory);
    put_shader(&p, shader);
    buffer_append(out, whole.bytes.items + p.wanted_start, p.wanted_end - p.wanted_start);
    if (out->memory != p.memory)
        arena_restore(p.memory, mark);
}
