#include "geometry/spatial_order.h"

#include "base/sort.h"
#include "geometry/hilbert.h"
#include "platform/os/jobs.h"

#include <float.h>

enum { CROWDED = 64, MAX_ROUNDS = 4 };

typedef struct Job {
    PwCentreFn centre;
    const void *context;
    PwKeyed *entries;
    PwBoxF bounds;
    int bits; // Of each coordinate.
} Job;

static void compute_keys(void *context, size_t begin, size_t end) {
    const Job *job = context;
    PwVec3 half = pw_box_half(pw_box_of(&job->bounds));
    double side = 2 * PW_MAX(half.x, PW_MAX(half.y, half.z));
    float last = (float)((1 << job->bits) - 1), scale = (float)PW_MIN((last + 1) / side, FLT_MAX);
    for (size_t i = begin; i < end; i++) {
        float centre[3];
        unsigned cell[3], state = 0;
        job->centre(job->context, job->entries[i].value, centre);
        for (int axis = 0; axis < 3; axis++) {
            float along = (centre[axis] - job->bounds.min[axis]) * scale;
            cell[axis] = (unsigned)(int)PW_CLAMP(along, 0, last);
        }
        job->entries[i].key = pw_hilbert_key(cell, job->bits, 0, &state);
    }
}

// A cell that holds many items (fine detail in a wide scene) is ordered again within its own bounds.
static void order(Job job, size_t count, int round) { // NOLINT(misc-no-recursion): MAX_ROUNDS deep at most.
    job.bits = count > 16384 ? 9 : count > 1024 ? 6 : 3;
    pw_parallel_for(count, 16384, compute_keys, &job);
    pw_sort_keyed(job.entries, count);
    for (size_t begin = 0, end = 0; round < MAX_ROUNDS && begin < count; begin = end) {
        while (end < count && job.entries[end].key == job.entries[begin].key) end++;
        if (end - begin <= CROWDED) continue;
        Job cell = {job.centre, job.context, job.entries + begin, pw_boxf_empty(), 0};
        for (size_t i = begin; i < end; i++) {
            float centre[3];
            job.centre(job.context, job.entries[i].value, centre);
            pw_boxf_add(&cell.bounds, centre, centre);
        }
        order(cell, end - begin, round + 1);
    }
}

uint32_t *pw_spatial_order(uint32_t count, const PwBoxF *bounds, PwCentreFn centre, const void *context) {
    pw_hilbert_prepare();
    PwKeyed *entries = pw_realloc(NULL, count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) entries[i].value = i;
    order((Job){centre, context, entries, *bounds, 0}, count, 1);
    uint32_t *items = (uint32_t *)entries;
    for (uint32_t i = 0; i < count; i++) items[i] = entries[i].value;
    return pw_realloc(items, count, sizeof *items);
}
