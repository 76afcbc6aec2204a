/* The preprocessor's other outlet: lexemes back into text. */
#include "front/glsl/preprocessor.h"

typedef struct text_writer {
    glsl_preprocessor *pp;
    buffer *out;
    const source_file *file; /* these two say which line is being written */
    uint32_t offset;
    bool is_line_empty;
    prep_lexeme last;
} text_writer;

static void end_line(text_writer *writer)
{
    buffer_putc(writer->out, '\n');
    writer->is_line_empty = true;
}

/* Writes the line breaks up to a place. Included text simply starts on a line of its own. */
static void move_to(text_writer *writer, source_loc loc)
{
    const source_file *file = writer->file;
    if (loc < file->start || loc - file->start > file->size) {
        if (!writer->is_line_empty)
            end_line(writer);
        writer->file = source_locate(writer->pp->ctx, loc).file;
        writer->offset = loc - writer->file->start;
        return;
    }
    for (; file->start + writer->offset < loc; writer->offset++) {
        const char *at = file->bytes + writer->offset;
        if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n'))
            end_line(writer);
    }
}

static void write_directive(void *data, source_loc loc, const char *text, size_t length)
{
    text_writer *writer = data;
    move_to(writer, loc);
    if (!writer->is_line_empty)
        end_line(writer);
    buffer_append(writer->out, text, length);
    writer->is_line_empty = false;
}

/* Brackets and separators never merge with a neighbour. Other pairs may, unless they touched in the
 * source too. */
static bool needs_space(const glsl_preprocessor *pp, prep_lexeme left, prep_lexeme right)
{
    const char *first = prep_spelling(pp, left);
    const char *separators = "()[]{},;";
    if (right.follows_space)
        return true;
    if (strchr(separators, *first) || strchr(separators, *prep_spelling(pp, right)))
        return false;
    return left.loc + strlen(first) != right.loc || left.loc == NO_LOC;
}

void glsl_preprocess_to_text(context *ctx, const source_file *file, ir_stage stage,
                             const glsl_options *options, buffer *out)
{
    glsl_dialect dialect;
    glsl_preprocessor *pp = prep_create(ctx, file, stage, options, &dialect);
    text_writer writer = {.pp = pp, .out = out, .file = file, .is_line_empty = true};
    pp->keep_directive = write_directive;
    pp->keep_data = &writer;
    prep_read_version(pp);
    prep_define_options(pp);

    for (;;) {
        prep_lexeme written = prep_next_written(pp);
        uint32_t expanded_count = pp->expanded_count;
        prep_lexeme lexeme = prep_expand(pp, written);
        move_to(&writer, lexeme.loc);
        if (lexeme.kind == TOKEN_END)
            break;

        /* The place of a lexeme from a macro says nothing of its neighbours. */
        if (pp->pending.count > 0 || pp->expanded_count != expanded_count)
            lexeme.loc = NO_LOC;
        if (!writer.is_line_empty && needs_space(pp, writer.last, lexeme))
            buffer_putc(out, ' ');
        buffer_puts(out, prep_spelling(pp, lexeme));
        writer.is_line_empty = false;
        writer.last = lexeme;
    }
    if (!writer.is_line_empty)
        end_line(&writer);
}
