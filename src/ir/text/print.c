/* The printer. Values are numbered in the order of their definitions, and a repeated name gets a
 * suffix, so the text does not depend on the history of a shader. The validator quotes from it, so
 * it must bear broken IR: what is not defined prints as `?`. */
#include "ir/analysis.h"
#include "ir/text.h"
#include "ir/text/printer.h"

static void print_kind(printer *p, ir_kind kind, unsigned lanes)
{
    print_word(p, ir_kind_words, kind);
    if (lanes != 1)
        buffer_printf(p->out, "x%u", lanes);
}

static void print_definition(printer *p, const ir_instr *instr)
{
    *map_insert(p->memory, &p->value_numbers, pointer_key(instr)) = ++p->value_count;
    buffer_printf(p->out, "%%%u", p->value_count);
    if (instr->op == OP_deref)
        return;

    print_text(p, ": ");
    print_kind(p, instr->kind, instr->lanes);
    if (instr->kind == IR_REF && ir_ops[instr->op].payload == IR_PAYLOAD_REF) {
        print_flags(p, ir_mode_words, BIT(instr->ref.mode));
        print_text(p, " ");
        print_type(p, instr->ref.type);
    }
}

static void print_value(printer *p, ir_value value)
{
    if (!value.def) {
        print_text(p, "?");
        return;
    }

    value = ir_resolve(value);
    const ir_instr *def = value.def;
    if (def->op == OP_constant) {
        print_constant(p, value);
    } else if (def->op == OP_variable) {
        print_name(p, def->ref.variable, "@", def->ref.variable->name);
    } else if (def->op == OP_undef) {
        print_text(p, "undef:");
        print_kind(p, def->kind, value.lanes);
    } else {
        uint32_t number = map_get(&p->value_numbers, pointer_key(def));
        print_text(p, number == MAP_ABSENT ? "%?" : arena_printf(p->memory, "%%%u", number));
        if (ir_same_value(value, ir_result(value.def)))
            return;
        print_text(p, ".");
        for (unsigned lane = 0; lane < value.lanes; lane++)
            buffer_putc(p->out, IR_LANE_LETTERS[ir_def_lane(value, lane)]);
    }
}

static void print_sources(printer *p, const ir_instr *instr, const char *separator)
{
    for (uint32_t i = 0; i < instr->source_count; i++, separator = ", ") {
        print_text(p, separator);
        ir_value source = instr->sources[i];
        if (source.def && source.def->op == OP_undef && ir_has(instr, IR_OP_EDGE)) {
            print_text(p, "undef");
            continue;
        }
        bool is_splat = source.def && ir_is_constant(source) && source.swizzle == 0;
        if (is_splat && ir_has(instr, IR_OP_LANEWISE) && source.lanes == instr->lanes)
            source.lanes = 1;
        print_value(p, source);
    }
}

static void print_mask(printer *p, const ir_instr *store, uint32_t source, unsigned mask)
{
    if (source < store->source_count && mask == ir_lane_mask(store->sources[source].lanes))
        return;
    print_text(p, " mask=");
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++) {
        if (mask & BIT(lane))
            buffer_putc(p->out, IR_LANE_LETTERS[lane]);
    }
}

static void print_immediate(printer *p, ir_op op, uint32_t value)
{
    ir_field field = ir_immediate_field(op);
    if (value == 0 && op != OP_atomic && op != OP_image_atomic)
        return;
    buffer_printf(p->out, " %s=", field.key);
    print_field_value(p, field, value);
}

static void print_io(printer *p, const ir_instr *instr)
{
    ir_io io = instr->io;
    buffer_printf(p->out, " slot=%u", io.slot);
    if (io.slot_count != 1)
        buffer_printf(p->out, " slots=%u", io.slot_count);
    print_nonzero(p, "component", io.component);
    if (instr->kind == IR_NO_VALUE)
        print_mask(p, instr, 0, io.mask);
    if (io.variable && printer_is_declared(p, io.variable))
        print_name(p, io.variable, " of=@", io.variable->name);
}

static void print_texture(printer *p, const ir_instr *instr)
{
    ir_texture texture = instr->texture;
    print_text(p, " ");
    print_text(p, ir_opaque_type(p->memory, IR_SAMPLER, texture.shape)->name);
    uint32_t source = 0;
    for (uint32_t roles = texture.roles; roles; roles &= roles - 1, source++) {
        print_flags(p, ir_role_words, BIT(lowest_bit(roles)));
        print_text(p, "=");
        print_value(p, source < instr->source_count ? instr->sources[source] : IR_NONE);
    }
    print_nonzero(p, "unit", texture.unit);
    print_text(p, texture.gives_residency ? " residency" : "");
    print_immediate(p, instr->op, texture.detail);
}

static void print_phis(printer *p, const ir_join *join)
{
    const char *separator = " -> ";
    for (uint32_t i = 0; i < join->phis.count; i++, separator = ", ") {
        print_text(p, separator);
        print_definition(p, join->phis.items[i]);
        print_flags(p, ir_flag_words, join->phis.items[i]->flags);
    }
}

static void print_format(printer *p, const char *text)
{
    print_text(p, " format=");
    print_spelling(p, text);
}

static void print_construct(printer *p, const ir_construct *construct)
{
    print_nonzero(p, "trips", construct->trip_count);
    if (construct->hint != IR_HINT_NONE) {
        print_text(p, " hint=");
        print_word(p, ir_hint_words, construct->hint);
    }
}

static void print_instr(printer *p, const ir_instr *instr)
{
    if (instr->kind != IR_NO_VALUE) {
        print_definition(p, instr);
        print_text(p, " = ");
    }
    print_text(p, ir_ops[instr->op].name);

    ir_payload payload = ir_ops[instr->op].payload;
    if (payload == IR_PAYLOAD_TEXTURE) {
        print_texture(p, instr);
    } else if (payload == IR_PAYLOAD_CALLEE && instr->callee) {
        print_name(p, instr->callee, " ", instr->callee->name);
        print_text(p, "(");
        print_sources(p, instr, "");
        print_text(p, ")");
    } else {
        print_sources(p, instr, " ");
    }

    if (instr->op == OP_store)
        print_mask(p, instr, 1, instr->immediate);
    else if (payload == IR_PAYLOAD_IMMEDIATE)
        print_immediate(p, instr->op, instr->immediate);
    else if (payload == IR_PAYLOAD_IO)
        print_io(p, instr);
    else if (payload == IR_PAYLOAD_TEXT)
        print_format(p, instr->text);
    else if ((instr->op == OP_loop || instr->op == OP_if) && instr->construct)
        print_construct(p, instr->construct);
    print_flags(p, ir_flag_words, instr->flags);

    if (payload == IR_PAYLOAD_CONSTRUCT && instr->construct && ir_join_after(instr))
        print_phis(p, ir_join_after(instr));
}

static void print_analyses(printer *p, ir_function *function, const ir_instr *instr)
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
        print_text(p, ", unreachable");
    else
        buffer_printf(p->out, ", under block %u", dominator);
    if (forest->innermost[block] != IR_NO_LOOP)
        buffer_printf(p->out, ", loop depth %u", forest->loops[forest->innermost[block]].depth);
}

static void print_line(printer *p, ir_function *function, const ir_instr *instr)
{
    ir_op op = instr->op;
    bool is_idle_else = op == OP_else && instr->next->op == OP_end_if && instr->source_count == 0;
    if (is_idle_else && instr != p->wanted)
        return;

    if ((op == OP_else || op == OP_end_if || op == OP_end_loop) && p->depth > 1)
        p->depth--;
    for (uint32_t i = 0; i < p->depth; i++)
        print_text(p, "    ");
    if (op == OP_if || op == OP_else || op == OP_loop)
        p->depth++;

    uint32_t start = p->out->bytes.count;
    print_instr(p, instr);
    if (instr == p->wanted) {
        p->wanted_start = start;
        p->wanted_end = p->out->bytes.count;
    }
    if (p->shows_analyses)
        print_analyses(p, function, instr);
    print_text(p, "\n");
}

static void print_function(printer *p, ir_function *function)
{
    p->value_count = 0;
    p->depth = 1;
    print_name(p, function, "\nfunction ", function->name);
    print_text(p, "(");
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        print_text(p, i > 0 ? ", " : "");
        print_definition(p, function->parameters.items[i]);
        print_flags(p, ir_flag_words, function->parameters.items[i]->flags);
    }
    bool is_main =
        strcmp(function->name, "main") == 0 && map_get(&p->suffixes, pointer_key(function)) == 1;
    print_text(p, function == function->shader->entry && !is_main ? ") entry\n" : ")\n");

    print_variables(p, &function->locals, "    ");
    IR_FOR_EACH(instr, function)
        print_line(p, function, instr);
    print_text(p, "end\n");
}

static void print_shader(printer *p, const ir_shader *shader)
{
    printer_declare_variables(p, &shader->variables);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        printer_declare_function(p, shader->functions.items[i]);
    for (uint32_t i = 0; i < p->pointer_targets.count; i++)
        printer_declare_type(p, p->pointer_targets.items[i]);

    buffer_printf(p->out, "shale-ir %d\nstage ", IR_TEXT_VERSION);
    print_word(p, ir_stage_words, shader->stage);
    for (ir_property property = 0; property < IR_PROPERTY_COUNT; property++) {
        if (shader->properties[property] == 0)
            continue;
        print_text(p, " ");
        print_word(p, ir_property_words, property);
        print_text(p, "=");
        print_field_value(p, ir_property_field(property), shader->properties[property]);
    }
    print_text(p, "\n");

    for (uint32_t i = 0; i < p->structs.count; i++)
        print_struct(p, p->structs.items[i]);
    print_text(p, shader->variables.count > 0 ? "\n" : "");
    print_variables(p, &shader->variables, "");
    for (uint32_t i = 0; i < shader->functions.count; i++)
        print_function(p, shader->functions.items[i]);
}

/* Scratch memory is freed, unless the output has been growing in it. */
static void print_whole(const ir_shader *shader, buffer *out, bool shows_analyses)
{
    printer p = {.out = out, .memory = &shader->ctx->scratch, .shows_analyses = shows_analyses};
    arena_mark mark = arena_save(p.memory);
    print_shader(&p, shader);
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
    print_shader(&p, shader);
    buffer_append(out, whole.bytes.items + p.wanted_start, p.wanted_end - p.wanted_start);
    if (out->memory != p.memory)
        arena_restore(p.memory, mark);
}
