#include "render/pool.h"

#include "base/parallel.h"
#include "geometry/normals.h"
#include "render/layout.h"

#include <string.h>

enum { LEAST_TEXELS = 1 << 16, BAKED_AT_ONCE = 256, TABLES_KEPT = 6, USUAL_BLOCK_TEXELS = 68 };
#define PENDING UINT32_MAX

// The blocks of one geometry's clusters, for one kind of element and one crease angle.
typedef struct Table {
    struct Table *next;
    uint32_t era, round; // Of the pool, when it was last asked for.
    uint32_t live;       // Texels that its blocks take.
    uint32_t count;
    float crease_angle;
    uint8_t kind;
    PwBlock blocks[];
} Table;

typedef struct Tables {
    PwShared shared;
    PwPool *pool;
    Table *first;
} Tables;

typedef struct Missing {
    const PwBlockRequest *request;
    Table *table;
} Missing;

// Shared, because geometries settle their accounts with it when they go, which may be after the renderer.
struct PwPool {
    PwShared shared;
    PwTexelBuffer texels;
    uint32_t max_texels, used;
    uint64_t live, expected; // Texels of blocks still in use; texels if all known clusters were present.
    uint32_t era, round;     // Counts of fresh starts and of requests.
    PW_ARRAY(Missing) missing, unprepared;
    PW_ARRAY(PwTexel) upload;
    PwBaked *baked;
    const Missing *baking;
};

PwPool *pw_pool_new(const PwDevice *device) {
    PwPool *pool = pw_shared_new(sizeof *pool, NULL);
    pool->max_texels = PW_MIN(device->max_texels, 1U << RUN_ADDRESS_BITS);
    pool->baked = pw_alloc(BAKED_AT_ONCE, sizeof *pool->baked);
    return pool;
}

void pw_pool_free(PwPool *pool) {
    if (!pool) return;
    pw_texels_free(&pool->texels);
    pw_array_free(&pool->missing);
    pw_array_free(&pool->unprepared);
    pw_array_free(&pool->upload);
    free(pool->baked);
    pw_release(pool);
}

uint32_t pw_pool_limit(const PwPool *pool) { return pool->max_texels / PW_MAX_BLOCK_TEXELS; }

static void drop_table(PwPool *pool, Table **link) {
    Table *table = *link;
    if (table->era == pool->era) pool->live -= table->live;
    pool->expected -= (uint64_t)table->count * USUAL_BLOCK_TEXELS;
    *link = table->next;
    free(table);
}

static void destroy_tables(void *value) {
    Tables *tables = value;
    while (tables->first) drop_table(tables->pool, &tables->first);
    pw_release(tables->pool);
}

static Table *find_table(PwPool *pool, const PwBlockRequest *request) {
    if (!request->geometry->gpu) {
        Tables *tables = pw_shared_new(sizeof *tables, destroy_tables);
        tables->pool = pw_retain(pool);
        request->geometry->gpu = &tables->shared;
    }
    Tables *tables = (Tables *)request->geometry->gpu;
    float crease_angle = request->kind == PW_TRIANGLES ? request->crease_angle : 0;
    int passed = 0;
    for (Table **link = &tables->first; *link;) {
        Table *table = *link;
        if (table->kind == request->kind && table->crease_angle == crease_angle && table->era == pool->era)
            return table;
        if (table->era != pool->era || (++passed > TABLES_KEPT && table->round != pool->round))
            drop_table(pool, link);
        else
            link = &table->next;
    }
    uint32_t count = request->geometry->clusters[request->kind]->count;
    Table *table = pw_alloc(1, sizeof *table + count * sizeof *table->blocks);
    *table = (Table){tables->first, pool->era, 0, 0, count, crease_angle, request->kind};
    pool->expected += (uint64_t)count * USUAL_BLOCK_TEXELS;
    return tables->first = table;
}

static void find_missing(PwPool *pool, PwBlockRequest *requests, size_t count) {
    pool->missing.count = pool->unprepared.count = 0;
    pool->round++;
    Table *table = NULL;
    for (PwBlockRequest *request = requests; request < requests + count; request++) {
        if (!table || request->geometry != request[-1].geometry || request->kind != request[-1].kind ||
            request->crease_angle != request[-1].crease_angle)
            table = find_table(pool, request);
        table->round = pool->round;
        PwBlock *block = &table->blocks[request->cluster];
        request->block = block;
        uint32_t version = request->geometry->clusters[request->kind]->items[request->cluster].version;
        if (block->version == PENDING || (block->address && block->version == version)) continue;
        block->version = PENDING;
        pw_array_push(&pool->missing, (Missing){request, table});
        PwGeometry *geometry = request->geometry;
        if (request->kind == PW_TRIANGLES && !geometry->claimed &&
            !pw_normals_are_prepared(geometry, request->crease_angle)) {
            geometry->claimed = true;
            pw_array_push(&pool->unprepared, (Missing){request, table});
        }
    }
}

static void prepare(void *context, size_t begin, size_t end) {
    const PwPool *pool = context;
    for (size_t i = begin; i < end; i++) {
        const PwBlockRequest *request = pool->unprepared.items[i].request;
        request->geometry->claimed = false;
        pw_normals_prepare(request->geometry, request->crease_angle);
    }
}

static void bake(void *context, size_t begin, size_t end) {
    const PwPool *pool = context;
    for (size_t i = begin; i < end; i++) {
        const PwBlockRequest *request = pool->baking[i].request;
        pw_bake(request->geometry, request->kind, request->crease_angle, request->cluster, &pool->baked[i]);
    }
}

// False if the pool is full.
static bool store(PwPool *pool, size_t count) {
    uint32_t first = pool->used;
    pool->upload.count = 0;
    for (size_t i = 0; i < count; i++) {
        const PwBlockRequest *request = pool->baking[i].request;
        const PwBaked *baked = &pool->baked[i];
        Table *table = pool->baking[i].table;
        PwBlock *block = &table->blocks[request->cluster];
        if (baked->size <= block->room) {
            pw_texels_write(&pool->texels, block->address - baked->lead, baked->texels, baked->size);
        } else {
            if (pool->used + baked->size > pool->texels.capacity) return false;
            pw_array_reserve(&pool->upload, pool->upload.count + baked->size);
            memcpy(&pool->upload.items[pool->upload.count], baked->texels, baked->size * sizeof(PwTexel));
            pool->upload.count += baked->size;
            pool->live += baked->size - block->room;
            table->live += baked->size - block->room;
            block->address = pool->used + baked->lead;
            block->room = (uint16_t)baked->size;
            pool->used += baked->size;
        }
        block->version = request->geometry->clusters[request->kind]->items[request->cluster].version;
        block->painted = baked->painted;
        block->faceted = baked->faceted;
    }
    if (pool->upload.count) pw_texels_write(&pool->texels, first, pool->upload.items, (uint32_t)pool->upload.count);
    return true;
}

static bool store_missing(PwPool *pool) {
    pw_parallel_for(pool->unprepared.count, 4, prepare, pool);
    // A geometry that is asked for at two crease angles has been prepared for one.
    for (size_t i = 0; pool->unprepared.count && i < pool->missing.count; i++) {
        const PwBlockRequest *request = pool->missing.items[i].request;
        if (request->kind == PW_TRIANGLES) pw_normals_prepare(request->geometry, request->crease_angle);
    }
    for (size_t done = 0; done < pool->missing.count; done += BAKED_AT_ONCE) {
        size_t count = PW_MIN(pool->missing.count - done, BAKED_AT_ONCE);
        pool->baking = &pool->missing.items[done];
        pw_parallel_for(count, 16, bake, pool);
        if (!store(pool, count)) return false;
    }
    return true;
}

static bool start_afresh(PwPool *pool, PwError *err) {
    uint64_t capacity = PW_MAX(pool->texels.capacity, LEAST_TEXELS);
    if (pool->live > capacity / 2) capacity += capacity / 2;
    capacity = PW_MIN(PW_MAX(capacity, pool->expected), pool->max_texels);
    pool->era++;
    for (size_t i = 0; i < pool->unprepared.count; i++) pool->unprepared.items[i].request->geometry->claimed = false;
    pool->used = pool->live = 0;
    pw_texels_free(&pool->texels); // First, so that the old and the new never take up memory together.
    pw_device_finish();
    return pw_texels_reset(&pool->texels, PW_UNIT_POOL, NULL, (uint32_t)capacity) ||
           pw_fail(err, "not enough graphics memory for %llu MB of geometry", (unsigned long long)capacity >> 16);
}

bool pw_pool_require(PwPool *pool, PwBlockRequest *requests, size_t count, PwError *err) {
    for (;;) {
        find_missing(pool, requests, count);
        bool too_small =
            pool->missing.count && pool->texels.capacity < PW_MIN(pool->expected / 4 + 1, pool->max_texels);
        if (!too_small && store_missing(pool)) return true;
        if (!start_afresh(pool, err)) return false;
    }
}
