// The buffer is divided into pages, which are filled one after another and evicted whole. Evicting a page raises its
// generation, which makes all its meshlets stale at once, so a page need not know what it holds.
#include "render/meshlet_cache.h"

#include "geometry/normals.h"
#include "platform/os/jobs.h"
#include "render/layout.h"

#include <assert.h>
#include <string.h>

enum { PAGE_TEXELS = 4096, LEAST_PAGES = 16, LEAST_UNPINNED_PAGES = 9 };
enum { PACKED_AT_ONCE = 256, TABLES_KEPT = 6, USUAL_MESHLET_TEXELS = 68 };

_Static_assert(PAGE_TEXELS / PW_MAX_MESHLET_TEXELS * LEAST_UNPINNED_PAGES >= 72, "the header's least limit holds");

typedef struct Page {
    uint32_t generation;
    uint32_t round; // The cache's, when one of its meshlets was last asked for.
    uint32_t live;  // Texels of meshlets that a table still has.
    uint32_t pins;
} Page;

// The meshlets of one geometry's clusters, for one kind of element and one crease angle.
typedef struct Table {
    struct Table *next;
    uint32_t round; // The cache's, when the table was last asked for.
    uint32_t count;
    float crease_angle;
    uint8_t kind;
    PwMeshlet meshlets[];
} Table;

typedef struct Tables {
    PwShared shared;
    PwMeshletCache *cache;
    Table *first;
} Tables;

typedef struct Missing {
    const PwMeshletRequest *request;
    Table *table;
} Missing;

// It is reference-counted because a geometry updates the counts here when it is freed, which may be after the renderer.
struct PwMeshletCache {
    PwShared shared;
    PwTexelBuffer texels;
    PW_ARRAY(Page) pages; // Those that have ever been filled.
    uint32_t max_pages, pinned_pages;
    bool shares_memory;      // The buffer is in the program's own memory, as a software driver's is.
    bool outgrown;           // Such a buffer has to be replaced by a larger one.
    uint32_t next, end;      // The texels that are left in the page being filled.
    uint64_t live, expected; // Texels of meshlets still in use; texels if all known clusters were present.
    uint32_t round;          // The count of requests.
    PW_ARRAY(Missing) missing, unprepared;
    PwBufferWrites writes;
    PwPackedMeshlet *packed;
    const Missing *packing;
};

static void destroy_cache(void *value) {
    PwMeshletCache *cache = value;
    pw_array_free(&cache->pages);
}

PwMeshletCache *pw_meshlet_cache_new(const PwDevice *device) {
    PwMeshletCache *cache = pw_shared_new(sizeof *cache, destroy_cache);
    cache->max_pages = PW_MIN(device->max_texels, 1U << PACKET_ADDRESS_BITS) / PAGE_TEXELS;
    cache->shares_memory = device->software;
    cache->packed = pw_alloc(PACKED_AT_ONCE, sizeof *cache->packed);
    return cache;
}

void pw_meshlet_cache_free(PwMeshletCache *cache) {
    if (!cache) return;
    pw_texels_free(&cache->texels);
    pw_array_free(&cache->missing);
    pw_array_free(&cache->unprepared);
    pw_buffer_writes_free(&cache->writes);
    free(cache->packed);
    pw_release(cache);
}

uint32_t pw_meshlet_cache_limit(const PwMeshletCache *cache) {
    return (cache->max_pages - cache->pinned_pages) * (PAGE_TEXELS / PW_MAX_MESHLET_TEXELS);
}

static Page *page_at(const PwMeshletCache *cache, uint32_t address) {
    return &cache->pages.items[address / PAGE_TEXELS];
}

bool pw_meshlet_cache_pin(PwMeshletCache *cache, uint32_t address) {
    Page *page = page_at(cache, address);
    if (!page->pins && cache->max_pages - cache->pinned_pages <= PW_MAX(LEAST_UNPINNED_PAGES, cache->max_pages / 16))
        return false;
    cache->pinned_pages += !page->pins++;
    return true;
}

void pw_meshlet_cache_unpin(PwMeshletCache *cache, uint32_t address) {
    assert(page_at(cache, address)->pins);
    cache->pinned_pages -= !--page_at(cache, address)->pins;
}

static bool is_present(const PwMeshletCache *cache, const PwMeshlet *meshlet) {
    return meshlet->address && page_at(cache, meshlet->address)->generation == meshlet->generation;
}

static void drop_meshlet(PwMeshletCache *cache, PwMeshlet *meshlet) {
    if (!is_present(cache, meshlet)) return;
    page_at(cache, meshlet->address)->live -= meshlet->room;
    cache->live -= meshlet->room;
    meshlet->address = 0;
}

static void drop_table(PwMeshletCache *cache, Table **link) {
    Table *table = *link;
    for (uint32_t i = 0; i < table->count; i++) drop_meshlet(cache, &table->meshlets[i]);
    cache->expected -= (uint64_t)table->count * USUAL_MESHLET_TEXELS;
    *link = table->next;
    free(table);
}

static void destroy_tables(void *value) {
    Tables *tables = value;
    while (tables->first) drop_table(tables->cache, &tables->first);
    pw_release(tables->cache);
}

static Table *find_table(PwMeshletCache *cache, const PwMeshletRequest *request) {
    if (!request->geometry->gpu) {
        Tables *tables = pw_shared_new(sizeof *tables, destroy_tables);
        tables->cache = pw_retain(cache);
        request->geometry->gpu = &tables->shared;
    }
    Tables *tables = (Tables *)request->geometry->gpu;
    float crease_angle = request->kind == PW_TRIANGLES ? request->crease_angle : 0;
    int passed = 0;
    for (Table **link = &tables->first; *link;) {
        Table *table = *link;
        if (table->kind == request->kind && table->crease_angle == crease_angle) return table;
        if (++passed > TABLES_KEPT && table->round != cache->round)
            drop_table(cache, link);
        else
            link = &table->next;
    }
    uint32_t count = request->geometry->clusters[request->kind]->count;
    Table *table = pw_alloc(1, sizeof *table + count * sizeof *table->meshlets);
    *table = (Table){.next = tables->first, .count = count, .crease_angle = crease_angle, .kind = request->kind};
    cache->expected += (uint64_t)count * USUAL_MESHLET_TEXELS;
    return tables->first = table;
}

static uint32_t version_of(const PwMeshletRequest *request) {
    return request->geometry->clusters[request->kind]->items[request->cluster].version;
}

// Lists those to pack, which is `all` of them if their words are wanted.
static void find_missing(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count, bool all) {
    cache->missing.count = cache->unprepared.count = 0;
    cache->round++;
    Table *table = NULL;
    for (PwMeshletRequest *request = requests; request < requests + count; request++) {
        if (!table || request->geometry != request[-1].geometry || request->kind != request[-1].kind ||
            request->crease_angle != request[-1].crease_angle)
            table = find_table(cache, request);
        table->round = cache->round;
        PwMeshlet *meshlet = &table->meshlets[request->cluster];
        request->meshlet = meshlet;
        bool present = is_present(cache, meshlet);
        if (present) page_at(cache, meshlet->address)->round = cache->round;
        if (!all && (meshlet->listed || (present && meshlet->version == version_of(request)))) continue;
        meshlet->listed = true;
        pw_array_push(&cache->missing, (Missing){request, table});
        PwGeometry *geometry = request->geometry;
        if (request->kind == PW_TRIANGLES && !geometry->claimed &&
            !pw_normals_are_prepared(geometry, request->crease_angle)) {
            geometry->claimed = true;
            pw_array_push(&cache->unprepared, (Missing){request, table});
        }
    }
}

static void prepare(void *context, size_t begin, size_t end) {
    const PwMeshletCache *cache = context;
    for (size_t i = begin; i < end; i++) {
        const PwMeshletRequest *request = cache->unprepared.items[i].request;
        request->geometry->claimed = false;
        pw_normals_prepare(request->geometry, request->crease_angle);
    }
}

static void pack(void *context, size_t begin, size_t end) {
    const PwMeshletCache *cache = context;
    for (size_t i = begin; i < end; i++) {
        const PwMeshletRequest *request = cache->packing[i].request;
        pw_pack_meshlet(request->geometry, request->kind, request->crease_angle, request->cluster, &cache->packed[i]);
    }
}

static void evict(PwMeshletCache *cache, Page *page) {
    cache->live -= page->live;
    *page = (Page){.generation = page->generation + 1};
}

// The page to evict: one that holds nothing, or else the one that was used longest ago. NULL if all are needed.
static Page *find_victim(const PwMeshletCache *cache) {
    Page *victim = NULL;
    for (Page *page = cache->pages.items; page < cache->pages.items + cache->pages.count; page++) {
        if (page->pins || page->round == cache->round) continue;
        if (!page->live) return page;
        if (!victim || cache->round - page->round > cache->round - victim->round) victim = page;
    }
    return victim;
}

// How many pages the buffer should grow to: by half at least, and enough for all the clusters that are known.
static uint32_t pages_wanted(const PwMeshletCache *cache) {
    uint64_t pages = PW_MAX(cache->pages.count + cache->pages.count / 2, cache->expected / PAGE_TEXELS + LEAST_PAGES);
    return (uint32_t)PW_MIN(pages, cache->max_pages);
}

static bool grow(PwMeshletCache *cache) {
    return pw_texels_grow(&cache->texels, PW_UNIT_MESHLETS, pages_wanted(cache) * PAGE_TEXELS);
}

// Moves on to an empty page. The buffer grows only if more than half of it is in use. False if there is none to be had.
static bool open_page(PwMeshletCache *cache) {
    cache->next = cache->end = 0;
    bool full = cache->pages.count * PAGE_TEXELS >= cache->texels.capacity;
    Page *page = full && cache->texels.capacity ? find_victim(cache) : NULL;
    bool crowded = full && (!page || (page->live && cache->live > cache->texels.capacity / 2));
    bool grows = crowded && pages_wanted(cache) * PAGE_TEXELS > cache->texels.capacity;
    cache->outgrown = grows && cache->shares_memory && cache->pages.count;
    if (cache->outgrown) return false;
    if (!full || (grows && grow(cache))) {
        pw_array_push(&cache->pages, (Page){0});
        page = &cache->pages.items[cache->pages.count - 1];
    }
    if (!page) return false;
    evict(cache, page);
    cache->next = (uint32_t)(page - cache->pages.items) * PAGE_TEXELS;
    cache->end = cache->next + PAGE_TEXELS;
    return true;
}

// False if the cache is full.
static bool store(PwMeshletCache *cache, const Missing *missing, const PwPackedMeshlet *packed) {
    PwMeshlet *meshlet = &missing->table->meshlets[missing->request->cluster];
    bool present = is_present(cache, meshlet);
    if (present && meshlet->version == version_of(missing->request)) return true;
    if (!present || packed->size > meshlet->room) {
        drop_meshlet(cache, meshlet);
        if (cache->next + packed->size > cache->end && !open_page(cache)) return false;
        Page *page = page_at(cache, cache->next);
        *meshlet = (PwMeshlet){
            .address = cache->next + packed->lead, .generation = page->generation, .room = (uint16_t)packed->size};
        page->round = cache->round;
        page->live += packed->size;
        cache->live += packed->size;
        cache->next += packed->size;
    }
    pw_texels_add(&cache->writes, meshlet->address - packed->lead, packed->texels, packed->size);
    meshlet->version = version_of(missing->request);
    meshlet->painted = packed->painted;
    meshlet->faceted = packed->faceted;
    return true;
}

static void copy_words(const PwMeshletRequest *request, const PwPackedMeshlet *packed, PwElementWords words) {
    uint32_t count;
    pw_cluster_elements(request->geometry->clusters[request->kind], request->cluster, &count);
    for (uint32_t i = 0; i < count; i++) words[i] = pw_packed_word(packed, i);
}

static bool store_missing(PwMeshletCache *cache, PwElementWords *words) {
    for (const Missing *missing = cache->missing.items; missing < cache->missing.items + cache->missing.count;
         missing++)
        missing->table->meshlets[missing->request->cluster].listed = false;
    pw_parallel_for(cache->unprepared.count, 4, prepare, cache);
    // A geometry that is asked for at two crease angles has been prepared for one.
    for (size_t i = 0; cache->unprepared.count && i < cache->missing.count; i++) {
        const PwMeshletRequest *request = cache->missing.items[i].request;
        if (request->kind == PW_TRIANGLES) pw_normals_prepare(request->geometry, request->crease_angle);
    }
    for (size_t done = 0; done < cache->missing.count; done += PACKED_AT_ONCE) {
        size_t count = PW_MIN(cache->missing.count - done, PACKED_AT_ONCE);
        cache->packing = &cache->missing.items[done];
        pw_parallel_for(count, 16, pack, cache);
        bool stored = true;
        for (size_t i = 0; stored && i < count; i++) {
            stored = store(cache, &cache->packing[i], &cache->packed[i]);
            if (words) copy_words(cache->packing[i].request, &cache->packed[i], words[done + i]);
        }
        pw_buffer_write(&cache->texels.buffer, &cache->writes);
        if (!stored) return false;
    }
    return true;
}

// Growing by a copy would have both buffers in memory at once, and packing again costs less than that.
static bool replace_buffer(PwMeshletCache *cache) {
    assert(!cache->pinned_pages);
    pw_texels_free(&cache->texels);
    pw_device_finish(); // So that the driver lets go of it.
    return grow(cache);
}

bool pw_meshlet_cache_require(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count, PwElementWords *words,
                              PwError *err) {
    assert(count <= pw_meshlet_cache_limit(cache));
    for (bool emptied = false;; emptied = true) {
        cache->outgrown = false;
        find_missing(cache, requests, count, words);
        if (store_missing(cache, words)) return true;
        if (emptied && !cache->outgrown) break;
        // Those that were present already may be strewn over all the pages. Packed afresh, they lie close together.
        for (Page *page = cache->pages.items; page < cache->pages.items + cache->pages.count; page++)
            if (!page->pins) evict(cache, page);
        if (cache->outgrown && !replace_buffer(cache)) break;
    }
    return pw_fail(err, "not enough graphics memory for %llu MB of geometry",
                   (unsigned long long)cache->expected >> 16);
}
