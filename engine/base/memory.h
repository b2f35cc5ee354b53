// Allocation. Everything here is released with free().
//
// Memory whose size a file or a script dictates comes from pw_try_alloc, and its lack is an ordinary error.
// The rest is bookkeeping with no useful way to go on without it, so its lack ends the program with a message;
// platform/os/memory.h sees to it that scripts and files are refused before that.
#pragma once
#include <stddef.h>

#define PW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PW_CLAMP(value, low, high) PW_MIN(PW_MAX(value, low), high)

// If the program sets this, it is told of each block of several megabytes that is not sparse.
extern void (*pw_on_large_block)(void *memory);

// Zeroed. NULL only when the memory is not to be had; a count of 0 is fine.
void *pw_try_alloc(size_t count, size_t size);
// Zeroed, never NULL.
void *pw_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
// The same, for a large array of which little may ever be touched: only those parts then take up memory.
void *pw_try_alloc_sparse(size_t count, size_t size);
void *pw_alloc_sparse(size_t count, size_t size) __attribute__((returns_nonnull));
// The new part is not zeroed. The first form leaves `memory` as it is when it returns NULL; the second never does.
void *pw_try_realloc(void *memory, size_t count, size_t size);
void *pw_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
// A size of at least `size` for a block that will grow again. A large one then fills whole large pages, which the
// system can align, and move without splitting them.
size_t pw_roomy_size(size_t size);
// A copy of `count` items, or NULL if `memory` is NULL.
void *pw_copy(const void *memory, size_t count, size_t size);
