#include "render/cloud/runs.h"

#include "base/sort.h"

#define FINEST_SPACING 1.0 // Pixels. A moving view leaves out what is closer together than this.
#define COARSER 1.4        // The step by which the spacing grows until the budget holds.

enum { MOVING_BUDGET = 4000000, CHANGED_BUDGET = 16000000, MOST_TRIES = 20 }; // The budgets are points of one cloud.

// The levels of the tree that a walk stops at. To draw a few thousand points more costs less than to rule them out,
// unless the region is as small as a pick's.
enum { FRAME_LEVEL = 3, SORTING_LEVEL = 2, PICK_LEVEL = 0, PICK_PIXELS = 64 * 64 };

typedef struct Walk {
    const PwCloudView *view;
    PwFrustum frustum;
    uint32_t level;
    bool sorting; // Each node at `level` is a run of its own.
    size_t budget, points;
    PwPointRuns *runs;
    PW_ARRAY(PwKeyed) order;
} Walk;

static void take(Walk *walk, PwBvhNode node, double distance) {
    const PwCloud *cloud = walk->view->cloud;
    PwPointRuns *runs = walk->runs;
    uint32_t first = pw_first_block(node) * PW_BLOCK_POINTS;
    uint32_t count = PW_MIN(pw_end_block(cloud, node) * PW_BLOCK_POINTS, cloud->count) - first;
    walk->points += count;
    if (walk->sorting) pw_array_push(&walk->order, (PwKeyed){~pw_float_key((float)distance), (uint32_t)runs->count});
    size_t last = runs->count - 1;
    if (runs->count && !walk->sorting && runs->items[last].first + runs->items[last].count == first)
        runs->items[last].count += count;
    else
        pw_array_push(runs, (PwPointRun){first, count});
}

static void visit(Walk *walk, PwBvhNode node, PwOverlap overlap) {
    const PwCloudView *view = walk->view;
    const PwBvh *bvh = &view->cloud->bvh;
    const PwTransform *to_view = &view->drawable->to_view;
    const PwBoxF *bounds = &bvh->boxes[node.level][node.index];
    if (overlap != PW_INSIDE) overlap = pw_frustum_test(&walk->frustum, pw_box_of(bounds));
    if (overlap == PW_OUTSIDE || walk->points > walk->budget) return;
    PwBox box = pw_box_of(bounds);
    double distance = -pw_dot(to_view->rows[2], pw_box_centre(box)) - to_view->shift.z;
    if (pw_is_too_fine(view, node, distance - pw_dot(pw_abs(to_view->rows[2]), pw_box_half(box))) ||
        pw_clips_away(&view->planes, to_view, pw_displaced_box(view->drawable->props, bounds)))
        return;
    bool all_alike = overlap == PW_INSIDE && view->detail == 0 && !view->planes.count && !walk->sorting;
    if (all_alike || node.level <= walk->level) {
        take(walk, node, distance);
        return;
    }
    for (uint32_t child = pw_first_child(node); child < pw_end_child(bvh, node); child++)
        visit(walk, (PwBvhNode){node.level - 1, child}, overlap);
}

static void sort_runs(Walk *walk) {
    PwPointRun *unsorted = pw_copy(walk->runs->items, walk->runs->count, sizeof *unsorted);
    pw_sort_keyed(walk->order.items, walk->order.count);
    for (size_t i = 0; i < walk->order.count; i++) walk->runs->items[i] = unsorted[walk->order.items[i].value];
    free(unsorted);
    pw_array_free(&walk->order);
}

// False if they have more points than the budget.
static bool find_runs(const PwCloudView *view, size_t budget, PwPointRuns *runs) {
    // What blends goes from far to near.
    bool sorting = view->subpass.phase == PW_PHASE_SORTED && !view->subpass.flat;
    bool small = pw_rect_area(view->region) <= PICK_PIXELS;
    Walk walk = {.view = view,
                 .frustum = pw_subpass_frustum(view->drawable, view->subpass, view->region),
                 .level = sorting ? SORTING_LEVEL
                          : small ? PICK_LEVEL
                                  : FRAME_LEVEL,
                 .sorting = sorting,
                 .budget = budget,
                 .runs = runs};
    runs->count = 0;
    visit(&walk, pw_bvh_root(&view->cloud->bvh), PW_CROSSING);
    if (sorting) sort_runs(&walk);
    return walk.points <= budget;
}

void pw_cloud_runs(PwCloudView *view, PwHaste haste, PwPointRuns *runs) {
    view->detail = 0;
    if (haste != PW_HASTE_MOVING && find_runs(view, haste == PW_HASTE_NONE ? SIZE_MAX : CHANGED_BUDGET, runs)) return;
    const PwDrawable *drawable = view->drawable;
    double finest = FINEST_SPACING / (pw_drawable_stretch(drawable) * drawable->lens->zoom);
    // Where each point adds to the picture, as in a translucent cloud, only the budget is a reason to leave any out.
    if (!view->subpass.translucent && !drawable->props->shader) view->detail = finest;
    // No spacing leaves out what lies around the eye, so the last try has no budget.
    for (int tries = 0; !find_runs(view, tries < MOST_TRIES ? MOVING_BUDGET : SIZE_MAX, runs); tries++)
        view->detail = view->detail > 0 ? view->detail * COARSER : finest / 4;
}
