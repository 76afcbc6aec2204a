#include "base/source.h"

#include "base/context.h"

/* What each further file counts for, so that many small includes meet the limit quickly too. */
enum {
    FILE_COST_BYTES = 1024
};

static source_file *add_source(context *ctx, const char *path, const void *bytes, size_t size)
{
    const source_file *last = ctx->sources.count > 0 ? VEC_LAST(&ctx->sources) : NULL;
    source_loc start = last ? last->start + last->size + 1 : 1;
    uint64_t earlier = start - 1 + (uint64_t)ctx->sources.count * FILE_COST_BYTES;
    if (size > ctx->limits.source_bytes || earlier > ctx->limits.source_bytes - size)
        fail_at(ctx, NO_LOC, "%s: the sources are larger than the limit 'source' of %u bytes", path,
                ctx->limits.source_bytes);

    char *copy = arena_alloc(&ctx->memory, size + SOURCE_PADDING);
    if (size > 0)
        memcpy(copy, bytes, size);
    memset(copy + size, 0, SOURCE_PADDING);

    source_file *file = ARENA_NEW(&ctx->memory, source_file);
    file->path = arena_string(&ctx->memory, path, strlen(path));
    file->bytes = copy;
    file->size = (uint32_t)size;
    file->start = start;
    VEC_PUSH(&ctx->memory, &ctx->sources, file);
    return file;
}

static bool starts_with(const char *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

const source_file *source_add_text(context *ctx, const char *path, const char *bytes, size_t size,
                                   uint32_t first_line)
{
    if (starts_with(bytes, size, "\xef\xbb\xbf")) {
        bytes += 3;
        size -= 3;
    }
    source_file *file = add_source(ctx, path, bytes, size);
    file->first_line = first_line;

    bool is_utf16 = starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
    if (is_utf16 || memchr(file->bytes, '\0', size)) {
        file->is_binary = true;
        fail_at(ctx, file->start, "%s",
                is_utf16 ? "the file is in UTF-16; save it as UTF-8"
                         : "the file holds NUL bytes, so it is binary or in UTF-16; text in "
                           "UTF-8 was expected");
    }
    return file;
}

source_file *source_add_binary(context *ctx, const char *path, const void *bytes, size_t size)
{
    source_file *file = add_source(ctx, path, bytes, size);
    file->is_binary = true;
    return file;
}

static source_file *file_holding(const context *ctx, source_loc loc)
{
    uint32_t low = 0;
    uint32_t high = ctx->sources.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (ctx->sources.items[middle]->start <= loc)
            low = middle;
        else
            high = middle;
    }
    return ctx->sources.items[low];
}

static void index_lines(context *ctx, source_file *file)
{
    VEC(uint32_t) starts = {0};
    VEC_PUSH(&ctx->memory, &starts, 0);
    for (uint32_t i = 0; i < file->size; i++) {
        char character = file->bytes[i];
        if (character == '\n' || (character == '\r' && file->bytes[i + 1] != '\n'))
            VEC_PUSH(&ctx->memory, &starts, i + 1);
    }
    file->line_starts = starts.items;
    file->line_count = starts.count;
}

static uint32_t line_holding(const source_file *file, uint32_t offset)
{
    uint32_t low = 0;
    uint32_t high = file->line_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (file->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void source_renumber(context *ctx, source_loc loc, const char *path, uint32_t line)
{
    source_file *file = file_holding(ctx, loc);
    VEC_PUSH(&ctx->memory, &file->marks, (source_mark){loc - file->start, line, path});
}

static void apply_mark(const source_file *file, source_place *place)
{
    uint32_t low = 0;
    for (uint32_t high = file->marks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (file->marks.items[middle].offset <= place->offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return;

    const source_mark *mark = &file->marks.items[low - 1];
    uint32_t marked_line =
        file->is_binary ? 0 : file->first_line + line_holding(file, mark->offset);
    place->line += mark->line - marked_line;
    if (mark->path)
        place->path = mark->path;
}

source_place source_locate(context *ctx, source_loc loc)
{
    if (loc == NO_LOC)
        return (source_place){0};

    source_file *file = file_holding(ctx, loc);
    source_place place = {
        .file = file, .path = file->path, .offset = MIN(loc - file->start, file->size)};
    if (file->is_binary) {
        apply_mark(file, &place);
        return place;
    }

    if (!file->line_starts)
        index_lines(ctx, file);
    uint32_t line = line_holding(file, place.offset);
    place.line = file->first_line + line;
    place.line_text = file->bytes + file->line_starts[line];
    place.line_bytes = (uint32_t)strcspn(place.line_text, "\r\n");
    place.column = 1;
    for (const char *at = place.line_text; at < file->bytes + place.offset; at++)
        place.column += !is_utf8_continuation(*at);
    apply_mark(file, &place);
    return place;
}
