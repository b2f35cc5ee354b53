// A part of the window: the pixels whose centres lie in a rectangle, a circle or a lasso.
#pragma once
#include "render/projection.h"

typedef enum PwAreaShape { PW_AREA_RECT, PW_AREA_CIRCLE, PW_AREA_LASSO } PwAreaShape;

// In window points: x, y, width, height; or x, y, radius; or the x and y of each corner.
typedef struct PwAreaDesc {
    PwAreaShape shape;
    const double *numbers;
    size_t count;
    const PwRect *holes; // Pixels of the view that other views cover.
    size_t hole_count;
    bool for_vertices; // pw_area_holds_vertex will be asked.
} PwAreaDesc;

// The bounds of its outline, in window points. It must have some numbers.
PwBox pw_area_box(const PwAreaDesc *desc);

// In pixels.
typedef struct PwLassoSide {
    double from[2], to[2];
} PwLassoSide;

typedef struct PwArea {
    PwRect bounds;  // Within the view.
    uint32_t *sums; // How many of its pixels lie below and left of each grid corner of the bounds.
    bool convex;
    // For pw_area_holds_vertex, in a lasso that no view covers; otherwise NULL. Row k of the bounds, grown by a pixel,
    // is crossed by sides[row_starts[k]] up to sides[row_starts[k + 1]].
    size_t *row_starts;
    PW_ARRAY(PwLassoSide) sides;
    PwRect view;
} PwArea;

bool pw_area_make(PwArea *area, const PwProjection *projection, const PwAreaDesc *desc, PwError *err);
void pw_area_free(PwArea *area);

// How many pixels of a rectangle are in the area.
static inline uint32_t pw_area_count(const PwArea *area, PwRect rect) {
    rect = pw_rect_intersect(rect, area->bounds);
    if (pw_rect_is_empty(rect)) return 0;
    size_t stride = (size_t)pw_rect_width(area->bounds) + 1;
    const uint32_t *low = &area->sums[(rect.y0 - area->bounds.y0) * stride + (rect.x0 - area->bounds.x0)];
    const uint32_t *high = low + pw_rect_height(rect) * stride;
    return high[pw_rect_width(rect)] - high[0] - low[pw_rect_width(rect)] + low[0];
}

static inline bool pw_area_has(const PwArea *area, int x, int y) {
    return pw_area_count(area, (PwRect){x, y, x + 1, y + 1});
}

// All places from here on are in pixels; their z is ignored.

static inline bool pw_area_holds(const PwArea *area, PwVec3 p) {
    PwRect b = area->bounds;
    return p.x >= b.x0 && p.x < b.x1 && p.y >= b.y0 && p.y < b.y1 && pw_area_has(area, (int)p.x, (int)p.y);
}

// The same, but within a pixel of a lasso's outline it goes by the outline itself. A dense cloud has hundreds of
// vertices in a pixel, and a slanted cut through it would be a staircase.
bool pw_area_holds_vertex(const PwArea *area, PwVec3 p);

// The part of a segment, from 0 to 1, that lies in the bounds. False if none does.
bool pw_area_span(const PwArea *area, PwVec3 a, PwVec3 b, double span[2]);
// For a convex polygon, a segment or a point: whether any of it, or all of it, is in the area.
bool pw_area_touches(const PwArea *area, const PwVec3 *corners, int count);
bool pw_area_contains(const PwArea *area, const PwVec3 *corners, int count);
