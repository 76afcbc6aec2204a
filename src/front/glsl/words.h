/* The preprocessor's table of spellings. Every name and number in a shader passes through it, so
 * it hashes and compares blocks of sixteen bytes: that many past a spelling must be readable, which
 * the padding of sources ensures. */
#ifndef SHALE_FRONT_GLSL_WORDS_H
#define SHALE_FRONT_GLSL_WORDS_H

#include "front/glsl/preprocessor.h"

typedef struct pp_block {
    uint64_t halves[2];
} pp_block;

/* The first block of a spelling, with zeros after its end. */
static inline pp_block pp_load_block(const char *characters, size_t length)
{
    static const pp_block masks[2] = {{{UINT64_MAX, UINT64_MAX}}};
    pp_block block;
    pp_block mask;
    memcpy(&block, characters, sizeof block);
    memcpy(&mask, (const char *)masks + sizeof mask - MIN(length, sizeof mask), sizeof mask);
    return (pp_block){{block.halves[0] & mask.halves[0], block.halves[1] & mask.halves[1]}};
}

static inline bool pp_starts_with_block(const char *padded, pp_block block)
{
    pp_block own;
    memcpy(&own, padded, sizeof own);
    return own.halves[0] == block.halves[0] && own.halves[1] == block.halves[1];
}

static inline uint64_t pp_hash_block(uint64_t hash, pp_block block)
{
    return hash_word(hash + block.halves[1], block.halves[0]);
}

static inline pp_word **pp_bucket(const glsl_preprocessor *pp, uint64_t hash)
{
    return &pp->buckets[hash >> pp->bucket_shift];
}

/* The word of a spelling that is shorter than a block, or null. */
static inline pp_word *pp_find_short(const glsl_preprocessor *pp, const char *characters,
                                     size_t length)
{
    pp_block block = pp_load_block(characters, length);
    pp_word *word = *pp_bucket(pp, pp_hash_block(0, block));
    while (word && !pp_starts_with_block(word->spelling, block))
        word = word->next;
    return word;
}

void pp_init_words(glsl_preprocessor *pp, size_t source_bytes);

/* The two halves of pp_intern(). */
pp_word *pp_add_short(glsl_preprocessor *pp, const char *characters, size_t length);
pp_word *pp_intern_long(glsl_preprocessor *pp, const char *characters, size_t length);

static inline pp_word *pp_intern(glsl_preprocessor *pp, const char *characters, size_t length)
{
    if (length >= sizeof(pp_block))
        return pp_intern_long(pp, characters, length);
    pp_word *word = pp_find_short(pp, characters, length);
    return word ? word : pp_add_short(pp, characters, length);
}

#endif
