// Unlike a Morton curve, a Hilbert curve never jumps, so cutting it into equal stretches gives tight boxes.
// The state machine follows Hamilton, "Compact Hilbert Indices" (2006).
#include "geometry/spatial_order.h"

#include "base/sort.h"
#include "platform/os/jobs.h"

#include <float.h>

enum { STATES = 24, STEP_BITS = 3, STEP_CELLS = 1 << 3 * STEP_BITS, CROWDED = 64, MAX_ROUNDS = 4 };

// By state and three bits of each coordinate: the next state times STEP_CELLS, plus nine bits of the key.
static uint16_t steps[STATES * STEP_CELLS];

static unsigned rotate_left(unsigned bits, unsigned by) { return (bits << by % 3 | bits >> (3 - by % 3)) & 7; }

static void fill_steps(void) {
    static const unsigned entries[8] = {0, 0, 0, 3, 3, 6, 6, 5}, turns[8] = {0, 1, 1, 2, 2, 1, 1, 0};
    for (unsigned i = 0; i < PW_COUNT(steps); i++) {
        unsigned entry = i / STEP_CELLS % 8, axis = i / STEP_CELLS / 8, key = 0;
        for (int bit = STEP_BITS - 1; bit >= 0; bit--) {
            unsigned octant =
                (i >> bit & 1) | (i >> (bit + STEP_BITS) & 1) << 1 | (i >> (bit + 2 * STEP_BITS) & 1) << 2;
            unsigned gray = rotate_left(octant ^ entry, 2 - axis), rank = gray ^ gray >> 1 ^ gray >> 2;
            entry ^= rotate_left(entries[rank], axis + 1);
            axis = (axis + turns[rank] + 1) % 3;
            key = key << 3 | rank;
        }
        steps[i] = (uint16_t)((axis * 8 + entry) * STEP_CELLS + key);
    }
}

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
        unsigned cell[3], state = 0, key = 0;
        job->centre(job->context, job->entries[i].value, centre);
        for (int axis = 0; axis < 3; axis++) {
            float along = (centre[axis] - job->bounds.min[axis]) * scale;
            cell[axis] = (unsigned)(int)PW_CLAMP(along, 0, last);
        }
        for (int shift = job->bits - STEP_BITS; shift >= 0; shift -= STEP_BITS) {
            unsigned step =
                steps[state | (cell[0] >> shift & 7) | (cell[1] >> shift & 7) << 3 | (cell[2] >> shift & 7) << 6];
            state = step & ~(STEP_CELLS - 1U);
            key = key * STEP_CELLS + step % STEP_CELLS;
        }
        job->entries[i].key = key;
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
    static atomic_bool filled;
    pw_once(&filled, fill_steps);
    PwKeyed *entries = pw_realloc(NULL, count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) entries[i].value = i;
    order((Job){centre, context, entries, *bounds, 0}, count, 1);
    uint32_t *items = (uint32_t *)entries;
    for (uint32_t i = 0; i < count; i++) items[i] = entries[i].value;
    return pw_realloc(items, count, sizeof *items);
}
