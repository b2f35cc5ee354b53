#include "app/heap.h"

#include "base/memory.h"
#include "platform/os/memory.h"

#include <stdlib.h>
#include <string.h>

// Scripts make and drop small tables by the million, which mimalloc does a good deal faster than malloc. But malloc
// grows a large block without copying it, and hands it back at once.
enum { LARGE = 1 << 20 };

#ifdef PW_USE_MIMALLOC
#include <mimalloc.h>

void pw_heap_trim(void) { mi_collect(true); }
static void *small_new(size_t size) { return mi_malloc(size); }
static void *small_resize(void *memory, size_t size) { return mi_realloc(memory, size); }
static void small_free(void *memory) { mi_free(memory); }
#else
void pw_heap_trim(void) {}
static void *small_new(size_t size) { return malloc(size); }
static void *small_resize(void *memory, size_t size) { return realloc(memory, size); }
static void small_free(void *memory) { free(memory); }
#endif

static _Thread_local size_t unchecked; // Growth since the last look at the headroom.

// After a refusal Lua collects its garbage and asks once more; after the second, it gets a step's worth to report the
// error with.
static bool may_grow(size_t more) {
    static _Thread_local bool refused;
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
    void *moved = size < LARGE ? small_new(size) : pw_try_realloc(NULL, size, 1);
    if (moved && memory) {
        memcpy(moved, memory, PW_MIN(held, size));
        release(memory, held);
    }
    return moved;
}

void *pw_heap_allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused;
    if (!size) {
        if (memory) release(memory, old_size);
        return NULL;
    }
    if (memory) return resize(memory, old_size, size);
    if (size >= LARGE || unchecked + size >= PW_HEADROOM_STEP) return resize(NULL, 0, size);
    unchecked += size;
    return small_new(size);
}
