/* Facts: the tree of named values in which a compilation describes its result. It has the shape of
 * JSON, so that the library can report anything without a writer, or an API call for each thing. */
#ifndef SHALE_BASE_FACT_H
#define SHALE_BASE_FACT_H

#include "base/vec.h"

typedef enum fact_kind {
    FACT_RECORD,
    FACT_LIST,
    FACT_BOOL,
    FACT_INTEGER,
    FACT_REAL,
    FACT_STRING,
} fact_kind;

typedef struct shale_fact fact;

struct shale_fact {
    const char *key; /* null in a list */
    fact_kind kind;
    arena *memory;
    union {
        VEC(fact *) children;
        int64_t integer; /* also a bool */
        double real;
        const char *string;
    };
};

fact *fact_new_record(arena *memory);

/* Each appends to a record, or with a null key to a list. Keys and strings are not copied. */
fact *fact_add_record(fact *parent, const char *key);
fact *fact_add_list(fact *parent, const char *key);
void fact_add_bool(fact *parent, const char *key, bool value);
void fact_add_integer(fact *parent, const char *key, int64_t value);
void fact_add_real(fact *parent, const char *key, double value);
void fact_add_string(fact *parent, const char *key, const char *value);

#endif
