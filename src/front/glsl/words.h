/* The preprocessor's table of spellings. Every name and number in a shader passes through it, so
 * it hashes and compares eight bytes at a time: sixteen past a spelling must be readable, which
 * the padding of sources ensures. */
#ifndef SHALE_FRONT_GLSL_WORDS_H
#define SHALE_FRONT_GLSL_WORDS_H

#include "front/glsl/preprocessor.h"

enum {
    PP_CHUNK = sizeof(uint64_t),
    PP_HEAD = 2 * PP_CHUNK,
};

/* Up to eight characters, with zeros in place of the others. */
static inline uint64_t pp_load_chunk(const char *characters, size_t length)
{
    static const uint8_t masks[2 * PP_CHUNK] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t chunk;
    uint64_t mask;
    memcpy(&chunk, characters, PP_CHUNK);
    memcpy(&mask, masks + PP_CHUNK - MIN(length, PP_CHUNK), PP_CHUNK);
    return chunk & mask;
}

static inline void pp_load_head(uint64_t head[2], const char *characters, size_t length)
{
    static const uint8_t masks[2 * PP_HEAD] = {255, 255, 255, 255, 255, 255, 255, 255,
                                               255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t mask[2];
    memcpy(head, characters, PP_HEAD);
    memcpy(mask, masks + PP_HEAD - MIN(length, PP_HEAD), PP_HEAD);
    head[0] &= mask[0];
    head[1] &= mask[1];
}

static inline uint64_t pp_hash_head(const uint64_t head[2])
{
    return hash_word(hash_word(0, head[1]), head[0]);
}

static inline bool pp_has_head(const pp_word *word, const uint64_t head[2])
{
    return ((word->head[0] ^ head[0]) | (word->head[1] ^ head[1])) == 0;
}

static inline bool pp_has_same_tail(const pp_word *word, const char *characters)
{
    for (size_t done = PP_HEAD; done < word->length; done += PP_CHUNK) {
        if (pp_load_chunk(characters + done, word->length - done) !=
            pp_load_chunk(word->spelling + done, PP_CHUNK))
            return false;
    }
    return true;
}

/* The slot that holds a spelling's word, or the empty one where it would go. */
static inline uint32_t *pp_find_slot(const glsl_preprocessor *pp, const char *characters,
                                     size_t length)
{
    uint64_t head[2];
    pp_load_head(head, characters, length);
    uint64_t hash = pp_hash_head(head);
    for (size_t done = PP_HEAD; done < length; done += PP_CHUNK)
        hash = hash_word(hash, pp_load_chunk(characters + done, length - done));

    for (uint32_t index = (uint32_t)(hash >> pp->slot_shift);;
         index = (index + 1) & pp->slot_mask) {
        uint32_t *slot = &pp->slots[index];
        if (*slot == 0)
            return slot;
        const pp_word *word = &pp->words.items[*slot - 1];
        if (pp_has_head(word, head) && word->length == length && pp_has_same_tail(word, characters))
            return slot;
    }
}

void pp_init_words(glsl_preprocessor *pp, size_t source_bytes);
uint32_t pp_add_word(glsl_preprocessor *pp, uint32_t *slot, const char *characters,
                     uint32_t length);

static inline uint32_t pp_intern(glsl_preprocessor *pp, const char *characters, uint32_t length)
{
    uint32_t *slot = pp_find_slot(pp, characters, length);
    return *slot != 0 ? *slot - 1 : pp_add_word(pp, slot, characters, length);
}

#endif
