// Back-face, small-primitive and occlusion culling of single triangles on the CPU, for software drivers. Each test is
// on the triangle widened by all that rounding and the driver's snapping could move it, so the picture stays the same.
#include "render/software/triangle_filter.h"

#include "base/wide.h"
#include "geometry/clusters.h"

#include <float.h>

enum { LANES = 8, MOST = PW_CLUSTER_TRIANGLES };

// One array for each quantity, so that the compiler does eight triangles at a time.
typedef struct Batch {
    float depth[MOST];
    int x0[MOST], y0[MOST], x1[MOST], y1[MOST]; // The pixel centres in its box, both ends included.
    int kept[MOST];
} Batch;

typedef struct Filter {
    const PwGeometry *geometry;
    const PwLens *lens;
    const PwOcclusion *occlusion; // NULL if depth is not to be trusted for this subpass.
    float rows[4][4];             // To pixels, whose centres are whole numbers; to depth; and to w.
    float rounding;               // What floats can be off by, in pixels at w = 1.
    float snap;
    float facing; // The sign of the area of a triangle that is drawn, or 0 for either.
    PwRect region;
} Filter;

static void init_filter(Filter *filter, const PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                        const PwItemExtent *extent) {
    const PwLens *lens = drawable->lens;
    const PwTransform *t = &drawable->to_view;
    filter->geometry = item->geometry;
    filter->lens = lens;
    filter->snap = culling->snap;
    filter->region = pw_extent_pixels(extent);
    filter->occlusion = extent->depth > 0 && !pw_rect_is_empty(culling->occlusion->known) ? culling->occlusion : NULL;
    filter->facing = (float)(pw_facing_shown(drawable, item->subpass) * pw_drawable_handedness(drawable));
    for (int i = 0; i < 4; i++) {
        PwVec3 column = i < 3 ? pw_vec3(t->rows[0].v[i], t->rows[1].v[i], t->rows[2].v[i]) : t->shift;
        double one = i == 3, w = lens->w[0] * column.z + lens->w[1] * one;
        filter->rows[0][i] = (float)(lens->zoom * column.x + (lens->centre[0] - 0.5) * w);
        filter->rows[1][i] = (float)(lens->zoom * column.y + (lens->centre[1] - 0.5) * w);
        filter->rows[2][i] =
            (float)(0.5 * (lens->depth[0] * column.z + lens->depth[1] * one) + (0.5 - 2 * BIAS_CONSTANT) * w);
        filter->rows[3][i] = (float)w;
    }
    PwBox box = pw_box_of(&item->geometry->bounds);
    PwVec3 largest =
        pw_add(pw_transform_extent(t, pw_add(pw_abs(pw_box_centre(box)), pw_box_half(box))), pw_abs(t->shift));
    double across = 2 * PW_MAX(lens->centre[0], lens->centre[1]) * (fabs(lens->w[0]) * largest.z + lens->w[1]);
    filter->rounding = (float)(4 * FLT_EPSILON * (lens->zoom * PW_MAX(largest.x, largest.y) + across));
}

static inline float least(float a, float b) { return a < b ? a : b; }
static inline float most(float a, float b) { return a > b ? a : b; }

// `row` is a row of the filter, and `p` one corner of each triangle.
static inline float apply(const float row[4], float p[3][MOST], uint32_t i) {
    return row[0] * p[0][i] + row[1] * p[1][i] + row[2] * p[2][i] + row[3];
}

// Truncation is the floor here, since clamping leaves nothing below -1.
static inline int floor_within(float value, float low, float high) {
    return (int)(most(least(value, high), low) + 1) - 1;
}

// A bit for each of the four pixel centres at (0, 0), (1, 0), (0, 1) and (1, 1) that is not outside the edge.
static inline int inside_edge(float x0, float y0, float x1, float y1, float sign, float slack) {
    float dx = sign * (x1 - x0), dy = sign * (y1 - y0), at_origin = dy * x0 - dx * y0 + slack * (fabsf(dx) + fabsf(dy));
    return (at_origin >= 0) | (at_origin - dy >= 0) << 1 | (at_origin + dx >= 0) << 2 | (at_origin + dx - dy >= 0) << 3;
}

PW_WIDE static void test_coverage(const Filter *restrict filter, PwCorners *restrict corners, Batch *restrict batch,
                                  uint32_t count, float slack) {
    float left = (float)filter->region.x0, right = (float)filter->region.x1, bottom = (float)filter->region.y0,
          top = (float)filter->region.y1;
    for (uint32_t i = 0; i < count * LANES; i++) {
        float x[3], y[3], depth = 1;
        for (int k = 0; k < 3; k++) {
            float inverse = 1 / apply(filter->rows[3], corners->places[k], i);
            x[k] = apply(filter->rows[0], corners->places[k], i) * inverse;
            y[k] = apply(filter->rows[1], corners->places[k], i) * inverse;
            depth = least(depth, apply(filter->rows[2], corners->places[k], i) * inverse);
        }
        int x0 = floor_within(least(x[0], least(x[1], x[2])) - slack, left - 1, right) + 1;
        int y0 = floor_within(least(y[0], least(y[1], y[2])) - slack, bottom - 1, top) + 1;
        int x1 = floor_within(most(x[0], most(x[1], x[2])) + slack, left - 1, right - 1);
        int y1 = floor_within(most(y[0], most(y[1], y[2])) + slack, bottom - 1, top - 1);
        for (int k = 0; k < 3; k++) {
            x[k] -= (float)x0;
            y[k] -= (float)y0;
        }
        float ux = x[1] - x[0], uy = y[1] - y[0], vx = x[2] - x[0], vy = y[2] - y[0];
        float area = ux * vy - uy * vx, size = fabsf(ux) + fabsf(uy) + fabsf(vx) + fabsf(vy), sign = copysignf(1, area);
        int culled = area * filter->facing < -(2 * slack + FLT_EPSILON * size) * size;
        // A box with two centres each way at most is checked centre by centre. A far larger triangle is left alone.
        int centres = inside_edge(x[0], y[0], x[1], y[1], sign, slack) &
                      inside_edge(x[1], y[1], x[2], y[2], sign, slack) &
                      inside_edge(x[2], y[2], x[0], y[0], sign, slack) & (x1 > x0 ? 15 : 5) & (y1 > y0 ? 15 : 3);
        int missed = (x1 - x0 < 2) & (y1 - y0 < 2) & (size < 1000) & (centres == 0);
        batch->kept[i] = (x0 <= x1) & (y0 <= y1) & !culled & !missed;
        batch->depth[i] = depth;
        batch->x0[i] = x0, batch->y0[i] = y0, batch->x1[i] = x1, batch->y1[i] = y1;
    }
}

static void lay_out(PwCorners *corners, const PwGeometry *geometry, const uint32_t *triangles, uint32_t count,
                    uint32_t padded) {
    float(*positions)[3] = geometry->data.positions;
    uint32_t vertices[MOST][3];
    for (uint32_t i = 0; i < padded; i++) {
        pw_geometry_vertices(geometry, PW_TRIANGLES, triangles[PW_MIN(i, count - 1)], vertices[i]);
        __builtin_prefetch(positions[vertices[i][0]]);
    }
    for (uint32_t i = 0; i < padded; i++)
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++) corners->places[k][axis][i] = positions[vertices[i][k]][axis];
    corners->triangles = triangles;
}

static uint64_t filter_cluster(const Filter *filter, PwCorners *corners, const uint32_t *triangles, uint32_t count,
                               float closest) {
    float slack = filter->snap + filter->rounding / (float)pw_lens_w(filter->lens, -closest);
    if (!(closest > filter->lens->near && slack < 0.25F)) return UINT64_MAX;

    Batch batch;
    uint32_t groups = (count + LANES - 1) / LANES;
    if (corners->triangles != triangles) lay_out(corners, filter->geometry, triangles, count, groups * LANES);
    test_coverage(filter, corners, &batch, groups, slack);

    uint64_t kept = 0;
    for (uint32_t i = 0; i < count; i++) kept |= (uint64_t)batch.kept[i] << i;
    for (uint64_t rest = filter->occlusion ? kept : 0; rest; rest &= rest - 1) {
        int i = __builtin_ctzll(rest);
        PwRect pixels = {batch.x0[i], batch.y0[i], batch.x1[i] + 1, batch.y1[i] + 1};
        if (pw_occlusion_hides(filter->occlusion, pixels, batch.depth[i])) kept &= ~(1ULL << i);
    }
    return kept;
}

void pw_filter_triangles(const PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                         const PwItemExtent *extent, PwCorners *corners, PwVisibleClusters *visible) {
    const PwClusters *clusters = item->geometry->clusters[PW_TRIANGLES];
    Filter filter;
    init_filter(&filter, culling, drawable, item, extent);
    uint32_t kept = 0, count;
    for (uint32_t i = 0; i < visible->count; i++) {
        for (uint32_t ahead = i ? i + 1 : 0; ahead <= i + 1 && ahead < visible->count && clusters->count > 1; ahead++) {
            const uint32_t *coming = pw_cluster_elements(clusters, visible->items[ahead].cluster, &count);
            pw_prefetch_elements(item->geometry, PW_TRIANGLES, coming, count);
        }
        PwVisibleCluster cluster = visible->items[i];
        const uint32_t *triangles = pw_cluster_elements(clusters, cluster.cluster, &count);
        cluster.triangles &= filter_cluster(&filter, corners, triangles, count, visible->closest[i]);
        if (cluster.triangles) visible->items[kept++] = cluster;
    }
    visible->count = kept;
}
