/* The preprocessor's table of spellings. Every name and number in a shader passes through it, so
 * it hashes and compares eight bytes at a time: that many past a spelling must be readable, which
 * the padding of sources ensures. */
#ifndef SHALE_FRONT_GLSL_WORDS_H
#define SHALE_FRONT_GLSL_WORDS_H

#include "front/glsl/preprocessor.h"

enum {
    PP_CHUNK = sizeof(uint64_t)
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

static inline bool pp_has_same_tail(const pp_word *word, const char *characters)
{
    for (size_t done = PP_CHUNK; done < word->length; done += PP_CHUNK) {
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
    uint64_t head = pp_load_chunk(characters, length);
    uint64_t hash = hash_word(0, head);
    for (size_t done = PP_CHUNK; done < length; done += PP_CHUNK)
        hash = hash_word(hash, pp_load_chunk(characters + done, length - done));

    for (uint32_t index = (uint32_t)(hash >> pp->slot_shift);;
         index = (index + 1) & pp->slot_mask) {
        uint32_t *slot = &pp->slots[index];
        if (*slot == 0)
            return slot;
        const pp_word *word = &pp->words.items[*slot - 1];
        if (word->head == head && word->length == length &&
            (length <= PP_CHUNK || pp_has_same_tail(word, characters)))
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
