/* The command's JSON. */
#ifndef SHALE_CLI_JSON_H
#define SHALE_CLI_JSON_H

#include "cli/files.h"
#include "shale/shale.h"

#include <jansson.h>
#include <stdio.h>

/* A string. Bytes that are not UTF-8, as in a Latin-1 path, become question marks. */
json_t *json_text(const char *text);

json_t *json_from_fact(const shale_fact *root);

/* The statistics of all stages of a job that has compiled. */
json_t *json_stages(const shale_job *job);

/* {"file": name, "ok": ...}, with the first line of the error, if there is one. */
json_t *json_file_record(const char *name, const char *error);

/* The object on a line of JSON Lines. Anything else ends in fail_at(). */
json_t *json_from_line(context *ctx, const char *path, const file_line *line);

/* The first key, at any depth, that is one of `keys` (which null ends) but holds no integer; or
 * null. jansson would read such a value as 0. */
const char *json_find_non_integer(json_t *value, const char *const *keys);

/* A member that is a string, or else "". */
const char *json_text_of(const json_t *record, const char *key);

void json_print_line(const json_t *value, FILE *out);

#endif
