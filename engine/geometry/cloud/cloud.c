#include "geometry/cloud/cloud.h"

#include "base/wide.h"
#include "geometry/cloud/levels.h"
#include "platform/os/jobs.h"

enum { SHARE = 1 << 18, MOST_UNTHINNED = 1 << 18 };
enum { SEARCHES_PER_BLOCK = 4 }; // Edits may look through each block this often, on average, before all is built again.

// Puts the points of the curve in order of level. It is a counting sort, in which each thread takes shares of them.
typedef struct Build {
    PwCloud *cloud;
    PwPointLevels curve;
    uint32_t (*places)[PW_CLOUD_LEVELS]; // By share and level.
    int coarsest;                        // The levels up to this one are stored as one, and always drawn.
} Build;

static void store(PwCloud *cloud, uint32_t place, uint32_t vertex) {
    cloud->blocks[place / PW_BLOCK_POINTS].vertices[place % PW_BLOCK_POINTS] = vertex;
}

static void count_levels(void *context, size_t begin, size_t end) {
    const Build *build = context;
    uint32_t *counts = build->places[begin / SHARE];
    for (size_t i = begin; i < end; i++) counts[build->curve.levels[i]]++;
}

// A pick meets some blocks of each level, so the first levels, which have next to no points, are not kept apart.
static void join_coarsest_levels(Build *build, size_t shares) {
    uint32_t most = PW_MIN(build->cloud->count / 32, MOST_UNTHINNED), total = 0;
    for (int level = 0; level < PW_CLOUD_LEVELS; level++) {
        for (size_t share = 0; share < shares; share++) total += build->places[share][level];
        if (total > most) return;
        for (size_t share = 0; level && share < shares; share++) {
            build->places[share][level] += build->places[share][level - 1];
            build->places[share][level - 1] = 0;
        }
        build->coarsest = level;
    }
}

// Turns the counts into places, and gives each block the spacing of its first point.
static void lay_out_levels(const Build *build, size_t shares) {
    uint32_t total = 0, block = 0;
    for (int level = 0; level < PW_CLOUD_LEVELS; level++) {
        for (size_t share = 0; share < shares; share++) {
            uint32_t count = build->places[share][level];
            build->places[share][level] = total;
            total += count;
        }
        for (; block * PW_BLOCK_POINTS < total; block++)
            build->cloud->spacings[block] =
                block && level > build->coarsest ? (float)ldexp(build->curve.side, -level) : INFINITY;
    }
}

static void store_share(void *context, size_t begin, size_t end) {
    const Build *build = context;
    uint32_t *places = build->places[begin / SHARE];
    for (size_t i = begin; i < end; i++)
        store(build->cloud, places[PW_MAX(build->curve.levels[i], build->coarsest)]++, build->curve.points[i]);
}

static inline void fit_axis(const float along[PW_BLOCK_POINTS], float *min, float *max, uint16_t *restrict steps) {
    enum { LANES = 8 }; // Apart, so that the compiler may take them at once.
    float low[LANES], high[LANES];
    for (int k = 0; k < LANES; k++) low[k] = high[k] = along[k];
    for (int i = LANES; i < PW_BLOCK_POINTS; i += LANES) {
        for (int k = 0; k < LANES; k++) {
            low[k] = PW_MIN(low[k], along[i + k]);
            high[k] = PW_MAX(high[k], along[i + k]);
        }
    }
    for (int k = 1; k < LANES; k++) {
        low[0] = PW_MIN(low[0], low[k]);
        high[0] = PW_MAX(high[0], high[k]);
    }
    double start = *min = low[0], size = (*max = high[0]) - start, scale = size > 0 ? PW_BLOCK_STEPS / size : 0;
    for (int i = 0; i < PW_BLOCK_POINTS; i++) steps[i] = (uint16_t)(int)((along[i] - start) * scale + 0.5);
}

// Gives blocks their boxes and steps.
PW_WIDE static void fit_blocks(void *context, size_t begin, size_t end) {
    const PwGeometry *geometry = context;
    float(*positions)[3] = geometry->data.positions;
    for (size_t index = begin; index < end; index++) {
        PwPointBlock *block = &geometry->cloud->blocks[index], *next = index + 1 < end ? block + 1 : block;
        PwBoxF *box = &geometry->cloud->bvh.boxes[0][index];
        float along[3][PW_BLOCK_POINTS];
        for (int i = 0; i < PW_BLOCK_POINTS; i++) {
            __builtin_prefetch(positions[next->vertices[i]]);
            for (int axis = 0; axis < 3; axis++) along[axis][i] = positions[block->vertices[i]][axis];
        }
        for (int axis = 0; axis < 3; axis++)
            fit_axis(along[axis], &box->min[axis], &box->max[axis], block->steps[axis]);
    }
}

PwCloud *pw_cloud_of(PwGeometry *geometry) {
    if (geometry->cloud) return geometry->cloud;
    const PwMeshData *data = &geometry->data;
    uint32_t count = data->vertex_count, blocks = (count + PW_BLOCK_POINTS - 1) / PW_BLOCK_POINTS;
    size_t shares = (count + SHARE - 1) / SHARE;
    PwCloud *cloud = geometry->cloud = pw_alloc(1, sizeof *cloud);
    Build build = {cloud, pw_point_levels((const float(*)[3])data->positions, count),
                   pw_alloc(shares, sizeof *build.places), 0};
    cloud->count = count;
    cloud->blocks = pw_realloc(NULL, blocks, sizeof *cloud->blocks);
    cloud->spacings = pw_alloc(blocks, sizeof *cloud->spacings);
    cloud->versions = pw_alloc(blocks, sizeof *cloud->versions);
    pw_parallel_for(count, SHARE, count_levels, &build);
    join_coarsest_levels(&build, shares);
    lay_out_levels(&build, shares);
    pw_parallel_for(count, SHARE, store_share, &build);
    free(build.places);
    free(build.curve.points);
    free(build.curve.levels);
    for (uint32_t place = count; place % PW_BLOCK_POINTS; place++)
        store(cloud, place, pw_cloud_vertex(cloud, count - 1));
    pw_bvh_resize(&cloud->bvh, blocks);
    pw_parallel_for(blocks, 1024, fit_blocks, geometry);
    pw_bvh_refit(&cloud->bvh, 0, blocks);
    return cloud;
}

void pw_cloud_drop(PwGeometry *geometry) {
    PwCloud *cloud = geometry->cloud;
    if (!cloud) return;
    pw_release(cloud->gpu);
    pw_bvh_free(&cloud->bvh);
    free(cloud->blocks);
    free(cloud->spacings);
    free(cloud->versions);
    free(cloud);
    geometry->cloud = NULL;
}

typedef struct Search {
    PwCloud *cloud;
    const float *position;
    uint32_t vertex, place;
} Search;

static PwOverlap holds_position(void *context, const PwBoxF *box) {
    const Search *search = context;
    return search->place == PW_NONE && pw_boxf_holds(box, search->position) ? PW_CROSSING : PW_OUTSIDE;
}

static void search_block(void *context, uint32_t block) {
    Search *search = context;
    search->cloud->searched++;
    for (uint32_t i = 0; i < pw_block_size(search->cloud, block); i++)
        if (search->cloud->blocks[block].vertices[i] == search->vertex) search->place = block * PW_BLOCK_POINTS + i;
}

bool pw_cloud_follow(PwGeometry *geometry, uint32_t vertex, const float from[3]) {
    PwCloud *cloud = geometry->cloud;
    if (!cloud) return true;
    // Each point that moves away widens its block's box, so the searches grow longer as the tree gets worse.
    if (cloud->searched > SEARCHES_PER_BLOCK * cloud->bvh.counts[0]) {
        pw_cloud_drop(geometry);
        return false;
    }
    Search search = {cloud, from, vertex, PW_NONE};
    pw_bvh_walk(&cloud->bvh, pw_bvh_root(&cloud->bvh), 0, &search, holds_position, search_block);
    assert(search.place != PW_NONE);
    uint32_t block = search.place / PW_BLOCK_POINTS;
    fit_blocks(geometry, block, block + 1);
    pw_bvh_refit(&cloud->bvh, block, block + 1);
    cloud->versions[block] = ++cloud->version;
    return true;
}
