// Rectangles of pixels. Row 0 is the bottom one, as in OpenGL.
#pragma once
#include "base/memory.h"

#include <assert.h>
#include <stdbool.h>

#define PW_MAX_PIXEL 1e8 // Places are clamped to this, so that rectangles and their sizes fit an int.

// Columns x0 to x1 - 1 and rows y0 to y1 - 1. A zeroed rectangle is empty.
typedef struct PwRect {
    int x0, y0, x1, y1;
} PwRect;

static inline bool pw_rect_is_empty(PwRect r) { return r.x0 >= r.x1 || r.y0 >= r.y1; }
static inline int pw_rect_width(PwRect r) { return r.x1 - r.x0; }
static inline int pw_rect_height(PwRect r) { return r.y1 - r.y0; }
static inline size_t pw_rect_area(PwRect r) {
    return pw_rect_is_empty(r) ? 0 : (size_t)pw_rect_width(r) * (size_t)pw_rect_height(r);
}
static inline PwRect pw_rect_grow(PwRect r, int by) {
    return pw_rect_is_empty(r) ? r : (PwRect){r.x0 - by, r.y0 - by, r.x1 + by, r.y1 + by};
}
static inline PwRect pw_rect_intersect(PwRect a, PwRect b) {
    return (PwRect){PW_MAX(a.x0, b.x0), PW_MAX(a.y0, b.y0), PW_MIN(a.x1, b.x1), PW_MIN(a.y1, b.y1)};
}
static inline PwRect pw_rect_union(PwRect a, PwRect b) {
    if (pw_rect_is_empty(a)) return b;
    if (pw_rect_is_empty(b)) return a;
    return (PwRect){PW_MIN(a.x0, b.x0), PW_MIN(a.y0, b.y0), PW_MAX(a.x1, b.x1), PW_MAX(a.y1, b.y1)};
}
// The square tiles of that side which a rectangle with no negative places touches.
static inline PwRect pw_tiles_of(PwRect rect, int side) {
    assert(pw_rect_is_empty(rect) || (rect.x0 >= 0 && rect.y0 >= 0));
    return (PwRect){rect.x0 / side, rect.y0 / side, (rect.x1 + side - 1) / side, (rect.y1 + side - 1) / side};
}
