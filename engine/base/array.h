// Growable arrays. A zeroed array is empty and ready. The macros evaluate `array` more than once.
#pragma once
#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define PW_ARRAY(Type)                                                                                                 \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

typedef PW_ARRAY(uint32_t) PwIndices;

// Makes room for `total` items. The try form returns false when memory is short and leaves the array as it was.
#define pw_array_reserve(array, total)                                                                                 \
    ((total) > (array)->capacity                                                                                       \
         ? (void)((array)->items = pw_array_grow((array)->items, &(array)->capacity, total, sizeof *(array)->items))   \
         : (void)0)
#define pw_array_try_reserve(array, total)                                                                             \
    ((total) <= (array)->capacity ||                                                                                   \
     ((array)->items = pw_array_try_grow((array)->items, &(array)->capacity, total, sizeof *(array)->items),           \
      (total) <= (array)->capacity))

#define pw_array_push(array, ...)                                                                                      \
    (pw_array_reserve(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),                      \
     (void)(array)->count++)
// Gives back the room that is not in use.
#define pw_array_shrink(array)                                                                                         \
    ((array)->items = pw_realloc((array)->items, (array)->count, sizeof *(array)->items),                              \
     (void)((array)->capacity = (array)->count))
#define pw_array_free(array)                                                                                           \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

void *pw_array_grow(void *items, size_t *capacity, size_t total, size_t size) __attribute__((returns_nonnull));
void *pw_array_try_grow(void *items, size_t *capacity, size_t total, size_t size);
