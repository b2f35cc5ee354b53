// The outline is filled row by row with the even-odd rule, into a summed-area table. The number of the area's pixels in
// any rectangle is then four reads.
#include "pick/area.h"

#include <assert.h>

typedef PW_ARRAY(double) Crossings;

// The first pixel whose centre is at `place` or past it.
static int first_pixel(double place) { return (int)ceil(PW_CLAMP(place, -PW_MAX_PIXEL, PW_MAX_PIXEL) - 0.5); }

static int compare_numbers(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

// Where the outline crosses a horizontal line, in window points, left to right.
static void cross_outline(const PwAreaDesc *desc, PwBox box, double y, Crossings *crossings) {
    const double *n = desc->numbers;
    crossings->count = 0;
    if (desc->shape == PW_AREA_LASSO) {
        for (size_t i = 0, before = desc->count - 2; i < desc->count; before = i, i += 2)
            if ((n[i + 1] > y) != (n[before + 1] > y))
                pw_array_push(crossings, n[i] + (n[before] - n[i]) * (y - n[i + 1]) / (n[before + 1] - n[i + 1]));
        if (crossings->count) qsort(crossings->items, crossings->count, sizeof(double), compare_numbers);
        return;
    }
    double half = desc->shape == PW_AREA_CIRCLE ? sqrt(PW_MAX(n[2] * n[2] - (y - n[1]) * (y - n[1]), 0)) : 0;
    pw_array_push(crossings, desc->shape == PW_AREA_CIRCLE ? n[0] - half : box.min.x);
    pw_array_push(crossings, desc->shape == PW_AREA_CIRCLE ? n[0] + half : box.max.x);
}

PwBox pw_area_box(const PwAreaDesc *desc) {
    assert(desc->count);
    const double *n = desc->numbers;
    if (desc->shape == PW_AREA_CIRCLE)
        return (PwBox){pw_vec3(n[0] - n[2], n[1] - n[2], 0), pw_vec3(n[0] + n[2], n[1] + n[2], 0)};
    PwBox box = pw_box_add(pw_box_empty(), pw_vec3(n[0], n[1], 0));
    if (desc->shape == PW_AREA_RECT) return pw_box_add(box, pw_vec3(n[0] + n[2], n[1] + n[3], 0));
    for (size_t i = 2; i < desc->count; i += 2) box = pw_box_add(box, pw_vec3(n[i], n[i + 1], 0));
    return box;
}

static bool is_in_hole(const PwAreaDesc *desc, int x, int y) {
    for (size_t i = 0; i < desc->hole_count; i++)
        if (x >= desc->holes[i].x0 && x < desc->holes[i].x1 && y >= desc->holes[i].y0 && y < desc->holes[i].y1)
            return true;
    return false;
}

static void list_sides(PwArea *area, const PwProjection *projection, const PwAreaDesc *desc) {
    enum { MOST_SIDES = 1 << 20 }; // A scribble that crosses the rows more often than this goes by its pixels.
    PwRect rows = pw_rect_grow(area->bounds, 1);
    area->view = pw_projection_rect(projection);
    area->row_starts = pw_alloc((size_t)pw_rect_height(rows) + 1, sizeof *area->row_starts);
    const double *n = desc->numbers;
    for (int y = rows.y0; y < rows.y1 && area->sides.count <= MOST_SIDES; y++) {
        for (size_t i = 0, before = desc->count - 2; i < desc->count; before = i, i += 2) {
            PwVec3 a = pw_projection_place(projection, n[before], n[before + 1]);
            PwVec3 b = pw_projection_place(projection, n[i], n[i + 1]);
            if (PW_MAX(a.y, b.y) >= y && PW_MIN(a.y, b.y) <= y + 1)
                pw_array_push(&area->sides, (PwLassoSide){{a.x, a.y}, {b.x, b.y}});
        }
        area->row_starts[y - rows.y0 + 1] = area->sides.count;
    }
    if (area->sides.count <= MOST_SIDES) return;
    free(area->row_starts);
    area->row_starts = NULL;
}

bool pw_area_make(PwArea *area, const PwProjection *projection, const PwAreaDesc *desc, PwError *err) {
    *area = (PwArea){.convex = desc->shape != PW_AREA_LASSO && !desc->hole_count};
    if (!desc->count) return true;
    PwBox box = pw_area_box(desc);
    double s = projection->scale;
    int left = projection->left, bottom = projection->top + projection->height;
    PwRect bounds = pw_rect_intersect((PwRect){first_pixel(box.min.x * s) - left, bottom - first_pixel(box.max.y * s),
                                               first_pixel(box.max.x * s) - left, bottom - first_pixel(box.min.y * s)},
                                      pw_projection_rect(projection));
    if (pw_rect_is_empty(bounds)) return true;
    size_t stride = (size_t)pw_rect_width(bounds) + 1;
    area->sums = pw_try_alloc(stride * (pw_rect_height(bounds) + 1), sizeof *area->sums);
    if (!area->sums) return pw_fail(err, "not enough memory for an area of this size");
    area->bounds = bounds;

    Crossings crossings = {0};
    for (int y = bounds.y0; y < bounds.y1; y++) {
        cross_outline(desc, box, (bottom - y - 0.5) / s, &crossings);
        uint32_t *row = &area->sums[(y - bounds.y0 + 1) * stride + 1], inside = 0;
        int x = bounds.x0;
        for (size_t passed = 0; passed <= crossings.count; passed++)
            for (int end = passed < crossings.count ? PW_MIN(first_pixel(crossings.items[passed] * s) - left, bounds.x1)
                                                    : bounds.x1;
                 x < end; x++, row++)
                *row = *(row - stride) + (inside += passed % 2 && !is_in_hole(desc, x, y));
    }
    pw_array_free(&crossings);
    if (desc->for_vertices && desc->shape == PW_AREA_LASSO && !desc->hole_count) list_sides(area, projection, desc);
    return true;
}

void pw_area_free(PwArea *area) {
    free(area->sums);
    free(area->row_starts);
    pw_array_free(&area->sides);
    *area = (PwArea){0};
}

bool pw_area_holds_vertex(const PwArea *area, PwVec3 p) {
    if (!area->row_starts) return pw_area_holds(area, p);
    if (!(p.x >= 0 && p.y >= 0 && p.x < area->view.x1 && p.y < area->view.y1)) return false;
    int x = (int)p.x, y = (int)p.y;
    uint32_t around = pw_area_count(area, (PwRect){x - 1, y - 1, x + 2, y + 2});
    if (around == 0 || around == 9) return around;
    bool inside = false;
    const size_t *starts = &area->row_starts[y - area->bounds.y0 + 1];
    for (size_t i = starts[0]; i < starts[1]; i++) {
        const double *a = area->sides.items[i].from, *b = area->sides.items[i].to;
        inside ^= (a[1] > p.y) != (b[1] > p.y) && p.x < a[0] + (b[0] - a[0]) * (p.y - a[1]) / (b[1] - a[1]);
    }
    return inside;
}

bool pw_area_span(const PwArea *area, PwVec3 a, PwVec3 b, double span[2]) {
    const double sides[2][2] = {{area->bounds.x0, area->bounds.x1}, {area->bounds.y0, area->bounds.y1}};
    span[0] = 0;
    span[1] = 1;
    for (int i = 0; i < 2; i++) {
        double step = b.v[i] - a.v[i];
        if (step == 0 && (a.v[i] < sides[i][0] || a.v[i] > sides[i][1])) return false;
        if (step == 0) continue;
        span[0] = PW_MAX(span[0], (sides[i][step < 0] - a.v[i]) / step);
        span[1] = PW_MIN(span[1], (sides[i][step > 0] - a.v[i]) / step);
    }
    return span[0] <= span[1];
}

// Whether some place along the segment, within the bounds, is `inside` or not.
static bool segment_has(const PwArea *area, PwVec3 a, PwVec3 b, bool inside) {
    double span[2];
    if (!pw_area_span(area, a, b, span)) return false;
    int steps = 1 + (int)PW_MIN(2 * (span[1] - span[0]) * hypot(b.x - a.x, b.y - a.y), 4.0 * PW_MAX_CANVAS_SIDE);
    for (int i = 0; i < steps; i++)
        if (pw_area_holds(area, pw_mix(a, b, span[0] + (span[1] - span[0]) * (i + 0.5) / steps)) == inside) return true;
    return false;
}

// The same for the pixel centres in a convex polygon.
static bool interior_has(const PwArea *area, const PwVec3 *corners, int count, bool inside) {
    PwBox box = pw_box_empty();
    for (int i = 0; i < count; i++) box = pw_box_add(box, corners[i]);
    for (int y = PW_MAX(first_pixel(box.min.y), area->bounds.y0); y < PW_MIN(first_pixel(box.max.y), area->bounds.y1);
         y++) {
        double left = INFINITY, right = -INFINITY;
        for (int i = 0; i < count; i++) {
            PwVec3 a = corners[i], b = corners[(i + 1) % count];
            if ((a.y > y + 0.5) == (b.y > y + 0.5)) continue;
            double x = a.x + (b.x - a.x) * (y + 0.5 - a.y) / (b.y - a.y);
            left = PW_MIN(left, x);
            right = PW_MAX(right, x);
        }
        PwRect row = {first_pixel(left), y, first_pixel(right), y + 1};
        if (pw_area_count(area, row) != (inside ? 0 : pw_rect_area(row))) return true;
    }
    return false;
}

static bool shape_has(const PwArea *area, const PwVec3 *corners, int count, bool inside) {
    for (int i = 0; i < count; i++)
        if (pw_area_holds(area, corners[i]) == inside) return true;
    if (count < 2 || (!inside && area->convex)) return false;
    if (count > 2 && interior_has(area, corners, count, inside)) return true;
    for (int i = 0; i < (count > 2 ? count : 1); i++)
        if (segment_has(area, corners[i], corners[(i + 1) % count], inside)) return true;
    return false;
}

bool pw_area_touches(const PwArea *area, const PwVec3 *corners, int count) {
    return shape_has(area, corners, count, true);
}
bool pw_area_contains(const PwArea *area, const PwVec3 *corners, int count) {
    return !shape_has(area, corners, count, false);
}
