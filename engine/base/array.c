#include "base/array.h"

static size_t next_capacity(size_t capacity, size_t total, size_t size) {
    size_t usual = capacity + capacity / 2 + 8;
    return total > usual ? total : pw_roomy_size(usual * size) / size;
}

void *pw_array_grow(void *items, size_t *capacity, size_t total, size_t size) {
    *capacity = next_capacity(*capacity, total, size);
    return pw_realloc(items, *capacity, size);
}

void *pw_array_try_grow(void *items, size_t *capacity, size_t total, size_t size) {
    size_t wanted = next_capacity(*capacity, total, size);
    void *grown = pw_try_realloc(items, wanted, size);
    if (!grown) return items;
    *capacity = wanted;
    return grown;
}
