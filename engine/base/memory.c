#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("pickwire: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void *pw_try_alloc(size_t count, size_t size) { return calloc(count ? count : 1, size); }

void *pw_alloc(size_t count, size_t size) { return or_exit(pw_try_alloc(count, size)); }

void *pw_realloc(void *memory, size_t count, size_t size) {
    return or_exit(count > SIZE_MAX / size ? NULL : realloc(memory, count ? count * size : 1));
}

void *pw_copy(const void *memory, size_t count, size_t size) {
    return memory ? memcpy(pw_realloc(NULL, count, size), memory, count * size) : NULL;
}
