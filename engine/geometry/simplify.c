// The worker reads a geometry only while it holds the lock, to copy a patch out. The main thread takes the lock to
// withdraw a job before it changes or frees that geometry, and so never waits for more than one copy.
#include "geometry/simplify.h"

#include "geometry/decimate.h"
#include "platform/os/jobs.h"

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

// A worker runs for as long as the queue has patches.
typedef struct Worker {
    PwJob thread;
    bool active;
    Job *job; // What it has a patch of. A withdrawn job is taken out of here too.
} Worker;

static struct {
    PwMutex *lock;
    Job *first, *last;
    Worker workers[MAX_WORKERS];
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

static void work(void *context) {
    Worker *worker = context;
    pw_mutex_lock(queue.lock);
    while (queue.first) {
        Job *job = worker->job = queue.first;
        uint32_t patch = job->taken++;
        if (job->taken == job->count) unlink_job(job);
        PwMeshData copy = copy_patch(job, patch);
        float crease_angle = job->crease_angle;
        pw_mutex_unlock(queue.lock);

        PwLevels levels = copy.faces.count ? pw_decimate(&copy, crease_angle, PW_LOD_TRIANGLES) : (PwLevels){0};

        pw_mutex_lock(queue.lock);
        if (worker->job) {
            job->patches[patch] = levels;
            job->finished++;
        } else {
            pw_levels_free(&levels);
        }
        worker->job = NULL;
    }
    worker->active = false;
    pw_mutex_unlock(queue.lock);
}

static void init_queue(void) {
    queue.lock = pw_mutex_new();
    for (size_t i = 0; i < MAX_WORKERS; i++)
        queue.workers[i].thread = (PwJob){.run = work, .context = &queue.workers[i]};
}

static void lock_queue(void) {
    static atomic_bool ready;
    pw_once(&ready, init_queue);
    pw_mutex_lock(queue.lock);
}

static void destroy(void *value) {
    Job *job = value;
    pw_mutex_lock(queue.lock);
    if (job->taken < job->count) unlink_job(job);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        if (queue.workers[i].job == job) queue.workers[i].job = NULL;
    pw_mutex_unlock(queue.lock);
    for (uint32_t i = 0; i < job->count; i++) pw_levels_free(&job->patches[i]);
}

void pw_simplify_start(PwGeometry *geometry, float crease_angle) {
    if (geometry->simplified || geometry->triangle_count < LEAST_TRIANGLES || geometry->data.colors) return;
    uint32_t count = (geometry->triangle_count + PATCH_TRIANGLES - 1) / PATCH_TRIANGLES;
    if (count > 1) pw_clusters_of(geometry, PW_TRIANGLES);
    Job *job = pw_shared_new(sizeof *job + count * sizeof *job->patches, destroy);
    job->geometry = geometry;
    job->version = geometry->version;
    job->count = count;
    job->crease_angle = crease_angle;
    geometry->simplified = &job->shared;

    lock_queue();
    job->previous = queue.last;
    queue.last = *(queue.last ? &queue.last->next : &queue.first) = job;
    // Half of the cores are left to the frames. Without a worker the geometry is drawn in full.
    for (size_t i = 0; i < PW_CLAMP(pw_parallel_width() / 2, 1, MAX_WORKERS); i++)
        if (!queue.workers[i].active) queue.workers[i].active = pw_job_start(&queue.workers[i].thread);
    pw_mutex_unlock(queue.lock);
}

void pw_simplify_interrupt(PwGeometry *geometry) {
    Job *job = (Job *)geometry->simplified;
    if (!job || job->finished == job->count) return;
    pw_release(job);
    geometry->simplified = NULL;
}

bool pw_simplify_is_busy(void) {
    lock_queue();
    bool busy = false;
    for (size_t i = 0; i < MAX_WORKERS; i++) busy |= queue.workers[i].active && (queue.first || queue.workers[i].job);
    pw_mutex_unlock(queue.lock);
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
