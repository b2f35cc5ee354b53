// The worker reads a geometry only while it holds the lock, to copy a patch out. The main thread takes the lock to
// withdraw a job before it changes or frees that geometry, and so never waits for more than one copy.
#include "geometry/simplify.h"

#include "geometry/decimate.h"
#include "geometry/thin_lines.h"
#include "platform/os/clock.h"
#include "platform/os/jobs.h"

enum { LEAST_ELEMENTS = 256, MAX_WORKERS = 4, MOST_JOBS = 4 };

typedef struct Patch {
    PwLevels levels;
    uint32_t version;  // The geometry's, when it was copied.
    atomic_bool ready; // Until then, the rest is a worker's.
} Patch;

// The levels of one geometry for one request.
typedef struct Job {
    PwShared shared;
    struct Job *sibling; // For another request. It holds a reference.
    const PwGeometry *geometry;
    PwLodRequest request;
    struct Job *previous, *next; // In the queue, while patches are left to take.
    bool started;                // And not interrupted since.
    uint32_t version;            // The geometry's, at the last start.
    uint32_t count, taken;       // The patches before `taken` are ready or with a worker.
    atomic_uint unready;
    Patch patches[];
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

static uint32_t patch_size(PwElementKind kind) { return PW_PATCH_CLUSTERS * pw_cluster_size(kind); }

static PwPatch copy_patch(const Job *job, uint32_t patch) {
    PwElementKind kind = job->request.kind;
    uint32_t first = patch * patch_size(kind), left = pw_geometry_count(job->geometry, kind) - first;
    const uint32_t *elements = job->count > 1 ? &job->geometry->clusters[kind]->elements[first] : NULL;
    return pw_patch_copy(job->geometry, &job->request, elements, PW_MIN(left, patch_size(kind)));
}

static void work(void *context) {
    Worker *worker = context;
    pw_mutex_lock(queue.lock);
    while (queue.first) {
        Job *job = queue.first;
        uint32_t number = job->taken++;
        if (job->taken == job->count) unlink_job(job);
        if (job->patches[number].ready) continue;
        worker->job = job;
        PwPatch copy = copy_patch(job, number);
        PwLodRequest request = job->request;
        pw_mutex_unlock(queue.lock);

        PwLevels levels = request.kind == PW_TRIANGLES ? pw_decimate(&copy, &request, PW_LOD_TRIANGLES)
                                                       : pw_thin_lines(&copy, &request);
        pw_patch_free(&copy);

        pw_mutex_lock(queue.lock);
        if (worker->job) {
            job->patches[number].levels = levels;
            job->patches[number].version = job->version;
            job->patches[number].ready = true;
            job->unready--;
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

static void withdraw(Job *job) {
    if (!job->started) return;
    lock_queue();
    if (job->taken < job->count) unlink_job(job);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        if (queue.workers[i].job == job) queue.workers[i].job = NULL;
    pw_mutex_unlock(queue.lock);
    job->started = false;
}

static void destroy(void *value) {
    Job *job = value;
    withdraw(job);
    for (uint32_t i = 0; i < job->count; i++) pw_levels_free(&job->patches[i].levels);
    pw_release(job->sibling);
}

static Job *job_for(const PwGeometry *geometry, const PwLodRequest *request) {
    Job *job = (Job *)geometry->simplified;
    while (job && (job->request.kind != request->kind || job->request.crease_angle != request->crease_angle ||
                   job->request.textured != request->textured || job->request.by_data != request->by_data))
        job = job->sibling;
    return job;
}

// NULL if the geometry has as many as it may.
static Job *add_job(PwGeometry *geometry, const PwLodRequest *request) {
    int jobs = 0;
    for (const Job *job = (const Job *)geometry->simplified; job; job = job->sibling) jobs++;
    if (jobs == MOST_JOBS) return NULL;
    uint32_t count = (pw_geometry_count(geometry, request->kind) - 1) / patch_size(request->kind) + 1;
    if (count > 1) pw_clusters_of(geometry, request->kind);
    Job *job = pw_shared_new(sizeof *job + count * sizeof *job->patches, destroy);
    job->sibling = (Job *)geometry->simplified;
    job->geometry = geometry;
    job->request = *request;
    job->unready = job->count = count;
    geometry->simplified = &job->shared;
    return job;
}

// Of a patch that is ready.
static bool is_repainted(const Job *job, uint32_t patch) {
    const PwClusters *clusters = job->geometry->clusters[job->request.kind];
    uint32_t version = job->patches[patch].version;
    if (job->geometry->version == version) return false;
    if (job->count == 1) return true;
    for (uint32_t i = patch * PW_PATCH_CLUSTERS; i < PW_MIN((patch + 1) * PW_PATCH_CLUSTERS, clusters->count); i++)
        if (clusters->items[i].version > version) return true;
    return false;
}

bool pw_simplify_start(PwGeometry *geometry, const PwLodRequest *request) {
    if (pw_geometry_count(geometry, request->kind) < LEAST_ELEMENTS) return true;
    if (geometry->animated_until && pw_clock_seconds() < geometry->animated_until)
        return false; // The next move would undo the work.
    Job *job = job_for(geometry, request);
    if (!job) job = add_job(geometry, request);
    if (!job || job->started) return true;
    for (uint32_t i = 0; i < job->count; i++) {
        if (!job->patches[i].ready || !is_repainted(job, i)) continue;
        pw_levels_free(&job->patches[i].levels);
        job->patches[i].ready = false;
        job->unready++;
    }
    job->started = true;
    job->version = geometry->version;
    job->taken = 0;

    lock_queue();
    job->previous = queue.last;
    job->next = NULL;
    queue.last = *(queue.last ? &queue.last->next : &queue.first) = job;
    // Half of the cores are left to the frames. Without a worker the geometry is drawn in full.
    for (size_t i = 0; i < PW_CLAMP(pw_parallel_width() / 2, 1, MAX_WORKERS); i++)
        if (!queue.workers[i].active) queue.workers[i].active = pw_job_start(&queue.workers[i].thread);
    pw_mutex_unlock(queue.lock);
    return true;
}

void pw_simplify_interrupt(PwGeometry *geometry) {
    for (Job *job = (Job *)geometry->simplified; job; job = job->sibling) withdraw(job);
}

bool pw_simplify_is_busy(void) {
    lock_queue();
    bool busy = false;
    for (size_t i = 0; i < MAX_WORKERS; i++) busy |= queue.workers[i].active && (queue.first || queue.workers[i].job);
    pw_mutex_unlock(queue.lock);
    return busy;
}

// How many times further a level may be off than when it was made, now that the object is stretched differently.
static double distortion(const Job *job, const PwLodRequest *request) {
    if (request->kind == PW_TRIANGLES) return 1;
    double most = 0;
    for (int i = 0; i < 3; i++)
        if (request->axes[i] > 0) most = PW_MAX(most, (double)request->axes[i] / job->request.axes[i]);
    return most;
}

PwGeometry *pw_lod_for(const PwGeometry *geometry, const PwLodRequest *request, uint32_t patch, double tolerance) {
    const Job *job = job_for(geometry, request);
    if (!job || !job->patches[patch].ready || is_repainted(job, patch)) return NULL;
    // New levels come into use all at once, so that the passes of one frame hardly ever see different ones.
    if (job->unready && job->patches[patch].version == job->version) return NULL;
    const PwLevels *levels = &job->patches[patch].levels;
    tolerance /= distortion(job, request);
    for (int level = PW_LEVELS - 1; level >= 0; level--)
        if (levels->geometries[level] && levels->errors[level] <= tolerance) return levels->geometries[level];
    return NULL;
}
