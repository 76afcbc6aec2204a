/* Parses a whole shader. The parser checks only what it needs to build the IR, and leaves the rest
 * to the validator. */
#include "ir/text.h"
#include "ir/text/reader.h"
#include "ir/validate.h"

/* header: 'shale-ir' version, then on the next line 'stage' stage (property '=' value)* */
static void read_header(ir_reader *r)
{
    reader_skip(r, 0);
    reader_skip_empty_lines(r);
    if (!reader_accept(r, "shale-ir"))
        fail_at(r->ctx, reader_loc(r), "IR text starts with 'shale-ir %d'", IR_TEXT_VERSION);
    source_loc loc = reader_loc(r);
    uint32_t version = read_count(r, UINT32_MAX);
    if (version != IR_TEXT_VERSION)
        fail_at(r->ctx, loc, "this is version %u of IR text; only version %d can be read", version,
                IR_TEXT_VERSION);
    read_line_end(r);

    loc = reader_loc(r);
    reader_expect(r, "stage");
    r->shader = ir_new_shader(r->ctx, (ir_stage)read_listed(r, ir_stage_words, "a stage"));
    r->shader->loc = loc;
    while (!reader_at_line_end(r)) {
        ir_property property = (ir_property)read_listed(r, ir_property_words, "a property");
        r->shader->properties[property] = read_field(r, ir_property_field(property), UINT32_MAX);
    }
    read_line_end(r);
}

static void read_declaration(ir_reader *r)
{
    source_loc loc = reader_loc(r);
    if (reader_accept(r, "function")) {
        ir_read_function(r);
    } else if (reader_accept(r, "struct")) {
        ir_read_struct(r, false);
    } else if (reader_accept(r, "block")) {
        ir_read_struct(r, true);
    } else {
        ir_mode mode = (ir_mode)read_listed(r, ir_mode_words, "a variable, structure or function");
        if (mode == IR_MODE_LOCAL)
            fail_at(r->ctx, loc, "a local variable belongs in a function");
        ir_read_variable(r, mode, NULL);
    }
    read_line_end(r);
}

static void resolve_forward_names(ir_reader *r)
{
    for (uint32_t i = 0; i < r->bindings.count; i++) {
        const ir_binding *binding = r->bindings.items[i];
        if (!binding->is_defined)
            fail_at(r->ctx, binding->first_use, "'%s' is not defined", binding->written);
        if (!r->shader->entry && strcmp(binding->written, "main") == 0)
            r->shader->entry = binding->function;
    }
    for (uint32_t i = 0; i < r->calls.count; i++)
        r->calls.items[i].call->callee = r->calls.items[i].callee->function;
    if (!r->shader->entry)
        fail_at(r->ctx, r->shader->loc, "no function is called 'main' or marked 'entry'");
}

ir_shader *ir_parse(context *ctx, const source_file *file)
{
    arena_mark mark = arena_save(&ctx->scratch);
    ir_reader r = {.ctx = ctx, .file = file, .next = file->bytes};
    read_header(&r);
    while (r.next < file->bytes + file->size)
        read_declaration(&r);
    resolve_forward_names(&r);
    arena_restore(&ctx->scratch, mark);

    ir_validate(r.shader, NULL);
    return r.shader;
}
