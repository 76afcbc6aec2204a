/* A listing of Mesa IR: the parameter list, the interface, and the instructions under the source
 * lines that they came from. Uniforms, state and constants are numbered in that one list. */
#include "target/vec4/backend.h"

typedef struct writer {
    const backend *be;
    buffer *out;
    const program_symbol **owners; /* of each uniform register */
} writer;

static bool is_state(const program_symbol *symbol)
{
    return strncmp(symbol->name, "gl_", 3) == 0;
}

static void write_register(const writer *w, const vec4_register *reg)
{
    static const char *const names[VEC4_FILE_COUNT] = {
        [VEC4_FILE_CONST] = "UNIFORM", [VEC4_FILE_IN] = "INPUT",  [VEC4_FILE_OUT] = "OUTPUT",
        [VEC4_FILE_TEMP] = "TEMP",     [VEC4_FILE_ADDR] = "ADDR", [VEC4_FILE_IMM] = "CONST",
        [VEC4_FILE_SAMP] = "texture",
    };
    uint32_t uniform_count = w->be->stage->uniform_registers;
    int32_t number = reg->index.offset + (reg->file == VEC4_FILE_IMM ? (int32_t)uniform_count : 0);
    bool names_state = reg->file == VEC4_FILE_CONST && (uint32_t)number < uniform_count &&
                       is_state(w->owners[number]);
    buffer_printf(w->out, vec4_is_indirect(reg->index) ? "%s[ADDR%+d]" : "%s[%d]",
                  names_state ? "STATE" : names[reg->file], number);
}

static void end_with_name(const writer *w, const program_symbol *symbol)
{
    buffer_puts(w->out, " = ");
    vec4_write_name(symbol->name, w->out);
    buffer_putc(w->out, '\n');
}

static void write_parameters(writer *w)
{
    const backend *be = w->be;
    uint32_t count = be->stage->uniform_registers;
    w->owners = ARENA_ARRAY(&be->ctx->scratch, const program_symbol *, count);
    for (uint32_t i = 0; i < be->linked->uniforms.count; i++) {
        const program_symbol *symbol = &be->linked->uniforms.items[i];
        const symbol_place *place = &symbol->places[be->shader->stage];
        if (!place->is_placed)
            continue;
        for (uint32_t k = 0; k < place->vector_count && !symbol->type->holds_opaque; k++)
            w->owners[place->slot + k] = symbol;
        const char *file = is_state(symbol) ? "STATE" : "UNIFORM";
        buffer_printf(w->out, place->vector_count > 1 ? "# %s[%u..%u]" : "# %s[%u]",
                      symbol->type->holds_opaque ? "texture" : file, place->slot,
                      place->slot + place->vector_count - 1);
        end_with_name(w, symbol);
    }
    for (uint32_t i = 0; i < be->code->immediates.count; i++) {
        buffer_printf(w->out, "# CONST[%u] = ", count + i);
        vec4_write_constant(&be->code->immediates.items[i], w->out);
        buffer_putc(w->out, '\n');
    }
}

static void write_interface(const writer *w, const symbol_list *symbols)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        const symbol_place *place = &symbols->items[i].places[w->be->shader->stage];
        if (!place->is_placed)
            continue;
        buffer_printf(w->out, "# %s[%u]",
                      place->variable->mode == IR_MODE_INPUT ? "INPUT" : "OUTPUT", place->slot);
        end_with_name(w, &symbols->items[i]);
    }
}

static void write_instr(const writer *w, const vec4_instr *instr)
{
    buffer *out = w->out;
    bool is_swz = vec4_needs_swz(instr);
    vec4_write_mnemonic(instr, out);

    const char *separator = " ";
    if (vec4_destination_count(instr->op) > 0) {
        buffer_putc(out, ' ');
        write_register(w, &instr->destinations[0].reg);
        vec4_write_mask(instr->destinations[0].mask, out);
        separator = ", ";
    }
    for (size_t i = 0; vec4_source_types(instr->op)[i]; i++, separator = ", ") {
        const vec4_source *source = &instr->sources[i];
        buffer_printf(out, "%s%s", separator, source->negated && !is_swz ? "-" : "");
        write_register(w, &source->reg);
        if (is_swz)
            vec4_write_extended_swizzle(source, out);
        else
            vec4_write_swizzle(source->swizzle, out);
    }
    if (instr->target != VEC4_TARGET_UNKNOWN)
        buffer_printf(out, ", %s", vec4_target_words[instr->target]);
    buffer_putc(out, ';');
}

void vec4_write_mesa(const backend *be, buffer *out)
{
    const vec4_program *code = be->code;
    writer w = {.be = be, .out = out};
    buffer_printf(out, "# Mesa IR, %s program\n", ir_stage_name(code->stage));
    write_parameters(&w);
    write_interface(&w, &be->linked->attributes);
    write_interface(&w, &be->linked->varyings);
    write_interface(&w, &be->linked->fragment_outputs);
    for (ir_builtin builtin = IR_BUILTIN_FRAG_COORD; builtin <= IR_BUILTIN_POINT_COORD; builtin++) {
        static const char *const names[] = {"gl_FragCoord", "gl_FrontFacing", "gl_PointCoord"};
        if (be->system_values[builtin].file != VEC4_FILE_NULL)
            buffer_printf(out, "# INPUT[%d] = %s\n", be->system_values[builtin].index.offset,
                          names[builtin - IR_BUILTIN_FRAG_COORD]);
    }

    const vec4_label *labels = vec4_find_labels(&be->ctx->scratch, code);
    const char *shown = NULL;
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const vec4_instr *instr = &code->instrs.items[i];
        source_place place = source_locate(be->ctx, instr->loc);
        if (place.line > 0 && place.line_text != shown) {
            int indent = (int)MIN(strspn(place.line_text, " \t"), place.line_bytes);
            buffer_printf(out, "     # %u: %.*s\n", place.line,
                          MIN((int)place.line_bytes - indent, 100), place.line_text + indent);
            shown = place.line_text;
        }
        buffer_printf(out, "%3u: %*s", i, 2 * (int)labels[i].depth, "");
        write_instr(&w, instr);

        bool jumps = instr->op == VEC4_BRK || instr->op == VEC4_CONT;
        if (vec4_ops[instr->op].form == VEC4_FORM_CONTROL && instr->op != VEC4_ENDIF &&
            instr->op != VEC4_END)
            buffer_printf(out, " # to %u",
                          jumps ? labels[labels[i].target].target : labels[i].target);
        buffer_putc(out, '\n');
    }
}
