#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

enum { LARGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 64, LARGE = 2 * LARGE_PAGE - 4096 };

static void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("pickwire: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

// Left to itself, glibc comes to keep blocks of up to 32 MB in its heap, where they stay resident after they are freed.
void pw_memory_init(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    mallopt(M_ARENA_MAX, 2);
#endif
}

// Large pages make a large array several times cheaper to touch for the first time, and to read at random.
static void *with_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    if (memory && size >= LARGE) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE), before = (uintptr_t)memory % page;
        madvise((char *)memory - before, malloc_usable_size(memory) + before, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

size_t pw_roomy_size(size_t size) {
    if (size < LARGE_PAGE) return size;
    return (size + MALLOC_OVERHEAD + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE - MALLOC_OVERHEAD;
}

void *pw_try_alloc_sparse(size_t count, size_t size) { return calloc(count ? count : 1, size); }

void *pw_alloc_sparse(size_t count, size_t size) { return or_exit(pw_try_alloc_sparse(count, size)); }

void *pw_try_alloc(size_t count, size_t size) {
    return with_large_pages(pw_try_alloc_sparse(count, size), count * size);
}

void *pw_alloc(size_t count, size_t size) { return or_exit(pw_try_alloc(count, size)); }

void *pw_try_realloc(void *memory, size_t count, size_t size) {
    return count > SIZE_MAX / size ? NULL : with_large_pages(realloc(memory, count ? count * size : 1), count * size);
}

void *pw_realloc(void *memory, size_t count, size_t size) { return or_exit(pw_try_realloc(memory, count, size)); }

size_t pw_heap_size(void) {
#ifdef __GLIBC__
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
#else
    return 0;
#endif
}

void *pw_copy(const void *memory, size_t count, size_t size) {
    return memory ? memcpy(pw_realloc(NULL, count, size), memory, count * size) : NULL;
}
