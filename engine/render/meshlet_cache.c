// The buffer is filled by a bump allocator and never compacted. When it is full the generation goes up, which makes
// every table stale at once, and the meshlets that are still needed are packed again.
#include "render/meshlet_cache.h"

#include "geometry/normals.h"
#include "platform/os/jobs.h"
#include "render/layout.h"

#include <assert.h>
#include <string.h>

enum { LEAST_TEXELS = 1 << 16, PACKED_AT_ONCE = 256, TABLES_KEPT = 6, USUAL_MESHLET_TEXELS = 68 };
#define PENDING UINT32_MAX

// The meshlets of one geometry's clusters, for one kind of element and one crease angle.
typedef struct Table {
    struct Table *next;
    uint32_t generation, round; // The cache's, when the table was last asked for.
    uint32_t live;              // Texels that its meshlets take.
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
    uint32_t max_texels, used;
    uint64_t live, expected;    // Texels of meshlets still in use; texels if all known clusters were present.
    uint32_t generation, round; // Counts of fresh starts and of requests.
    PW_ARRAY(Missing) missing, unprepared;
    PW_ARRAY(PwTexel) upload;
    PwPackedMeshlet *packed;
    const Missing *packing;
};

PwMeshletCache *pw_meshlet_cache_new(const PwDevice *device) {
    PwMeshletCache *cache = pw_shared_new(sizeof *cache, NULL);
    cache->max_texels = PW_MIN(device->max_texels, 1U << PACKET_ADDRESS_BITS);
    cache->packed = pw_alloc(PACKED_AT_ONCE, sizeof *cache->packed);
    return cache;
}

void pw_meshlet_cache_free(PwMeshletCache *cache) {
    if (!cache) return;
    pw_texels_free(&cache->texels);
    pw_array_free(&cache->missing);
    pw_array_free(&cache->unprepared);
    pw_array_free(&cache->upload);
    free(cache->packed);
    pw_release(cache);
}

uint32_t pw_meshlet_cache_limit(const PwMeshletCache *cache) { return cache->max_texels / PW_MAX_MESHLET_TEXELS; }

static void drop_table(PwMeshletCache *cache, Table **link) {
    Table *table = *link;
    if (table->generation == cache->generation) cache->live -= table->live;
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
        if (table->kind == request->kind && table->crease_angle == crease_angle &&
            table->generation == cache->generation)
            return table;
        if (table->generation != cache->generation || (++passed > TABLES_KEPT && table->round != cache->round))
            drop_table(cache, link);
        else
            link = &table->next;
    }
    uint32_t count = request->geometry->clusters[request->kind]->count;
    Table *table = pw_alloc(1, sizeof *table + count * sizeof *table->meshlets);
    *table = (Table){.next = tables->first,
                     .generation = cache->generation,
                     .count = count,
                     .crease_angle = crease_angle,
                     .kind = request->kind};
    cache->expected += (uint64_t)count * USUAL_MESHLET_TEXELS;
    return tables->first = table;
}

static void find_missing(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count) {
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
        uint32_t version = request->geometry->clusters[request->kind]->items[request->cluster].version;
        if (meshlet->version == PENDING || (meshlet->address && meshlet->version == version)) continue;
        meshlet->version = PENDING;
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

// False if the cache is full.
static bool store(PwMeshletCache *cache, size_t count) {
    uint32_t first = cache->used;
    cache->upload.count = 0;
    for (size_t i = 0; i < count; i++) {
        const PwMeshletRequest *request = cache->packing[i].request;
        const PwPackedMeshlet *packed = &cache->packed[i];
        Table *table = cache->packing[i].table;
        PwMeshlet *meshlet = &table->meshlets[request->cluster];
        if (packed->size <= meshlet->room) {
            pw_texels_write(&cache->texels, meshlet->address - packed->lead, packed->texels, packed->size);
        } else {
            if (cache->used + packed->size > cache->texels.capacity) return false;
            pw_array_reserve(&cache->upload, cache->upload.count + packed->size);
            memcpy(&cache->upload.items[cache->upload.count], packed->texels, packed->size * sizeof(PwTexel));
            cache->upload.count += packed->size;
            cache->live += packed->size - meshlet->room;
            table->live += packed->size - meshlet->room;
            meshlet->address = cache->used + packed->lead;
            meshlet->room = (uint16_t)packed->size;
            cache->used += packed->size;
        }
        meshlet->version = request->geometry->clusters[request->kind]->items[request->cluster].version;
        meshlet->painted = packed->painted;
        meshlet->faceted = packed->faceted;
    }
    if (cache->upload.count) pw_texels_write(&cache->texels, first, cache->upload.items, (uint32_t)cache->upload.count);
    return true;
}

static bool store_missing(PwMeshletCache *cache) {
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
        if (!store(cache, count)) return false;
    }
    return true;
}

static bool start_afresh(PwMeshletCache *cache, PwError *err) {
    uint64_t capacity = PW_MAX(cache->texels.capacity, LEAST_TEXELS);
    if (cache->live > capacity / 2) capacity += capacity / 2;
    capacity = PW_MIN(PW_MAX(capacity, cache->expected), cache->max_texels);
    cache->generation++;
    for (size_t i = 0; i < cache->unprepared.count; i++) cache->unprepared.items[i].request->geometry->claimed = false;
    cache->used = cache->live = 0;
    pw_texels_free(&cache->texels); // First, so that the old and the new never take up memory together.
    pw_device_finish();
    return pw_texels_reset(&cache->texels, PW_UNIT_MESHLETS, NULL, (uint32_t)capacity) ||
           pw_fail(err, "not enough graphics memory for %llu MB of geometry", (unsigned long long)capacity >> 16);
}

bool pw_meshlet_cache_require(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count, PwError *err) {
    assert(count <= pw_meshlet_cache_limit(cache));
    for (;;) {
        find_missing(cache, requests, count);
        bool too_small =
            cache->missing.count && cache->texels.capacity < PW_MIN(cache->expected / 4 + 1, cache->max_texels);
        if (!too_small && store_missing(cache)) return true;
        if (!start_afresh(cache, err)) return false;
    }
}
