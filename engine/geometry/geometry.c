#include "geometry/geometry.h"

#include "base/wide.h"
#include "geometry/closed.h"
#include "geometry/cloud/cloud.h"
#include "geometry/clusters.h"
#include "geometry/triangulate.h"
#include "platform/os/clock.h"
#include "platform/os/jobs.h"
#include "platform/os/memory.h"

#include <string.h>

#define ANIMATION_GAP 0.5 // Seconds. Vertices that move again within so long are being animated.

enum { FACES_PER_TASK = 4096 };

static void destroy(void *value) {
    PwGeometry *geometry = value;
    pw_headroom_keep(-(ptrdiff_t)geometry->promised, 0);
    pw_release(geometry->gpu);
    pw_release(geometry->simplified);
    for (int kind = 0; kind < PW_ELEMENT_KINDS; kind++) pw_clusters_free(geometry->clusters[kind]);
    pw_cloud_drop(geometry);
    void *arrays[] = {geometry->opposites,
                      geometry->planes,
                      geometry->source_vertices,
                      geometry->source_faces,
                      geometry->vertex_normals,
                      geometry->vertex_faces.starts,
                      geometry->vertex_faces.indices,
                      geometry->vertex_segments.starts,
                      geometry->vertex_segments.indices};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    if (geometry->lender) {
        pw_release(geometry->data.fields);
        pw_release(geometry->lender);
        return;
    }
    free(geometry->triangle_corners);
    free(geometry->triangle_faces);
    free(geometry->face_normals);
    free(geometry->segments);
    pw_mesh_data_free(&geometry->data);
}

static void cut_faces(void *context, size_t begin, size_t end) {
    PwGeometry *geometry = context;
    const PwMeshData *data = &geometry->data;
    const float(*positions)[3] = (const float(*)[3])data->positions;
    for (uint32_t face = (uint32_t)begin; face < end; face++) {
        uint32_t start = data->faces.starts[face], size = pw_lists_size(&data->faces, face);
        uint32_t first = pw_geometry_first_triangle(geometry, face);
        const uint32_t *polygon = &data->faces.indices[start];
        pw_triangulate(positions, polygon, size, &geometry->triangle_corners[first]);
        float sum[3] = {0}, normal[3];
        for (uint32_t triangle = first; triangle < first + size - 2; triangle++) {
            uint32_t *corners = geometry->triangle_corners[triangle];
            pw_triangle_normal(positions[polygon[corners[0]]], positions[polygon[corners[1]]],
                               positions[polygon[corners[2]]], normal);
            for (int k = 0; k < 3; k++) {
                corners[k] += start;
                sum[k] += normal[k];
            }
            geometry->triangle_faces[triangle] = face;
        }
        memcpy(geometry->face_normals[face], sum, sizeof sum);
    }
}

bool pw_geometry_cut_face(PwGeometry *geometry, uint32_t face) {
    if (!geometry->triangle_corners) return false;
    uint32_t(*corners)[3] = &geometry->triangle_corners[pw_geometry_first_triangle(geometry, face)];
    size_t size = (pw_lists_size(&geometry->data.faces, face) - 2) * sizeof *corners;
    void *before = pw_copy(corners, size, 1);
    cut_faces(geometry, face, face + 1);
    bool changed = memcmp(before, corners, size) != 0;
    free(before);
    return changed;
}

static void cut_polygons(PwGeometry *geometry) {
    uint32_t faces = geometry->data.faces.count;
    geometry->triangle_corners = pw_alloc(geometry->triangle_count, sizeof *geometry->triangle_corners);
    geometry->triangle_faces = pw_alloc(geometry->triangle_count, sizeof *geometry->triangle_faces);
    geometry->face_normals = pw_alloc(faces, sizeof *geometry->face_normals);
    pw_parallel_for(faces, FACES_PER_TASK, cut_faces, geometry);
}

static void cut_polylines(PwGeometry *geometry) {
    const PwIndexLists *lines = &geometry->data.lines;
    PwSegment *next = geometry->segments = pw_realloc(geometry->segments, geometry->segment_count, sizeof *next);
    for (uint32_t line = 0; line < lines->count; line++) {
        const uint32_t *vertices = &lines->indices[pw_lists_start(lines, line)];
        uint32_t last = pw_lists_size(lines, line) - 1;
        uint32_t before = last > 2 && vertices[0] == vertices[last] ? vertices[last - 1] : vertices[0];
        for (uint32_t i = 0; i < last; i++) {
            *next++ = (PwSegment){vertices[i], vertices[i + 1], before};
            if (!pw_same_position(geometry, vertices[i], vertices[i + 1])) before = vertices[i];
        }
    }
}

static bool has_translucent_color(const PwMeshData *data) {
    uint32_t count = data->colors_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    for (uint32_t i = 0; data->colors && i < count; i++)
        if (pw_rgba_is_translucent(data->colors[i])) return true;
    for (uint32_t i = 0; data->face_colors && i < data->faces.count; i++)
        if (data->face_colors[i] && pw_rgba_is_translucent(data->face_colors[i])) return true;
    return false;
}

static bool has_color_on_every_face(const PwMeshData *data) {
    for (uint32_t i = 0; data->face_colors && i < data->faces.count; i++)
        if (!data->face_colors[i]) return false;
    return data->face_colors;
}

// Eight vertices at a time fill whole vector
// registers.
PW_WIDE bool pw_find_bounds(const float *numbers, uint32_t count, PwBoxF *bounds) {
    enum { LANES = 24 };
    float low[LANES], high[LANES];
    uint32_t wild[LANES] = {0};
    for (int k = 0; k < LANES; k++) low[k] = INFINITY, high[k] = -INFINITY;
    for (size_t at = 0, total = 3 * (size_t)count; at < total; at += LANES) {
        float last[LANES];
        const float *in = numbers + at;
        if (total - at < LANES) {
            for (size_t k = 0; k < LANES; k++) last[k] = in[k % (total - at)];
            in = last;
        }
        for (int k = 0; k < LANES; k++) {
            low[k] = PW_MIN(in[k], low[k]);
            high[k] = PW_MAX(in[k], high[k]);
            wild[k] |= !(fabsf(in[k]) <= (float)(PW_MAX_COORDINATE / 4));
        }
    }
    *bounds = pw_boxf_empty();
    for (int k = 0; k < LANES; k += 3) pw_boxf_add(bounds, &low[k], &high[k]);
    return !memcmp(wild, (uint32_t[LANES]){0}, sizeof wild);
}

void pw_geometry_fit_bounds(PwGeometry *geometry) {
    PwBoxF bounds;
    pw_find_bounds((const float *)geometry->data.positions, geometry->data.vertex_count, &bounds);
    geometry->bounds = bounds;
    double farthest = geometry->data.vertex_count <= PW_FEW_VERTICES ? 0 : INFINITY;
    for (uint32_t i = 0; isfinite(farthest) && i < geometry->data.vertex_count; i++) {
        PwVec3 offset = pw_sub(pw_vec3_of(geometry->data.positions[i]), pw_box_centre(pw_box_of(&bounds)));
        farthest = PW_MAX(farthest, pw_dot(offset, offset));
    }
    geometry->radius = (float)(sqrt(farthest) * 1.000001);
}

PwGeometry *pw_geometry_new(PwMeshData *data) {
    PwGeometry *geometry = pw_shared_new(sizeof *geometry, destroy);
    geometry->data = *data;
    *data = (PwMeshData){0};
    data = &geometry->data;
    geometry->promised = pw_mesh_data_size(data) * PW_DERIVED_BYTES;
    pw_headroom_keep((ptrdiff_t)geometry->promised, pw_mesh_data_size(data) * PW_JOB_BYTES);
    geometry->triangle_count = pw_geometry_first_triangle(geometry, data->faces.count);
    geometry->segment_count = pw_lists_total(&data->lines) - data->lines.count;
    geometry->translucent = has_translucent_color(data);
    geometry->colored_by_face = has_color_on_every_face(data);
    pw_geometry_fit_bounds(geometry);
    if (geometry->triangle_count > data->faces.count) cut_polygons(geometry);
    if (geometry->segment_count) cut_polylines(geometry);
    geometry->hides_backs = pw_hides_its_backs(geometry);
    return geometry;
}

PwGeometry *pw_geometry_with_fields(PwGeometry *lender, PwFields *fields) {
    PwGeometry *geometry = pw_shared_new(sizeof *geometry, destroy);
    *geometry = (PwGeometry){.shared = geometry->shared,
                             .data = lender->data,
                             .lender = pw_retain(lender),
                             .triangle_count = lender->triangle_count,
                             .segment_count = lender->segment_count,
                             .bounds = lender->bounds,
                             .radius = lender->radius,
                             .hides_backs = lender->hides_backs,
                             .translucent = lender->translucent,
                             .triangle_corners = lender->triangle_corners,
                             .triangle_faces = lender->triangle_faces,
                             .face_normals = lender->face_normals,
                             .segments = lender->segments};
    geometry->data.fields = pw_retain(fields);
    return geometry;
}

#define DROP(pointer) (free(pointer), (pointer) = NULL)

// True if some triangle now has other corners.
static bool cut_polygons_again(PwGeometry *geometry) {
    uint32_t(*before)[3] = geometry->triangle_corners;
    geometry->triangle_corners = pw_realloc(NULL, geometry->triangle_count, sizeof *before);
    pw_parallel_for(geometry->data.faces.count, FACES_PER_TASK, cut_faces, geometry);
    bool changed = memcmp(before, geometry->triangle_corners, geometry->triangle_count * sizeof *before) != 0;
    free(before);
    return changed;
}

void pw_geometry_refit(PwGeometry *geometry, const PwBoxF *bounds) {
    double now = pw_clock_seconds();
    geometry->animated_until = geometry->moved_at && now < geometry->moved_at + ANIMATION_GAP ? now + ANIMATION_GAP : 0;
    geometry->moved_at = now;
    geometry->bounds = *bounds;
    if (geometry->data.vertex_count <= PW_FEW_VERTICES) pw_geometry_fit_bounds(geometry);
    bool recut = geometry->triangle_corners && cut_polygons_again(geometry);
    if (recut || geometry->opposites_by_position) DROP(geometry->opposites);
    if (geometry->segment_count) cut_polylines(geometry);
    DROP(geometry->vertex_segments.starts);
    DROP(geometry->vertex_segments.indices);
    DROP(geometry->vertex_normals);
    DROP(geometry->planes);
    pw_cloud_drop(geometry);
    geometry->hides_backs = pw_hides_its_backs(geometry);
    bool kept = true;
    for (int kind = 0; kind < PW_ELEMENT_KINDS; kind++) kept &= pw_clusters_refit(geometry, (PwElementKind)kind);
    if (kept && !recut) return;
    pw_release(geometry->gpu); // It may rely on the triangles, and on their order in the clusters.
    geometry->gpu = NULL;
}

// Writers repeat a corner to store a triangle as a quad. A side that skips only such repeats is still an edge.
static bool is_polygon_edge(const PwGeometry *geometry, uint32_t face, uint32_t from, uint32_t to) {
    enum { MOST_REPEATS = 8 }; // So that a polygon of one point, repeated, takes no quadratic time.
    const PwIndexLists *faces = &geometry->data.faces;
    uint32_t start = pw_lists_start(faces, face), end = start + pw_lists_size(faces, face);
    for (uint32_t corner = from, repeats = 0; repeats <= MOST_REPEATS; repeats++) {
        corner = corner + 1 < end ? corner + 1 : start;
        if (corner == to) return true;
        if (!pw_same_position(geometry, faces->indices[corner], faces->indices[from]) &&
            !pw_same_position(geometry, faces->indices[corner], faces->indices[to]))
            break;
    }
    return false;
}

unsigned pw_geometry_real_edges(const PwGeometry *geometry, uint32_t triangle) {
    if (!geometry->triangle_corners) return 7;
    const uint32_t *corners = geometry->triangle_corners[triangle];
    unsigned edges = 0;
    for (int k = 0; k < 3; k++)
        if (is_polygon_edge(geometry, geometry->triangle_faces[triangle], corners[k], corners[(k + 1) % 3]))
            edges |= 1U << k;
    return edges;
}

bool pw_geometry_has_face_colors(const PwGeometry *geometry, const uint32_t *triangles, uint32_t count) {
    for (uint32_t i = 0; geometry->data.face_colors && i < count; i++)
        if (geometry->data.face_colors[pw_geometry_face_of(geometry, triangles ? triangles[i] : i)]) return true;
    return false;
}
