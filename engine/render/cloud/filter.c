// The region is cut into tiles, each with a depth buffer of its own, on all threads. A tile walks the cloud's tree from
// front to back, and passes over the boxes that are hidden (Greene, Kass and Miller, "Hierarchical Z-Buffer
// Visibility", 1993). A block's positions are rough and the shaders round, so each point has two discs and two depths:
// it is kept if its larger disc at its nearer depth shows anywhere, and hides others only with its smaller disc at its
// farther depth.
#include "render/cloud/filter.h"

#include "base/wide.h"
#include "platform/os/jobs.h"

#include <float.h>

#define DEPTH_ROUNDING 5e-7 // What the shaders and the rasteriser can be off by, in normalised depth.
#define PIXEL_ROUNDING 0.01 // Holds the shaders' NUDGE.

// A moving view drops a point that would show only in a rim this many pixels wide, or in front of others by no more.
// The core that counts always holds a pixel's centre.
#define THINNED_RIM 0.9F
#define LEAST_CORE 0.71F

enum { TILE = 64, LANES = 4, STRIDE = TILE + LANES };

typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t Mask __attribute__((vector_size(LANES * sizeof(int32_t))));

// In the pixels of a tile, whose centres lie at whole numbers.
typedef struct Disc {
    float x, y, radius, depth;
} Disc;

// A point that showed when its turn came, with its larger disc.
typedef struct Candidate {
    Disc disc;
    uint32_t place;
} Candidate;

typedef struct Filter {
    const PwCloudView *view;
    bool by_order; // All points lie at one depth, so the last one drawn is on top. Its place stands in for its depth.
    float radius;
    PwVec3 normals[MAX_CLIP_PLANES]; // Of the clip planes, among the geometry's positions...
    double offsets[MAX_CLIP_PLANES]; // ...and how far beyond each the origin of those lies.
    double sure_near, sure_far;      // Between these distances a point is neither cut off nor clamped.
    int columns;
    PwIndices *kept; // For each tile.
} Filter;

typedef struct Tile {
    const Filter *filter;
    PwRect rect;
    PwFrustum frustum;
    int width, height;
    PW_ARRAY(Candidate) candidates;
    float depths[TILE][STRIDE]; // Distances from the camera. Past the tile's width, nothing can show.
} Tile;

// How far the numbers for one block can be off.
typedef struct Rounding {
    float pixels, distance, clipping;
    float slack; // In a moving view, how far a point must be in front of others to count.
} Rounding;

// One block's points in a tile. `near` is INFINITY for a point that is cut away, and `far` also for one that may be.
typedef struct Projected {
    float x[PW_BLOCK_POINTS], y[PW_BLOCK_POINTS], near[PW_BLOCK_POINTS], far[PW_BLOCK_POINTS];
} Projected;

bool pw_points_hide_each_other(const PwDrawable *drawable, PwSubpass subpass, PwPass pass) {
    if (drawable->props->shader || drawable->geometry->translucent || pw_has_own_depth(drawable->props)) return false;
    return !subpass.translucent || pass == PW_PASS_IDS;
}

static inline bool any(Mask mask) {
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return halves[0] | halves[1];
}

static inline Floats choose(Mask mask, Floats yes, Floats no) {
    return (Floats)((mask & (Mask)yes) | (~mask & (Mask)no));
}

// The greatest depth in a rectangle of the tile, or of a few columns more. It stops at the first row that has `enough`.
static inline float farthest_in(const Tile *tile, PwRect rect, float enough) {
    Floats most = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int y = rect.y0; y < rect.y1 && !any(most >= enough); y++) {
        for (int x = rect.x0; x < rect.x1; x += LANES) {
            Floats depths = *(const Floats *)&tile->depths[y][x];
            most = choose(depths > most, depths, most);
        }
    }
    return PW_MAX(PW_MAX(most[0], most[1]), PW_MAX(most[2], most[3]));
}

// The pixels around a disc. They are as many wherever it lies, so that loops over them are predictable.
typedef struct Window {
    int columns, rows;
} Window;

static inline Window window_for(const Tile *tile, float radius) {
    int side = (int)(2 * radius) + 1;
    return (Window){PW_MIN(side, tile->width), PW_MIN(side, tile->height)};
}

static inline int window_start(float centre, float radius, int last) {
    return (int)PW_MIN(PW_MAX(centre - radius + 1, 0), (float)last);
}

// Whether any pixel of the disc is at least as deep as it. If `cover`, it gives them all its depth instead.
static inline bool scan(Tile *tile, Disc disc, Window window, bool cover) {
    int left = window_start(disc.x, disc.radius, tile->width - window.columns);
    int bottom = window_start(disc.y, disc.radius, tile->height - window.rows);
    Mask shown = {0};
    for (int x = left; x < left + window.columns; x += LANES) {
        Floats across = (Floats){0, 1, 2, 3} + ((float)x - disc.x), room = disc.radius * disc.radius - across * across;
        Floats up = (Floats){0} + ((float)bottom - disc.y);
        for (int row = 0; row < window.rows; row++, up += 1) {
            Floats *depths = (Floats *)&tile->depths[bottom + row][x];
            Mask behind = (up * up < room) & (*depths >= disc.depth);
            if (cover) *depths = choose(behind, (Floats){0} + disc.depth, *depths);
            shown |= behind;
        }
    }
    return any(shown);
}

// The usual sizes get loops of their own, unrolled.
static inline bool scan_disc(Tile *tile, Disc disc, Window window, bool cover) {
    if (window.columns == 2 && window.rows == 2) return scan(tile, disc, (Window){2, 2}, cover);
    if (window.columns == 3 && window.rows == 3) return scan(tile, disc, (Window){3, 3}, cover);
    return scan(tile, disc, window, cover);
}

static inline Rounding rounding_in(const Filter *filter, const PwBoxF *bounds, const PwFootprint *footprint) {
    const PwDrawable *drawable = filter->view->drawable;
    const PwLens *lens = drawable->lens;
    PwBox box = pw_box_of(bounds);
    PwVec3 errors = pw_add(pw_scale(pw_largest_terms(&drawable->to_view, box), PW_ROUNDING),
                           pw_scale(pw_transform_extent(&drawable->to_view, pw_box_half(box)), 1.1 / PW_BLOCK_STEPS));
    double error = PW_MAX(errors.x, PW_MAX(errors.y, errors.z));
    double across = drawable->projection->width + drawable->projection->height + 2 * filter->radius;
    double near_w = pw_lens_w(lens, -PW_MAX(footprint->closest, lens->near)),
           far_w = pw_lens_w(lens, -footprint->distant);
    double pixels = PIXEL_ROUNDING + PW_ROUNDING * across + error * (lens->zoom + across * fabs(lens->w[0])) / near_w;
    double depth_rate = fabs(lens->depth[0] * lens->w[1] - lens->depth[1] * lens->w[0]) / (far_w * far_w);
    return (Rounding){
        .pixels = (float)PW_MIN(pixels, 4096),
        .distance = (float)(error + (depth_rate > 0 ? DEPTH_ROUNDING / depth_rate : 0)),
        .slack = filter->view->detail > 0 && !filter->by_order ? (float)(THINNED_RIM * near_w / lens->zoom) : 0,
        .clipping = (float)(4 * error)};
}

// A linear function of a point's position, as one of its steps in a block.
typedef struct Row {
    float factors[3], offset;
} Row;

static inline Row row_in(const PwBoxF *box, PwVec3 factors, double offset) {
    Row row = {.offset = (float)(offset + pw_dot(factors, pw_vec3_of(box->min)))};
    for (int axis = 0; axis < 3; axis++)
        row.factors[axis] =
            (float)(factors.v[axis] * ((double)box->max[axis] - box->min[axis]) * (1.0 / PW_BLOCK_STEPS));
    return row;
}

static inline float row_times(Row row, const PwPointBlock *block, int i) {
    return row.factors[0] * (float)block->steps[0][i] + row.factors[1] * (float)block->steps[1][i] +
           row.factors[2] * (float)block->steps[2][i] + row.offset;
}

static inline void project(const Tile *tile, uint32_t index, Rounding rounding, Projected *restrict out) {
    const Filter *filter = tile->filter;
    const PwPointBlock *block = &filter->view->cloud->blocks[index];
    const PwBoxF *box = &filter->view->cloud->bvh.boxes[0][index];
    const PwLens *lens = filter->view->drawable->lens;
    const PwTransform *to_view = &filter->view->drawable->to_view;
    Row rows[3];
    for (int axis = 0; axis < 3; axis++) rows[axis] = row_in(box, to_view->rows[axis], to_view->shift.v[axis]);
    float zoom = (float)lens->zoom, w0 = (float)lens->w[0], w1 = (float)lens->w[1];
    float left = (float)(lens->centre[0] - tile->rect.x0 - 0.5),
          bottom = (float)(lens->centre[1] - tile->rect.y0 - 0.5);
    float least_w = pw_lens_is_perspective(lens) ? (float)lens->near / 2 : 0;
    float sure_near = (float)filter->sure_near + rounding.distance,
          sure_far = (float)filter->sure_far - rounding.distance;
    for (int i = 0; i < PW_BLOCK_POINTS; i++) {
        float distance = -row_times(rows[2], block, i), w = w1 - w0 * distance, scale = zoom / w;
        out->x[i] = row_times(rows[0], block, i) * scale + left;
        out->y[i] = row_times(rows[1], block, i) * scale + bottom;
        out->near[i] = w > least_w ? distance - rounding.distance : INFINITY;
        out->far[i] = ((distance > sure_near) & (distance < sure_far)) ? distance + rounding.distance : INFINITY;
    }
    for (int i = 0; filter->by_order && i < PW_BLOCK_POINTS; i++) {
        float depth = -(float)(int)(index * PW_BLOCK_POINTS + i);
        out->near[i] = out->near[i] < INFINITY ? depth : INFINITY;
        out->far[i] = out->far[i] < INFINITY ? depth : INFINITY;
    }
    for (int plane = 0; plane < filter->view->planes.count; plane++) {
        Row row = row_in(box, filter->normals[plane], filter->offsets[plane]);
        for (int i = 0; i < PW_BLOCK_POINTS; i++) {
            float beyond = row_times(row, block, i);
            out->near[i] = beyond > rounding.clipping ? INFINITY : out->near[i];
            out->far[i] = beyond > -rounding.clipping ? INFINITY : out->far[i];
        }
    }
}

// No pixel that the block can touch is deeper than `farthest`.
static inline void draw_block(Tile *tile, uint32_t block, Rounding rounding, float farthest) {
    const Filter *filter = tile->filter;
    Projected points;
    project(tile, block, rounding, &points);
    float outer = filter->radius + rounding.pixels, inner = filter->radius - rounding.pixels;
    float right = (float)tile->width - 1 + outer, top = (float)tile->height - 1 + outer;
    farthest = PW_MIN(farthest - rounding.slack, FLT_MAX);
    uint8_t passes[PW_BLOCK_POINTS], list[PW_BLOCK_POINTS], some = 0;
    for (int i = 0; i < PW_BLOCK_POINTS; i++)
        some |= passes[i] = (points.near[i] <= farthest) & (points.x[i] > -outer) & (points.x[i] < right) &
                            (points.y[i] > -outer) & (points.y[i] < top);
    if (!some) return;
    uint32_t count = 0, shown = 0, size = pw_block_size(filter->view->cloud, block);
    for (uint32_t i = size; i--; count += passes[i]) list[count] = (uint8_t)i; // The last is on top in a tie.

    // Most points are hidden. They are sifted out first, by a loop in which no branch depends on them.
    float tested = filter->view->detail > 0 ? PW_MAX(outer - THINNED_RIM, LEAST_CORE) : outer;
    Window window = window_for(tile, tested), covered = window_for(tile, inner);
    for (uint32_t k = 0; k < count; k++) {
        int i = list[shown] = list[k];
        shown +=
            scan_disc(tile, (Disc){points.x[i], points.y[i], tested, points.near[i] + rounding.slack}, window, false);
    }
    pw_array_reserve(&tile->candidates, tile->candidates.count + shown);
    for (uint32_t k = 0; k < shown; k++) {
        int i = list[k];
        if (k &&
            !scan_disc(tile, (Disc){points.x[i], points.y[i], tested, points.near[i] + rounding.slack}, window, false))
            continue;
        tile->candidates.items[tile->candidates.count++] =
            (Candidate){{points.x[i], points.y[i], outer, points.near[i]}, block * PW_BLOCK_POINTS + i};
        if (inner > 0) scan_disc(tile, (Disc){points.x[i], points.y[i], inner, points.far[i]}, covered, true);
    }
}

typedef struct Waiting {
    PwBvhNode node;
    PwFootprint footprint; // Its pixels are the tile's, and its depth is as the tile has it.
} Waiting;

// False if nothing under the node is wanted in the tile.
static inline bool place_node(const Tile *tile, PwBvhNode node, Waiting *out) {
    const PwCloudView *view = tile->filter->view;
    const PwDrawable *drawable = view->drawable;
    PwBox box = pw_box_of(&view->cloud->bvh.boxes[node.level][node.index]);
    if (pw_frustum_test(&tile->frustum, box) == PW_OUTSIDE) return false;
    PwFootprint footprint = pw_footprint(drawable->lens, &drawable->to_view, box, tile->filter->radius, INFINITY);
    PwRect in = pw_rect_intersect(footprint.pixels, tile->rect), rect = tile->rect;
    if (pw_rect_is_empty(in) || pw_is_too_fine(view, node, footprint.closest) ||
        pw_clips_away(&view->planes, &drawable->to_view, box))
        return false;
    footprint.pixels = (PwRect){in.x0 - rect.x0, in.y0 - rect.y0, in.x1 - rect.x0, in.y1 - rect.y0};
    footprint.depth =
        tile->filter->by_order ? -(float)(pw_end_block(view->cloud, node) * PW_BLOCK_POINTS) : footprint.closest;
    if (node.level)
        pw_prefetch(&view->cloud->bvh.boxes[node.level - 1][pw_first_child(node)], PW_BVH_FAN * sizeof(PwBoxF));
    else
        pw_prefetch(view->cloud->blocks[node.index].steps, sizeof view->cloud->blocks->steps);
    *out = (Waiting){node, footprint};
    return true;
}

PW_WIDE static void draw_tile(Tile *tile) {
    const Filter *filter = tile->filter;
    const PwCloud *cloud = filter->view->cloud;
    Waiting stack[PW_BVH_MAX_LEVELS * PW_BVH_FAN];
    for (size_t count = place_node(tile, pw_bvh_root(&cloud->bvh), stack); count;) {
        Waiting next = stack[--count];
        PwBvhNode node = next.node;
        float farthest = farthest_in(tile, next.footprint.pixels, node.level ? next.footprint.depth : INFINITY);
        if (!node.level || farthest < next.footprint.depth) {
            Rounding rounding = rounding_in(filter, &cloud->bvh.boxes[node.level][node.index], &next.footprint);
            if (farthest < next.footprint.depth - (filter->by_order ? 0 : rounding.distance)) continue;
            if (!node.level) {
                draw_block(tile, node.index, rounding, farthest);
                continue;
            }
        }
        size_t first = count;
        for (uint32_t child = pw_first_child(node); child < pw_end_child(&cloud->bvh, node); child++) {
            if (!place_node(tile, (PwBvhNode){node.level - 1, child}, &next)) continue;
            size_t k = count++;
            for (; k > first && stack[k - 1].footprint.depth <= next.footprint.depth; k--) stack[k] = stack[k - 1];
            stack[k] = next;
        }
    }
}

// A candidate may have been covered since.
PW_WIDE static void keep_shown(Tile *tile, PwIndices *kept) {
    pw_array_reserve(kept, tile->candidates.count);
    size_t count = 0;
    for (size_t i = 0; i < tile->candidates.count; i++) {
        Candidate candidate = tile->candidates.items[i];
        kept->items[count] = candidate.place;
        count += scan_disc(tile, candidate.disc, window_for(tile, candidate.disc.radius), false);
    }
    kept->count = count;
}

static void filter_tiles(void *context, size_t begin, size_t end) {
    const Filter *filter = context;
    PwRect region = filter->view->region;
    Tile tile;
    tile.filter = filter;
    memset(&tile.candidates, 0, sizeof tile.candidates);
    for (size_t i = begin; i < end; i++) {
        int left = region.x0 + (int)i % filter->columns * TILE, bottom = region.y0 + (int)i / filter->columns * TILE;
        tile.rect = pw_rect_intersect((PwRect){left, bottom, left + TILE, bottom + TILE}, region);
        tile.width = pw_rect_width(tile.rect);
        tile.height = pw_rect_height(tile.rect);
        tile.frustum = pw_subpass_frustum(filter->view->drawable, filter->view->subpass, tile.rect);
        tile.candidates.count = 0;
        for (int y = 0; y < tile.height; y++)
            for (int x = 0; x < tile.width + LANES; x++) tile.depths[y][x] = x < tile.width ? INFINITY : -INFINITY;
        draw_tile(&tile);
        keep_shown(&tile, &filter->kept[i]);
    }
    pw_array_free(&tile.candidates);
}

static void set_up(Filter *filter) {
    const PwCloudView *view = filter->view;
    const PwDrawable *drawable = view->drawable;
    const PwTransform *to_view = &drawable->to_view;
    const PwLens *lens = drawable->lens;
    filter->by_order = view->subpass.flat || drawable->inherited->screen;
    filter->radius = pw_point_radius(drawable);
    for (int i = 0; i < view->planes.count; i++) {
        filter->normals[i] = pw_normal_from_view(to_view, view->planes.items[i].normal);
        filter->offsets[i] = pw_dot(view->planes.items[i].normal, to_view->shift) - view->planes.items[i].offset;
    }
    filter->sure_near = -INFINITY;
    filter->sure_far = INFINITY;
    if (drawable->inherited->screen) return;
    // A point is drawn toward the camera by its radius, and by its layer's bias.
    double bias = (abs(view->subpass.bias) + 1) * BIAS_CONSTANT, near = pw_lens_distance(lens, bias);
    filter->sure_near = near + (filter->radius + 1) * pw_lens_w(lens, -near) / lens->zoom;
    filter->sure_far = pw_lens_distance(lens, 1 - bias);
}

// A point on the border between tiles may have been kept by several.
static void merge(PwIndices *kept, size_t tiles, PwIndices *places) {
    size_t count = 0;
    for (size_t i = 0; i < tiles; i++) count += kept[i].count;
    PwKeyed *sorted = pw_realloc(NULL, count, sizeof *sorted), *next = sorted;
    for (size_t i = 0; i < tiles; i++) {
        for (size_t k = 0; k < kept[i].count; k++) *next++ = (PwKeyed){.key = kept[i].items[k]};
        pw_array_free(&kept[i]);
    }
    pw_sort_keyed(sorted, count);
    places->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || sorted[i].key != sorted[i - 1].key) pw_array_push(places, sorted[i].key);
    free(sorted);
}

void pw_filter_cloud(const PwCloudView *view, PwIndices *places) {
    PwRect tiles = pw_tiles_of((PwRect){0, 0, pw_rect_width(view->region), pw_rect_height(view->region)}, TILE);
    Filter filter = {.view = view, .columns = tiles.x1, .kept = pw_alloc(pw_rect_area(tiles), sizeof *filter.kept)};
    set_up(&filter);
    pw_parallel_for(pw_rect_area(tiles), 1, filter_tiles, &filter);
    merge(filter.kept, pw_rect_area(tiles), places);
    free(filter.kept);
}
