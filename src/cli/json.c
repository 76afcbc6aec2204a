#include "cli/json.h"

#include "cli/tasks.h"

#include <math.h>
#include <stdlib.h>

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;

    for (char *at = ascii; *at; at++) {
        if ((uint8_t)*at >= 0x80)
            *at = '?';
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *json_from_children(const shale_fact *parent, json_t *value)
{
    for (size_t i = 0; shale_fact_at(parent, i); i++) {
        const shale_fact *child = shale_fact_at(parent, i);
        if (json_is_array(value))
            json_array_append_new(value, json_from_fact(child));
        else
            json_object_set_new(value, shale_fact_key(child), json_from_fact(child));
    }
    return value;
}

/* JSON has no number for these. */
static json_t *json_from_real(double value)
{
    if (isnan(value))
        return json_string("nan");
    if (isinf(value))
        return json_string(value > 0 ? "inf" : "-inf");
    return json_real(value);
}

json_t *json_from_fact(const shale_fact *root)
{
    switch (shale_fact_kind_of(root)) {
    case SHALE_FACT_RECORD:
        return json_from_children(root, json_object());
    case SHALE_FACT_LIST:
        return json_from_children(root, json_array());
    case SHALE_FACT_BOOL:
        return json_boolean(shale_fact_integer(root));
    case SHALE_FACT_INTEGER:
        return json_integer(shale_fact_integer(root));
    case SHALE_FACT_REAL:
        return json_from_real(shale_fact_real(root));
    case SHALE_FACT_STRING:
        return json_text(shale_fact_string(root));
    default:
        return json_null();
    }
}

json_t *json_file_record(const char *name, const char *error)
{
    json_t *record = json_pack("{so sb}", "file", json_text(name), "ok", error == NULL);
    if (error) {
        char *first_line = must_have(strndup(error, strcspn(error, "\n")));
        json_object_set_new(record, "error", json_text(first_line));
        free(first_line);
    }
    return record;
}

json_t *json_from_line(context *ctx, const char *path, const file_line *line)
{
    json_error_t error;
    json_t *record = json_loadb(line->text, line->size, 0, &error);
    if (json_is_object(record))
        return record;

    const char *reason = record ? "expected a JSON object" : error.text;
    source_loc offset = record ? 0 : (source_loc)MAX(error.position - 1, 0);
    json_decref(record);
    const source_file *file = source_add_text(ctx, path, line->text, line->size, line->number);
    fail_at(ctx, file->start + offset, "%s", reason);
}

const char *json_find_non_integer(json_t *value, const char *const *keys)
{
    for (const char *const *key = keys; *key; key++) {
        const json_t *member = json_object_get(value, *key);
        if (member && !json_is_integer(member))
            return *key;
    }

    const char *found = NULL;
    for (size_t i = 0; !found && i < json_array_size(value); i++)
        found = json_find_non_integer(json_array_get(value, i), keys);
    for (void *at = json_object_iter(value); !found && at; at = json_object_iter_next(value, at))
        found = json_find_non_integer(json_object_iter_value(at), keys);
    return found;
}

const char *json_text_of(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

void json_print_line(const json_t *value, FILE *out)
{
    json_dumpf(value, out, 0);
    fputc('\n', out);
}

json_t *json_stages(const shale_job *job)
{
    json_t *stages = json_array();
    for (size_t i = 0; shale_output_at(job, i); i++) {
        const shale_fact *statistics = shale_output_at(job, i)->statistics;
        for (size_t s = 0; shale_fact_at(statistics, s); s++)
            json_array_append_new(stages, json_from_fact(shale_fact_at(statistics, s)));
    }
    return stages;
}
