#include "render/software/streamed_faces.h"

#include "geometry/normals.h"
#include "platform/os/jobs.h"
#include "render/bind.h"

enum { LARGE_MESH = 1 << 16, TRIANGLES_PER_TASK = 2048 };

// With no other features, a vertex needs nothing but its position, its normal and its row of the named data.
enum {
    PLAIN_FEATURES = PW_FEATURE_FACES | PW_FEATURE_CLIP | PW_FEATURE_ENCODED | PW_FEATURE_SHADING | PW_FEATURE_MAPPED |
                     PW_FEATURE_MAP_OPTIONS
};

// Without light, any normal will do.
static bool is_flat(const PwQueuedItem *queued) { return queued->crease_angle <= 0 || !queued->pipeline.lit; }

// Normals at creases take too long to find in every frame.
bool pw_can_stream_faces(const PwGpu *gpu, const PwQueuedItem *queued) {
    PwGeometry *geometry = queued->item->geometry;
    if (gpu->plain || !queued->count || !queued->pipeline.raster.encoded ||
        queued->pipeline.features & ~PLAIN_FEATURES || geometry->triangle_count < LARGE_MESH || geometry->data.colors ||
        geometry->data.face_colors)
        return false;
    if (is_flat(queued)) return true;
    pw_normals_prepare(geometry, queued->crease_angle);
    return pw_smooth_normals(geometry, queued->crease_angle);
}

typedef struct Writing {
    const PwGpu *gpu;
    const PwQueuedItem *items;
    const uint32_t *starts; // Each item's first triangle among those written.
    PwStreamedVertex *vertices;
    bool swapped;
} Writing;

// Returns how many are wanted.
static uint32_t list_wanted(const PwGeometry *geometry, PwVisibleCluster visible, uint32_t *triangles) {
    uint32_t count;
    const uint32_t *all = pw_cluster_elements(geometry->clusters[PW_TRIANGLES], visible.cluster, &count);
    for (count = 0; visible.triangles; visible.triangles &= visible.triangles - 1)
        triangles[count++] = all[__builtin_ctzll(visible.triangles)];
    return count;
}

static void write_item(const Writing *job, const PwQueuedItem *queued, PwStreamedVertex *next) {
    if (!queued->count) return;
    const PwGeometry *geometry = queued->item->geometry;
    const PwPackedNormal *smooth = is_flat(queued) ? NULL : pw_smooth_normals(geometry, queued->crease_angle);
    for (uint32_t place = queued->first; place < queued->first + queued->count; place++) {
        uint32_t triangles[PW_CLUSTER_TRIANGLES], vertices[3];
        uint32_t count = list_wanted(geometry, job->gpu->visible_clusters.items[place], triangles);
        PwPackedNormal flat[PW_CLUSTER_TRIANGLES];
        if (!smooth) pw_flat_normals(geometry, triangles, count, flat);
        for (uint32_t i = 0; i < count; i++) {
            pw_geometry_vertices(geometry, PW_TRIANGLES, triangles[i], vertices);
            for (int corner = 0; corner < 3; corner++, next++) {
                uint32_t vertex = vertices[job->swapped && corner ? 3 - corner : corner];
                memcpy(next->position, geometry->data.positions[vertex], sizeof next->position);
                next->normal = smooth ? smooth[vertex] : flat[i];
                next->row = pw_number_of(geometry->source_vertices, vertex);
            }
        }
    }
}

static void write_items(void *context, size_t begin, size_t end) {
    const Writing *job = context;
    for (size_t i = begin; i < end; i++) write_item(job, &job->items[i], job->vertices + 3 * (size_t)job->starts[i]);
}

bool pw_stream_faces(const PwDrawJob *job, uint32_t first, uint32_t count, PwError *err) {
    PwGpu *gpu = job->gpu;
    PwBatcher *batcher = &gpu->batcher;
    const PwQueuedItem *items = &gpu->queue.items[first];
    const PwTexel *constants = &job->constants[(size_t)first * CONSTANTS_TEXELS];
    PwPipeline pipeline = items->pipeline;
    pipeline.features |= PW_FEATURE_STREAMED;
    if (is_flat(items) && pw_normal_tells_side(items)) pipeline.features &= ~PW_FEATURE_SHADING;
    if (!pw_batcher_flush(batcher, err) || !pw_bind_pipeline(batcher, &pipeline, NULL, err)) return false;
    pw_uniform_uvec4(batcher->program, "pw_own_constants", constants->bits, CONSTANTS_TEXELS);

    uint32_t *starts = pw_alloc(count, sizeof *starts), triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        starts[i] = triangles;
        for (uint32_t k = 0; k < items[i].count; k++)
            triangles += (uint32_t)__builtin_popcountll(gpu->visible_clusters.items[items[i].first + k].triangles);
    }
    Writing writing = {gpu, items, starts, pw_stream_map_vertices(&batcher->stream, 3 * (size_t)triangles),
                       constants[CONSTANTS_MAIN].bits[2] & DRAW_SWAPPED};
    if (writing.vertices) {
        pw_parallel_for(count, (size_t)count * TRIANGLES_PER_TASK / (triangles + 1) + 1, write_items, &writing);
        pw_stream_draw_mapped(&batcher->stream, 3 * (size_t)triangles);
        batcher->triangles += triangles;
    }
    free(starts);
    return writing.vertices || pw_fail(err, "out of graphics memory");
}
