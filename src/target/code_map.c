#include "target/code_map.h"

enum {
    CODE_MAP_VERSION = 1
};

fact *code_map_begin(context *ctx, fact *reflection)
{
    fact *map = fact_add_record(reflection, "code_map");
    fact_add_integer(map, "version", CODE_MAP_VERSION);
    fact *sources = fact_add_list(map, "sources");
    for (uint32_t i = 0; i < ctx->sources.count; i++) {
        const source_file *file = ctx->sources.items[i];
        fact *record = fact_add_record(sources, NULL);
        fact_add_string(record, "path", file->path);
        fact_add_integer(record, "first_line", file->first_line);
        fact_add_string(record, "text", file->is_binary ? "" : file->bytes);
    }
    return map;
}

void code_map_add_limit(fact *list, const char *name, uint32_t used, uint32_t available)
{
    fact *record = fact_add_record(list, NULL);
    fact_add_string(record, "name", name);
    fact_add_integer(record, "used", used);
    fact_add_integer(record, "available", available);
}

void code_map_add_operation(fact *list, context *ctx, const char *unit, const char *text,
                            source_loc loc)
{
    fact *record = fact_add_record(list, NULL);
    fact_add_string(record, "unit", unit);
    fact_add_string(record, "text", text);
    source_place place = source_locate(ctx, loc);
    for (uint32_t i = 0; i < ctx->sources.count && place.line_text; i++) {
        if (ctx->sources.items[i] == place.file) {
            fact_add_integer(record, "source", i);
            fact_add_integer(record, "offset", place.offset);
        }
    }
}
