/* The public view of facts. */
#include "base/fact.h"
#include "shale/shale.h"

shale_fact_kind shale_fact_kind_of(const shale_fact *node)
{
    static const shale_fact_kind kinds[] = {
        [FACT_RECORD] = SHALE_FACT_RECORD, [FACT_LIST] = SHALE_FACT_LIST,
        [FACT_BOOL] = SHALE_FACT_BOOL,     [FACT_INTEGER] = SHALE_FACT_INTEGER,
        [FACT_REAL] = SHALE_FACT_REAL,     [FACT_STRING] = SHALE_FACT_STRING,
    };
    return node ? kinds[node->kind] : SHALE_FACT_NONE;
}

const shale_fact *shale_fact_at(const shale_fact *parent, size_t index)
{
    bool has_children = parent && (parent->kind == FACT_RECORD || parent->kind == FACT_LIST);
    return has_children && index < parent->children.count ? parent->children.items[index] : NULL;
}

const shale_fact *shale_fact_get(const shale_fact *record, const char *key)
{
    for (size_t i = 0; shale_fact_at(record, i); i++) {
        const shale_fact *member = shale_fact_at(record, i);
        if (member->key && strcmp(member->key, key) == 0)
            return member;
    }
    return NULL;
}

const char *shale_fact_key(const shale_fact *node)
{
    return node ? node->key : NULL;
}

int64_t shale_fact_integer(const shale_fact *node)
{
    return node && (node->kind == FACT_INTEGER || node->kind == FACT_BOOL) ? node->integer : 0;
}

double shale_fact_real(const shale_fact *node)
{
    return node && node->kind == FACT_REAL ? node->real : (double)shale_fact_integer(node);
}

const char *shale_fact_string(const shale_fact *node)
{
    return node && node->kind == FACT_STRING ? node->string : NULL;
}
