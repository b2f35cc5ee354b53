// The worker reads a geometry only while it holds the lock, to copy a patch out. The main thread takes the lock to
// withdraw a job before it changes or frees that geometry, and so never waits for more than one copy.
#include "geometry/simplify.h"

#include "base/parallel.h"
#include "geometry/decimate.h"

#include <stdatomic.h>
#include <uv.h>

enum { LEAST_TRIANGLES = 256, PATCH_TRIANGLES = PW_PATCH_CLUSTERS * PW_CLUSTER_TRIANGLES, MAX_WORKERS = 4 };

typedef struct Job {
    PwShared shared;
    const PwGeometry *geometry;
    struct Job *previous, *next; // In the queue, while patches are left to take.
    uint32_t version;            // The geometry's, at the start.
    uint32_t count, taken;
    atomic_uint finished;
    float crease_angle;
    PwLevels patches[];
} Job;

static struct {
    uv_mutex_t lock;
    uv_cond_t work;
    size_t workers;
    Job *first, *last;
    Job *at_work[MAX_WORKERS]; // A withdrawn job is taken out of here too.
} queue;

static void unlink_job(Job *job) {
    *(job->previous ? &job->previous->next : &queue.first) = job->next;
    *(job->next ? &job->next->previous : &queue.last) = job->previous;
}

static PwMeshData copy_patch(const Job *job, uint32_t patch) {
    const PwGeometry *geometry = job->geometry;
    uint32_t first = patch * PATCH_TRIANGLES, count = PW_MIN(geometry->triangle_count - first, PATCH_TRIANGLES);
    const uint32_t *triangles = job->count > 1 ? &geometry->clusters[PW_TRIANGLES]->elements[first] : NULL;
    return pw_geometry_has_face_colors(geometry, triangles, count) ? (PwMeshData){0}
                                                                   : pw_copy_triangles(geometry, triangles, count);
}

static void work(void *place) {
    Job **at_work = place;
    uv_mutex_lock(&queue.lock);
    for (;;) {
        while (!queue.first) uv_cond_wait(&queue.work, &queue.lock);
        Job *job = *at_work = queue.first;
        uint32_t patch = job->taken++;
        if (job->taken == job->count) unlink_job(job);
        PwMeshData copy = copy_patch(job, patch);
        float crease_angle = job->crease_angle;
        uv_mutex_unlock(&queue.lock);

        PwLevels levels = copy.faces.count ? pw_decimate(&copy, crease_angle, PW_LOD_TRIANGLES) : (PwLevels){0};

        uv_mutex_lock(&queue.lock);
        if (*at_work) {
            job->patches[patch] = levels;
            job->finished++;
        } else {
            pw_levels_free(&levels);
        }
        *at_work = NULL;
    }
}

static bool start_workers(void) {
    if (queue.workers) return true;
    if (uv_mutex_init(&queue.lock) || uv_cond_init(&queue.work)) return false;
    size_t wanted = PW_CLAMP(pw_parallel_width() / 2, 1, MAX_WORKERS);
    uv_thread_t thread;
    while (queue.workers < wanted && uv_thread_create(&thread, work, (void *)&queue.at_work[queue.workers]) == 0)
        queue.workers++;
    return queue.workers;
}

static void destroy(void *value) {
    Job *job = value;
    uv_mutex_lock(&queue.lock);
    if (job->taken < job->count) unlink_job(job);
    for (size_t i = 0; i < queue.workers; i++)
        if (queue.at_work[i] == job) queue.at_work[i] = NULL;
    uv_mutex_unlock(&queue.lock);
    for (uint32_t i = 0; i < job->count; i++) pw_levels_free(&job->patches[i]);
}

void pw_simplify_start(PwGeometry *geometry, float crease_angle) {
    if (geometry->simplified || geometry->triangle_count < LEAST_TRIANGLES || geometry->data.colors || !start_workers())
        return;
    uint32_t count = (geometry->triangle_count + PATCH_TRIANGLES - 1) / PATCH_TRIANGLES;
    if (count > 1) pw_clusters_of(geometry, PW_TRIANGLES);
    Job *job = pw_shared_new(sizeof *job + count * sizeof *job->patches, destroy);
    job->geometry = geometry;
    job->version = geometry->version;
    job->count = count;
    job->crease_angle = crease_angle;
    geometry->simplified = &job->shared;

    uv_mutex_lock(&queue.lock);
    job->previous = queue.last;
    queue.last = *(queue.last ? &queue.last->next : &queue.first) = job;
    uv_cond_broadcast(&queue.work);
    uv_mutex_unlock(&queue.lock);
}

void pw_simplify_interrupt(PwGeometry *geometry) {
    Job *job = (Job *)geometry->simplified;
    if (!job || job->finished == job->count) return;
    pw_release(job);
    geometry->simplified = NULL;
}

bool pw_simplify_is_busy(void) {
    if (!queue.workers) return false;
    uv_mutex_lock(&queue.lock);
    bool busy = queue.first;
    for (size_t i = 0; i < queue.workers; i++) busy |= queue.at_work[i] != NULL;
    uv_mutex_unlock(&queue.lock);
    return busy;
}

static bool is_repainted(const PwGeometry *geometry, const Job *job, uint32_t patch) {
    const PwClusters *clusters = geometry->clusters[PW_TRIANGLES];
    if (geometry->version == job->version) return false;
    if (job->count == 1) return geometry->data.face_colors;
    for (uint32_t i = patch * PW_PATCH_CLUSTERS; i < PW_MIN((patch + 1) * PW_PATCH_CLUSTERS, clusters->count); i++)
        if (clusters->items[i].version > job->version) return true;
    return false;
}

PwGeometry *pw_lod_for(const PwGeometry *geometry, uint32_t patch, float crease_angle, double tolerance) {
    const Job *job = (const Job *)geometry->simplified;
    if (!job || job->finished < job->count || job->crease_angle != crease_angle || is_repainted(geometry, job, patch))
        return NULL;
    const PwLevels *levels = &job->patches[patch];
    for (int level = PW_LEVELS - 1; level >= 0; level--)
        if (levels->geometries[level] && levels->errors[level] <= tolerance) return levels->geometries[level];
    return NULL;
}
