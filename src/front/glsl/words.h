/* The preprocessor's table of spellings. Every name and number in a shader passes through it, so
 * it hashes and compares blocks of sixteen bytes: that many past a spelling must be readable, which
 * the padding of sources ensures. */
#ifndef SHALE_FRONT_GLSL_WORDS_H
#define SHALE_FRONT_GLSL_WORDS_H

#include "front/glsl/preprocessor.h"

typedef struct prep_block {
    uint64_t halves[2];
} prep_block;

/* The first block of a spelling, with zeros after its end. */
static inline prep_block prep_load_block(const char *characters, size_t length)
{
    static const prep_block masks[2] = {{{UINT64_MAX, UINT64_MAX}}};
    prep_block block;
    prep_block mask;
    memcpy(&block, characters, sizeof block);
    memcpy(&mask, (const char *)masks + sizeof mask - MIN(length, sizeof mask), sizeof mask);
    return (prep_block){{block.halves[0] & mask.halves[0], block.halves[1] & mask.halves[1]}};
}

static inline bool prep_starts_with_block(const char *padded, prep_block block)
{
    prep_block own;
    memcpy(&own, padded, sizeof own);
    return own.halves[0] == block.halves[0] && own.halves[1] == block.halves[1];
}

static inline uint64_t prep_hash_block(uint64_t hash, prep_block block)
{
    return hash_word(hash + block.halves[1], block.halves[0]);
}

static inline prep_word **prep_bucket(const glsl_preprocessor *pp, uint64_t hash)
{
    return &pp->buckets[hash >> pp->bucket_shift];
}

/* The word of a spelling that is shorter than a block, or null. */
static inline prep_word *prep_find_short(const glsl_preprocessor *pp, const char *characters,
                                         size_t length)
{
    prep_block block = prep_load_block(characters, length);
    prep_word *word = *prep_bucket(pp, prep_hash_block(0, block));
    while (word && !prep_starts_with_block(word->spelling, block))
        word = word->next;
    return word;
}

void prep_init_words(glsl_preprocessor *pp, size_t source_bytes);

/* The two halves of prep_intern(). */
prep_word *prep_add_short(glsl_preprocessor *pp, const char *characters, size_t length);
prep_word *prep_intern_long(glsl_preprocessor *pp, const char *characters, size_t length);

static inline prep_word *prep_intern(glsl_preprocessor *pp, const char *characters, size_t length)
{
    if (length >= sizeof(prep_block))
        return prep_intern_long(pp, characters, length);
    prep_word *word = prep_find_short(pp, characters, length);
    return word ? word : prep_add_short(pp, characters, length);
}

#endif
