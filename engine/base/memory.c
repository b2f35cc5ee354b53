#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 64, LARGE = 2 * LARGE_PAGE - 4096 };

void (*pw_on_large_block)(void *memory);

static void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("pickwire: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void *announce(void *memory, size_t size) {
    if (memory && size >= LARGE && pw_on_large_block) pw_on_large_block(memory);
    return memory;
}

size_t pw_roomy_size(size_t size) {
    if (size < LARGE_PAGE) return size;
    return (size + MALLOC_OVERHEAD + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE - MALLOC_OVERHEAD;
}

void *pw_try_alloc_sparse(size_t count, size_t size) { return calloc(count ? count : 1, size); }

void *pw_alloc_sparse(size_t count, size_t size) { return or_exit(pw_try_alloc_sparse(count, size)); }

void *pw_try_alloc(size_t count, size_t size) { return announce(pw_try_alloc_sparse(count, size), count * size); }

void *pw_alloc(size_t count, size_t size) { return or_exit(pw_try_alloc(count, size)); }

void *pw_try_realloc(void *memory, size_t count, size_t size) {
    return count > SIZE_MAX / size ? NULL : announce(realloc(memory, count ? count * size : 1), count * size);
}

void *pw_realloc(void *memory, size_t count, size_t size) { return or_exit(pw_try_realloc(memory, count, size)); }

void *pw_copy(const void *memory, size_t count, size_t size) {
    return memory ? memcpy(pw_realloc(NULL, count, size), memory, count * size) : NULL;
}
