/* Growable arrays in an arena. A zeroed vector is empty, and growing moves the items. */
#ifndef SHALE_BASE_VEC_H
#define SHALE_BASE_VEC_H

#include "base/arena.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* The macros evaluate `vec` more than once. */
#define VEC_RESERVE(memory, vec, needed)                                                           \
    ((needed) > (vec)->capacity                                                                    \
         ? (void)((vec)->items = vec_grow(memory, (vec)->items, (vec)->count, &(vec)->capacity,    \
                                          needed, sizeof *(vec)->items))                           \
         : (void)0)

#define VEC_PUSH(memory, vec, ...)                                                                 \
    (VEC_RESERVE(memory, vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__),       \
     (void)(vec)->count++)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_POP(vec) ((vec)->items[--(vec)->count])

void *vec_grow(arena *memory, const void *items, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size);

#endif
