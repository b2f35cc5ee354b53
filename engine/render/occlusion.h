// Occlusion culling against a hierarchical Z-buffer of two levels, pixels and tiles, which is read back from the depth
// that this very draw has written so far. That can only be farther than the final depth, so nothing that would show is
// left out, and nothing pops in a frame late.
#pragma once
#include "base/array.h"
#include "base/prefetch.h"
#include "gpu/target.h"

#define PW_OCCLUSION_TILE_BITS 3

typedef struct PwOcclusion {
    PW_ARRAY(float) pixels, tiles; // A tile has the farthest depth of its pixels.
    int stride, tile_stride;
    PwRect known; // Outside it, nothing is hidden.
} PwOcclusion;

void pw_occlusion_free(PwOcclusion *occlusion);
static inline void pw_occlusion_reset(PwOcclusion *occlusion) { occlusion->known = (PwRect){0}; }
// Replaces what is known by a rectangle of the target. Waits for the driver.
void pw_occlusion_read(PwOcclusion *occlusion, const PwTarget *target, PwRect rect);

static inline float pw_occlusion_depth(const PwOcclusion *occlusion, int x, int y) {
    return occlusion->pixels.items[(size_t)y * occlusion->stride + x];
}

static inline void pw_occlusion_prefetch(const PwOcclusion *occlusion, PwRect rect) {
    if (pw_rect_is_empty(occlusion->known)) return;
    for (int y = 0; y < 6; y++)
        pw_prefetch(&occlusion->pixels.items[(size_t)PW_MIN(rect.y0 + y, rect.y1 - 1) * occlusion->stride + rect.x0],
                    1);
}

bool pw_occlusion_hides_known(const PwOcclusion *occlusion, PwRect rect, float depth);

// Whether all pixels of `rect`, which is not empty, are nearer than `depth`. Safe on any thread.
static inline bool pw_occlusion_hides(const PwOcclusion *occlusion, PwRect rect, float depth) {
    PwRect known = occlusion->known;
    if (rect.x0 < known.x0 || rect.y0 < known.y0 || rect.x1 > known.x1 || rect.y1 > known.y1) return false;
    if (pw_occlusion_depth(occlusion, rect.x0, rect.y0) >= depth) return false;
    return pw_occlusion_hides_known(occlusion, rect, depth);
}
