// A radix sort from the most significant digit: the points are dealt into 64 x 64 x 64 cells, and each crowded cell is
// sorted in the same way. The curve finishes each cell of the octree before it enters the next, so a point's level is
// the depth of the smallest cell that it shares with the point before it, which their keys tell.
#include "geometry/cloud/levels.h"

#include "base/sort.h"
#include "geometry/hilbert.h"
#include "platform/os/jobs.h"

#include <assert.h>
#include <float.h>

enum {
    ROUND_BITS = 6, // Of each coordinate, in one round.
    CELLS = 1 << 3 * ROUND_BITS,
    GRID_BITS = 24,  // A float has no more.
    CROWDED = 64,    // A cell with more points than this gets another round.
    LARGE = 1 << 18, // A stretch with more is sorted on all threads.
    NEIGHBOURHOOD = 1024,
    MAX_SHARES = 8,
    AHEAD = 16,
};

// A stretch of the order, and the cube in whose grid it is sorted.
typedef struct Stretch {
    const float (*positions)[3];
    double root_side;
    uint32_t *points, count;
    uint8_t *levels;
    float corner[3], scale;
    int level; // Of the cube.
} Stretch;

static Stretch part_of(const Stretch *stretch, uint32_t begin, uint32_t end) {
    Stretch part = *stretch;
    part.points += begin;
    part.levels += begin;
    part.count = end - begin;
    return part;
}

static inline void find_cell(const Stretch *stretch, uint32_t point, unsigned cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float along = (stretch->positions[point][axis] - stretch->corner[axis]) * stretch->scale;
        cell[axis] = (unsigned)(int)PW_MIN(along, (1 << GRID_BITS) - 1);
    }
}

// The key of a point within its cell at `depth`, where the curve is in that `state`.
static inline uint32_t key_of(const Stretch *stretch, uint32_t point, int depth, unsigned state) {
    unsigned cell[3];
    find_cell(stretch, point, cell);
    return pw_hilbert_key(cell, GRID_BITS - depth, GRID_BITS - depth - ROUND_BITS, &state);
}

static uint8_t level_between(const Stretch *stretch, int depth, uint32_t key, uint32_t before) {
    int differing = key == before ? 0 : (31 - __builtin_clz(key ^ before)) / 3 + 1; // Digits of three bits.
    return (uint8_t)PW_MIN(stretch->level + depth + ROUND_BITS - differing, PW_CLOUD_LEVELS - 1);
}

static void sort_in_own_cube(Stretch stretch);

// All the stretch lies in one cell at `depth`. Its first point keeps the level that it has.
static void sort_cell(const Stretch *stretch, int depth) {
    if (stretch->count < 2) return;
    if (depth == GRID_BITS) {
        sort_in_own_cube(*stretch);
        return;
    }
    unsigned cell[3], state = 0;
    find_cell(stretch, stretch->points[0], cell);
    for (int bit = GRID_BITS; bit > GRID_BITS - depth; bit -= ROUND_BITS)
        pw_hilbert_key(cell, bit, bit - ROUND_BITS, &state);
    uint32_t count = stretch->count;
    PwKeyed *entries = pw_realloc(NULL, count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) __builtin_prefetch(stretch->positions[stretch->points[i + AHEAD]]);
        entries[i] = (PwKeyed){key_of(stretch, stretch->points[i], depth, state), stretch->points[i]};
    }
    pw_sort_keyed(entries, count);
    for (uint32_t i = 0; i < count; i++) stretch->points[i] = entries[i].value;
    for (uint32_t i = 1; i < count; i++)
        stretch->levels[i] = level_between(stretch, depth, entries[i].key, entries[i - 1].key);
    for (uint32_t begin = 0; begin + CROWDED < count; begin++) {
        uint32_t end = begin + CROWDED;
        if (entries[end].key != entries[begin].key) continue;
        while (end < count && entries[end].key == entries[begin].key) end++;
        Stretch crowd = part_of(stretch, begin, end);
        sort_cell(&crowd, depth + ROUND_BITS);
        begin = end - 1;
    }
    free(entries);
}

// The first round for a large stretch. It is a counting sort, in which each thread has a share of the points.
typedef struct Deal {
    const Stretch *stretch;
    size_t share;
    uint32_t *unsorted;
    uint32_t (*places)[CELLS]; // By share and cell.
    const uint32_t *ends;      // Of each cell, once they are dealt.
    PwBoxF bounds[MAX_SHARES];
} Deal;

static void count_share(void *context, size_t begin, size_t end) {
    const Deal *deal = context;
    const Stretch stretch = *deal->stretch;
    uint32_t *counts = deal->places[begin / deal->share];
    for (size_t i = begin; i < end; i++) counts[key_of(&stretch, deal->unsorted[i] = stretch.points[i], 0, 0)]++;
}

static void deal_share(void *context, size_t begin, size_t end) {
    const Deal *deal = context;
    const Stretch stretch = *deal->stretch;
    uint32_t *places = deal->places[begin / deal->share];
    for (size_t i = begin; i < end; i++)
        stretch.points[places[key_of(&stretch, deal->unsorted[i], 0, 0)]++] = deal->unsorted[i];
}

static Stretch dealt_cell(const Deal *deal, size_t cell) {
    return part_of(deal->stretch, cell ? deal->ends[cell - 1] : 0, deal->ends[cell]);
}

static void sort_small_cells(void *context, size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; cell++) {
        Stretch part = dealt_cell(context, cell);
        if (part.count <= LARGE) sort_cell(&part, ROUND_BITS);
    }
}

static void deal_out(Deal *deal) {
    const Stretch *stretch = deal->stretch;
    size_t shares = (stretch->count + deal->share - 1) / deal->share;
    deal->places = pw_alloc(shares, sizeof *deal->places);
    deal->unsorted = pw_realloc(NULL, stretch->count, sizeof *deal->unsorted);
    pw_parallel_for(stretch->count, deal->share, count_share, deal);
    for (uint32_t cell = 0, total = 0, last = 0; cell < CELLS; cell++) {
        uint32_t first = total;
        for (size_t share = 0; share < shares; share++) {
            uint32_t count = deal->places[share][cell];
            deal->places[share][cell] = total;
            total += count;
        }
        if (total == first) continue;
        if (first) stretch->levels[first] = level_between(stretch, 0, cell, last);
        last = cell;
    }
    pw_parallel_for(stretch->count, deal->share, deal_share, deal);
    free(deal->unsorted);
    deal->ends = deal->places[shares - 1];
    pw_parallel_for(CELLS, 64, sort_small_cells, deal);
    for (size_t cell = 0; cell < CELLS; cell++)
        if (dealt_cell(deal, cell).count > LARGE) sort_in_own_cube(dealt_cell(deal, cell));
    free(deal->places);
}

static void bound_share(void *context, size_t begin, size_t end) {
    Deal *deal = context;
    PwBoxF box = pw_boxf_empty();
    for (size_t i = begin; i < end; i++) {
        const float *position = deal->stretch->positions[deal->stretch->points[i]];
        pw_boxf_add(&box, position, position);
    }
    deal->bounds[begin / deal->share] = box;
}

// Returns the longest side of the stretch's bounds.
static double find_corner(Stretch *stretch, Deal *deal) {
    pw_parallel_for(stretch->count, deal->share, bound_share, deal);
    PwBoxF *box = deal->bounds;
    for (size_t i = 1; i * deal->share < stretch->count; i++) pw_boxf_add(box, box[i].min, box[i].max);
    memcpy(stretch->corner, box->min, sizeof box->min);
    PwVec3 half = pw_box_half(pw_box_of(box));
    return 2 * PW_MAX(half.x, PW_MAX(half.y, half.z));
}

static Deal deal_for(const Stretch *stretch) {
    size_t shares = stretch->count > LARGE ? PW_MIN(pw_parallel_width(), MAX_SHARES) : 1;
    return (Deal){.stretch = stretch, .share = (stretch->count + shares - 1) / shares};
}

// `deal` is for the stretch, whose corner has been found.
static void sort_in_cube(Stretch *stretch, Deal *deal, double extent) {
    bool has_extent = extent > (1 << GRID_BITS) / (FLT_MAX / 4.0); // So that the scale fits a float.
    stretch->level = has_extent ? ilogb(stretch->root_side / extent) : PW_CLOUD_LEVELS;
    if (stretch->level >= PW_CLOUD_LEVELS - 1) {
        memset(stretch->levels + 1, PW_CLOUD_LEVELS - 1, stretch->count - 1);
        return;
    }
    stretch->scale = (float)(ldexp(1, GRID_BITS + stretch->level) / stretch->root_side);
    if (stretch->count > LARGE)
        deal_out(deal);
    else
        sort_cell(stretch, 0);
}

// A cube of its own spreads out a dense patch, or all of a scan that has one stray point far away.
static void sort_in_own_cube(Stretch stretch) {
    Deal deal = deal_for(&stretch);
    sort_in_cube(&stretch, &deal, find_corner(&stretch, &deal));
}

// The finest levels hold only the few points that happen to lie close to another, and blocks of those would have large
// boxes. So in each neighbourhood they join the level by which half of its points have come.
static void join_finest_levels(void *context, size_t begin, size_t end) {
    uint8_t *levels = context;
    for (size_t first = begin; first < end; first += NEIGHBOURHOOD) {
        size_t count = PW_MIN(end - first, NEIGHBOURHOOD);
        uint16_t counts[PW_CLOUD_LEVELS] = {0};
        for (size_t i = 0; i < count; i++) counts[levels[first + i]]++;
        uint8_t finest = 0;
        for (size_t sum = counts[0]; 2 * sum < count;) sum += counts[++finest];
        for (size_t i = 0; i < count; i++) levels[first + i] = PW_MIN(levels[first + i], finest);
    }
}

PwPointLevels pw_point_levels(const float (*positions)[3], uint32_t count) {
    assert(count);
    pw_hilbert_prepare();
    Stretch all = {.positions = positions,
                   .points = pw_realloc(NULL, count, sizeof *all.points),
                   .count = count,
                   .levels = pw_alloc(count, sizeof *all.levels)};
    for (uint32_t i = 0; i < count; i++) all.points[i] = i;
    Deal deal = deal_for(&all);
    all.root_side = find_corner(&all, &deal);
    sort_in_cube(&all, &deal, all.root_side);
    pw_parallel_for(count, LARGE, join_finest_levels, all.levels);
    return (PwPointLevels){all.points, all.levels, all.root_side};
}
