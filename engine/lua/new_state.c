#include "lua/new_state.h"

#include "base/headroom.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef PW_USE_MIMALLOC
#include <mimalloc.h>
#include <sys/mman.h>

// Gives the heap its first region. Large pages spare a script that grows most of its page faults; one that stays small
// never gets to them.
static void prepare_heap(void) {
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

void pw_lua_trim_heap(void) { mi_collect(true); }

// Scripts make and drop small tables by the million, which mimalloc does a good deal faster than malloc. But malloc
// grows a large block without copying it, and hands it back at once.
enum { LARGE_BLOCK = 1 << 20 };

static void release(void *memory, size_t size) {
    if (size < LARGE_BLOCK)
        mi_free(memory);
    else
        free(memory);
}

static void *obtain(size_t size) { return size < LARGE_BLOCK ? mi_malloc(size) : pw_try_realloc(NULL, size, 1); }

static void *resize(void *memory, size_t held, size_t size) {
    if (held < LARGE_BLOCK && size < LARGE_BLOCK) return mi_realloc(memory, size);
    if (held >= LARGE_BLOCK && size >= LARGE_BLOCK) return pw_try_realloc(memory, size, 1);
    void *moved = obtain(size);
    if (!moved) return NULL;
    memcpy(moved, memory, PW_MIN(held, size));
    release(memory, held);
    return moved;
}
#else
static void prepare_heap(void) {}
void pw_lua_trim_heap(void) {}
static void release(void *memory, size_t size) { (void)size, free(memory); }
static void *obtain(size_t size) { return malloc(size); }
static void *resize(void *memory, size_t held, size_t size) { return (void)held, realloc(memory, size); }
#endif

// Leaves the engine its headroom. After a refusal Lua collects its garbage and asks once more; after the second, it
// gets a step's worth to report the error with.
static bool may_grow(size_t more) {
    static size_t unchecked;
    static bool refused;
    if ((unchecked += more) < PW_HEADROOM_STEP) return true;
    bool room = pw_has_last_room(more);
    refused = !room && !refused;
    unchecked = refused ? PW_HEADROOM_STEP : 0;
    return room;
}

static void *allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused;
    if (!memory) return size && may_grow(size) ? obtain(size) : NULL;
    if (size) return size <= old_size || may_grow(size - old_size) ? resize(memory, old_size, size) : NULL;
    release(memory, old_size);
    return NULL;
}

// What Lua's `warn` does in any other host: nothing, until a script has sent "@on".
static void print_warning(void *unused, const char *text, int continues) {
    static bool on, continuing;
    (void)unused;
    if (!continuing && !continues && text[0] == '@')
        on = strcmp(text, "@on") == 0 || (on && strcmp(text, "@off") != 0);
    else if (on)
        (void)fprintf(stderr, "%s%s%s", continuing ? "" : "Lua warning: ", text, continues ? "" : "\n");
    continuing = continues;
}

lua_State *pw_lua_new_state(void) {
    prepare_heap();
    lua_State *L = lua_newstate(allocate, NULL);
    if (L) lua_setwarnf(L, print_warning, NULL);
    return L;
}
