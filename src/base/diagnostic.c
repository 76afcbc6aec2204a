#include "base/diagnostic.h"

#include "base/context.h"

enum {
    EXCERPT_REACH = 100, /* bytes on each side of the caret, since a minified shader is one line */
    LONGEST_CHAIN = 4,   /* of notes about macros, and of those about #include */
};

static void render_excerpt(buffer *out, const source_place *place)
{
    const char *line_end = place->line_text + place->line_bytes;
    const char *caret = MIN(place->file->bytes + place->offset, line_end);
    const char *first = caret - MIN(caret - place->line_text, EXCERPT_REACH);
    const char *last = caret + MIN(line_end - caret, EXCERPT_REACH);
    while (first < caret && is_utf8_continuation(*first))
        first++;
    while (last > caret && is_utf8_continuation(*last))
        last--;

    buffer_puts(out, first > place->line_text ? "..." : "");
    for (const char *at = first; at < last; at++) {
        /* A control character in a shader must not drive the user's terminal. */
        bool is_control = ((uint8_t)*at < ' ' && *at != '\t') || *at == 0x7f;
        buffer_append(out, is_control ? "?" : at, 1);
    }
    buffer_puts(out, last < line_end ? "...\n" : "\n");

    buffer_puts(out, first > place->line_text ? "   " : "");
    for (const char *at = first; at < caret; at++) {
        if (!is_utf8_continuation(*at))
            buffer_puts(out, *at == '\t' ? "\t" : " ");
    }
    buffer_puts(out, "^\n");
}

static bool repeats_place(const context *ctx, const diagnostic *entry)
{
    if (entry->level != SEVERITY_NOTE || ctx->diagnostics.count == 0)
        return false;
    const source_place *last = &VEC_LAST(&ctx->diagnostics).place;
    return last->file == entry->place.file && last->offset == entry->place.offset;
}

static const char *render(context *ctx, const diagnostic *entry)
{
    static const char *const severity_names[] = {"error", "warning", "note"};
    const source_place *place = &entry->place;
    buffer out = {.memory = &ctx->memory};

    if (place->line_text)
        buffer_printf(&out, "%s:%u:%u: ", place->path, place->line, place->column);
    else if (place->line > 0)
        buffer_printf(&out, "%s:%u: ", place->path, place->line);
    else if (place->file)
        buffer_printf(&out, "%s: ", place->path);
    buffer_printf(&out, "%s: %s\n", severity_names[entry->level], entry->message);
    if (place->line_text && !repeats_place(ctx, entry))
        render_excerpt(&out, place);
    return buffer_string(&out);
}

static void add(context *ctx, severity level, source_loc loc, const char *message)
{
    diagnostic entry = {.level = level, .place = source_locate(ctx, loc), .message = message};
    const source_place *place = &entry.place;
    if (place->file && place->file->counts_words && place->offset > 0)
        entry.message = arena_printf(&ctx->memory, "%s (at word %u)", message, place->offset / 4);
    entry.rendered = render(ctx, &entry);
    VEC_PUSH(&ctx->memory, &ctx->diagnostics, entry);
}

void trace_include(context *ctx, const source_file *file, source_loc directive)
{
    VEC_PUSH(&ctx->memory, &ctx->origins,
             (text_origin){file->start, file->start + file->size, directive, NULL});
}

/* All that a macro gives stands at its use, so the macros within it come at that place too. */
void trace_macro(context *ctx, source_loc use, const char *name, source_loc definition)
{
    uint32_t count = ctx->origins.count;
    for (uint32_t i = count; i-- > 0 && ctx->origins.items[i].first == use;) {
        if (ctx->origins.items[i].cause == definition || count - i == LONGEST_CHAIN)
            return;
    }
    if (definition != NO_LOC)
        VEC_PUSH(&ctx->memory, &ctx->origins, (text_origin){use, use, definition, name});
}

static void add_macro_chain(context *ctx, source_loc loc)
{
    source_loc named[LONGEST_CHAIN];
    unsigned count = 0;
    for (uint32_t i = 0; i < ctx->origins.count && count < LONGEST_CHAIN; i++) {
        const text_origin *origin = &ctx->origins.items[i];
        bool is_new = origin->macro && origin->first == loc;
        for (unsigned k = 0; k < count; k++)
            is_new &= named[k] != origin->cause;
        if (!is_new)
            continue;
        add(ctx, SEVERITY_NOTE, origin->cause,
            arena_printf(&ctx->memory, "%s the macro '%s'",
                         count == 0 ? "this comes from" : "that uses", origin->macro));
        named[count++] = origin->cause;
    }
}

/* A file is traced before those that it includes. */
static void add_include_chain(context *ctx, source_loc loc)
{
    unsigned count = 0;
    for (uint32_t i = ctx->origins.count; i-- > 0 && count < LONGEST_CHAIN;) {
        const text_origin *origin = &ctx->origins.items[i];
        if (origin->macro || loc < origin->first || loc > origin->last)
            continue;
        loc = origin->cause;
        add(ctx, SEVERITY_NOTE, loc,
            count++ == 0 ? "the file is included here" : "that file is included here");
    }
}

void report_at(context *ctx, severity level, source_loc loc, const char *format, va_list arguments)
{
    if (level == SEVERITY_ERROR && ctx->error_count++ == ctx->limits.messages) {
        add(ctx, SEVERITY_ERROR, NO_LOC, "too many errors; stopping here");
        context_abandon(ctx);
    }
    if (level != SEVERITY_NOTE)
        ctx->is_muted = level == SEVERITY_WARNING && ++ctx->warning_count > ctx->limits.messages;
    if (ctx->is_muted)
        return;

    buffer message = {.memory = &ctx->memory};
    buffer_vprintf(&message, format, arguments);
    add(ctx, level, loc, buffer_string(&message));
    if (level != SEVERITY_NOTE) {
        add_macro_chain(ctx, loc);
        add_include_chain(ctx, loc);
    }
}

void error_at(context *ctx, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(ctx, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
}

void warning_at(context *ctx, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(ctx, SEVERITY_WARNING, loc, format, arguments);
    va_end(arguments);
}

void note_at(context *ctx, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(ctx, SEVERITY_NOTE, loc, format, arguments);
    va_end(arguments);
}

void fail_at(context *ctx, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(ctx, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
    context_abandon(ctx);
}

void fail_in_file(context *ctx, const char *path, const char *format, ...)
{
    source_loc loc = source_add_binary(ctx, path, "", 0)->start;
    va_list arguments;
    va_start(arguments, format);
    report_at(ctx, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
    context_abandon(ctx);
}
