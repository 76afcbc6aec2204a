#include "base/fact.h"

fact *fact_new_record(arena *memory)
{
    fact *record = ARENA_NEW(memory, fact);
    record->kind = FACT_RECORD;
    record->memory = memory;
    return record;
}

static fact *add(fact *parent, const char *key, fact_kind kind)
{
    assert(parent->kind == (key ? FACT_RECORD : FACT_LIST));
    fact *child = fact_new_record(parent->memory);
    child->key = key;
    child->kind = kind;
    VEC_PUSH(parent->memory, &parent->children, child);
    return child;
}

fact *fact_add_record(fact *parent, const char *key)
{
    return add(parent, key, FACT_RECORD);
}

fact *fact_add_list(fact *parent, const char *key)
{
    return add(parent, key, FACT_LIST);
}

void fact_add_bool(fact *parent, const char *key, bool value)
{
    add(parent, key, FACT_BOOL)->integer = value;
}

void fact_add_integer(fact *parent, const char *key, int64_t value)
{
    add(parent, key, FACT_INTEGER)->integer = value;
}

void fact_add_real(fact *parent, const char *key, double value)
{
    add(parent, key, FACT_REAL)->real = value;
}

void fact_add_string(fact *parent, const char *key, const char *value)
{
    add(parent, key, FACT_STRING)->string = value;
}
