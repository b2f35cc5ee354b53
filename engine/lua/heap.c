#include "lua/heap.h"

#include "base/headroom.h"
#include "base/memory.h"

#include <lua.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Scripts make and drop small tables by the million, which mimalloc does a good deal faster than malloc. But malloc
// grows a large block without copying it, and hands it back at once.
enum { LARGE = 1 << 20 };

#ifdef PW_USE_MIMALLOC
#include <mimalloc.h>
#include <sys/mman.h>

// Objects' handles last, and every collection visits them all. Kept apart from the tables that come and go, they lie
// side by side in the order of those visits.
static mi_heap_t *for_userdata, *for_the_rest;

// Gives mimalloc its first region. Large pages spare a script that grows most of its page faults; one that stays small
// never gets to them.
static void offer_region(void) {
    enum { SIZE = 64 << 20, ALIGNMENT = 32 << 20, SMALL_PAGES = 4 << 20 }; // mimalloc's segments have that alignment.
    char *pages = mmap(NULL, SIZE + ALIGNMENT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return;
    size_t before = -(uintptr_t)pages % ALIGNMENT;
    munmap(pages, before);
    munmap(pages + before + SIZE, ALIGNMENT - before);
#ifdef MADV_HUGEPAGE
    madvise(pages + before + SMALL_PAGES, SIZE - SMALL_PAGES, MADV_HUGEPAGE);
#endif
    mi_manage_os_memory(pages + before, SIZE, false, false, true, -1);
}

void pw_lua_prepare_heap(void) {
    // Freed pages wait so many milliseconds: enough for a busy script to use them again, and too few to raise the peak.
    mi_option_set(mi_option_decommit_delay, 3);
    mi_option_set(mi_option_decommit_extend_delay, 0);
    offer_region();
    for_userdata = mi_heap_new();
    for_the_rest = mi_heap_get_default();
    if (!for_userdata) for_userdata = for_the_rest;
}

void pw_lua_trim_heap(void) {
    mi_heap_collect(for_userdata, true);
    mi_collect(true);
}

static void *small_new(size_t size, size_t kind) {
    return mi_heap_malloc(kind == LUA_TUSERDATA ? for_userdata : for_the_rest, size);
}
static void *small_resize(void *memory, size_t size) { return mi_realloc(memory, size); }
static void small_free(void *memory) { mi_free(memory); }
#else
void pw_lua_prepare_heap(void) {}
void pw_lua_trim_heap(void) {}
static void *small_new(size_t size, size_t kind) { return (void)kind, malloc(size); }
static void *small_resize(void *memory, size_t size) { return realloc(memory, size); }
static void small_free(void *memory) { free(memory); }
#endif

static size_t unchecked; // Growth since the last look at the headroom.

// After a refusal Lua collects its garbage and asks once more; after the second, it gets a step's worth to report the
// error with.
static bool may_grow(size_t more) {
    static bool refused;
    if ((unchecked += more) < PW_HEADROOM_STEP) return true;
    bool room = pw_has_last_room(more);
    refused = !room && !refused;
    unchecked = refused ? PW_HEADROOM_STEP : 0;
    return room;
}

static void release(void *memory, size_t size) {
    if (size < LARGE)
        small_free(memory);
    else
        free(memory);
}

__attribute__((noinline)) static void *resize(void *memory, size_t held, size_t size) {
    if (size > held && !may_grow(size - held)) return NULL;
    if (held < LARGE && size < LARGE) return small_resize(memory, size);
    if (held >= LARGE && size >= LARGE) return pw_try_realloc(memory, size, 1);
    void *moved = size < LARGE ? small_resize(NULL, size) : pw_try_realloc(NULL, size, 1);
    if (moved && memory) {
        memcpy(moved, memory, PW_MIN(held, size));
        release(memory, held);
    }
    return moved;
}

// For a new block, Lua gives its kind in the place of the old size.
void *pw_lua_allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused;
    if (!size) {
        if (memory) release(memory, old_size);
        return NULL;
    }
    if (memory) return resize(memory, old_size, size);
    if (size >= LARGE || unchecked + size >= PW_HEADROOM_STEP) return resize(NULL, 0, size);
    unchecked += size;
    return small_new(size, old_size);
}
