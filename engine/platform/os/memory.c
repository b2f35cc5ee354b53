#include "platform/os/memory.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __linux__
#include <malloc.h>
#endif

enum { ENGINE_ROOM = 96 << 20, SCRIPT_ROOM = 64 << 20 };

static atomic_size_t promised, largest_job, unchecked;

// Large pages make a large array several times cheaper to touch for the first time, and to read at random.
static void use_large_pages(void *memory) {
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - before, malloc_usable_size(memory) + before, MADV_HUGEPAGE);
#endif
}

// Left to itself, glibc comes to keep blocks of up to 32 MB in its heap, where they stay resident after they are freed.
void pw_memory_init(void) {
    pw_on_large_block = use_large_pages;
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MXFAST, 0); // Or the millions of small blocks of a JSON tree are merged in a slow second pass.
#endif
}

size_t pw_heap_size(void) {
#ifdef __GLIBC__
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
#else
    return 0;
#endif
}

// Untouched memory costs nothing. What the system will not give, malloc may still hold from earlier use.
static bool is_available(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages != MAP_FAILED) return munmap(pages, size) == 0;
    void *volatile block = malloc(size);
    bool found = block;
    free(block);
    return found;
}

bool pw_has_last_room(size_t size) {
    return size < SIZE_MAX / 2 && is_available(size + ENGINE_ROOM + promised + largest_job);
}

bool pw_has_room(size_t size) {
    if (size < PW_HEADROOM_STEP && atomic_fetch_add(&unchecked, size) + size < PW_HEADROOM_STEP) return true;
    bool room = pw_has_last_room(size + SCRIPT_ROOM);
    if (room || pw_has_last_room(0)) unchecked = 0; // After a refusal, a message or a dialog can still be shown.
    return room;
}

void pw_headroom_keep(ptrdiff_t lasting, size_t job) {
    promised += (size_t)lasting;
    for (size_t seen = largest_job; seen < job && !atomic_compare_exchange_weak(&largest_job, &seen, job);) continue;
}
