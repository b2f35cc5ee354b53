// The points come in the cloud's order, and are wanted in the file's. So each thread marks its finds in a set with a
// bit for each vertex, and the sets are then read out together.
#include "pick/cloud.h"

#include "base/wide.h"
#include "platform/os/jobs.h"
#include "render/clip_planes.h"

enum { TASK_LEVEL = 3, MAX_SETS = 4, WORDS_PER_TASK = 8192 };

typedef struct Selection {
    const PwSweep *sweep;
    const PwDrawable *drawable;
    const PwCloud *cloud;
    PwClipPlanes planes;
    PwIndices tasks; // Nodes at TASK_LEVEL.
    atomic_size_t next_task;
    uint64_t *sets[MAX_SETS];
    size_t set_count;
    size_t *starts; // Where each task of the reading out starts in `vertices`.
    uint32_t *vertices;
} Selection;

// Whether a box lies in the area, as far as its footprint tells.
static PwOverlap overlap_with(const PwArea *area, const PwDrawable *drawable, const PwBoxF *box) {
    PwFootprint footprint =
        pw_footprint(drawable->lens, &drawable->to_view, pw_box_of(box), area->row_starts ? 1.5 : 0.5, INFINITY);
    size_t count = pw_area_count(area, footprint.pixels);
    bool uncut = footprint.closest > drawable->lens->near && footprint.distant < drawable->lens->far;
    return !count ? PW_OUTSIDE : uncut && count == pw_rect_area(footprint.pixels) ? PW_INSIDE : PW_CROSSING;
}

static PwOverlap test_box(const Selection *selection, const PwBoxF *box) {
    const PwDrawable *drawable = selection->drawable;
    PwOverlap overlap = overlap_with(selection->sweep->area, drawable, box);
    if (overlap != PW_OUTSIDE && selection->planes.count) {
        PwOverlap kept = pw_clip_box(&selection->planes, &drawable->to_view, pw_box_of(box));
        overlap = PW_MIN(overlap, kept);
    }
    if (overlap == PW_OUTSIDE || !selection->sweep->visibility) return overlap;
    return pw_sweep_may_find(selection->sweep, drawable, box) ? PW_CROSSING : PW_OUTSIDE;
}

// A block's points in view space, and where they show.
typedef struct Seen {
    double places[3][PW_BLOCK_POINTS], x[PW_BLOCK_POINTS], y[PW_BLOCK_POINTS];
} Seen;

PW_WIDE static void look_at(const PwDrawable *drawable, const PwPointBlock *block, Seen *restrict seen) {
    for (int i = 0; i < PW_BLOCK_POINTS; i++)
        __builtin_prefetch(drawable->geometry->data.positions[block->vertices[i]]);
    for (int i = 0; i < PW_BLOCK_POINTS; i++) {
        PwVec3 local = pw_local_vertex(drawable->geometry, block->vertices[i]);
        for (int axis = 0; axis < 3; axis++) seen->places[axis][i] = local.v[axis];
    }
    const PwTransform to_view = drawable->to_view;
    const PwLens lens = *drawable->lens;
    for (int i = 0; i < PW_BLOCK_POINTS; i++) {
        PwVec3 p = pw_transform_point(&to_view, pw_vec3(seen->places[0][i], seen->places[1][i], seen->places[2][i]));
        PwVec3 pixel = pw_lens_project(&lens, p);
        for (int axis = 0; axis < 3; axis++) seen->places[axis][i] = p.v[axis];
        seen->x[i] = pixel.x;
        seen->y[i] = pixel.y;
    }
}

static inline bool is_in_area(const PwArea *area, const PwDrawable *drawable, const Seen *seen, int i) {
    return -seen->places[2][i] >= drawable->lens->near &&
           pw_area_holds_vertex(area, pw_vec3(seen->x[i], seen->y[i], 0));
}

static inline bool is_found(const Selection *selection, const Seen *seen, int i) {
    const PwDrawable *drawable = selection->drawable;
    if (!is_in_area(selection->sweep->area, drawable, seen, i)) return false;
    PwVec3 p = pw_vec3(seen->places[0][i], seen->places[1][i], seen->places[2][i]);
    if (selection->sweep->visibility) return pw_is_visible(selection->sweep->visibility, drawable, p);
    for (int k = 0; k < selection->planes.count; k++)
        if (pw_dot(selection->planes.items[k].normal, p) > selection->planes.items[k].offset) return false;
    return -p.z <= drawable->lens->far;
}

static inline void mark(uint64_t *set, uint32_t vertex, bool found) {
    set[vertex / 64] |= (uint64_t)found << vertex % 64;
}

// Marks the finds under a node. With no set, it only looks for one. Returns whether there are any.
static bool search(const Selection *selection, PwBvhNode node, uint64_t *set) {
    const PwCloud *cloud = selection->cloud;
    PwOverlap overlap = test_box(selection, &cloud->bvh.boxes[node.level][node.index]);
    bool any = overlap == PW_INSIDE;
    if (overlap == PW_INSIDE) {
        for (uint32_t block = pw_first_block(node); set && block < pw_end_block(cloud, node); block++) {
            if (block + 2 < cloud->bvh.counts[0])
                pw_prefetch(cloud->blocks[block + 2].vertices, sizeof cloud->blocks->vertices);
            for (int i = 0; i < PW_BLOCK_POINTS; i++) mark(set, cloud->blocks[block].vertices[i], true);
        }
    } else if (overlap == PW_CROSSING && !node.level) {
        Seen seen;
        look_at(selection->drawable, &cloud->blocks[node.index], &seen);
        for (int i = 0; i < PW_BLOCK_POINTS; i++) {
            bool found = is_found(selection, &seen, i);
            if (set) mark(set, cloud->blocks[node.index].vertices[i], found);
            any |= found;
        }
    } else if (overlap == PW_CROSSING) {
        for (uint32_t child = pw_first_child(node); child < pw_end_child(&cloud->bvh, node) && (set || !any); child++)
            any |= search(selection, (PwBvhNode){node.level - 1, child}, set);
    }
    return any;
}

static PwOverlap test_task(void *context, const PwBoxF *box) { return test_box(context, box); }
static void list_task(void *context, uint32_t node) { pw_array_push(&((Selection *)context)->tasks, node); }

static void fill_sets(void *context, size_t begin, size_t end) {
    Selection *selection = context;
    for (size_t set = begin; set < end; set++)
        for (size_t task; (task = selection->next_task++) < selection->tasks.count;)
            search(selection, (PwBvhNode){TASK_LEVEL, selection->tasks.items[task]}, selection->sets[set]);
}

PW_WIDE static void join_sets(void *context, size_t begin, size_t end) {
    const Selection *selection = context;
    size_t count = 0;
    for (size_t word = begin; word < end; word++) {
        uint64_t bits = 0;
        for (size_t set = 0; set < selection->set_count; set++) bits |= selection->sets[set][word];
        if (bits) selection->sets[0][word] = bits;
        count += (size_t)__builtin_popcountll(bits);
    }
    selection->starts[begin / WORDS_PER_TASK + 1] = count;
}

PW_WIDE static void read_out(void *context, size_t begin, size_t end) {
    const Selection *selection = context;
    uint32_t *next = &selection->vertices[selection->starts[begin / WORDS_PER_TASK]];
    for (size_t word = begin; word < end; word++)
        for (uint64_t bits = selection->sets[0][word]; bits; bits &= bits - 1)
            *next++ = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(bits);
}

static void select_vertices(Selection *selection) {
    const PwCloud *cloud = selection->cloud;
    assert(cloud->bvh.top >= TASK_LEVEL);
    pw_bvh_walk(&cloud->bvh, pw_bvh_root(&cloud->bvh), TASK_LEVEL, selection, test_task, list_task);
    if (!selection->tasks.count) return;
    size_t words = (cloud->count + 63) / 64, parts = (words + WORDS_PER_TASK - 1) / WORDS_PER_TASK;
    selection->set_count = PW_MIN(pw_parallel_width(), MAX_SETS);
    for (size_t set = 0; set < selection->set_count; set++)
        selection->sets[set] = pw_alloc_sparse(words, sizeof(uint64_t));
    pw_parallel_for(selection->set_count, 1, fill_sets, selection);
    selection->starts = pw_alloc(parts + 1, sizeof *selection->starts);
    pw_parallel_for(words, WORDS_PER_TASK, join_sets, selection);
    for (size_t part = 0; part < parts; part++) selection->starts[part + 1] += selection->starts[part];
    size_t count = selection->starts[parts];
    if (count) {
        selection->vertices = pw_realloc(NULL, count, sizeof *selection->vertices);
        pw_parallel_for(words, WORDS_PER_TASK, read_out, selection);
        pw_add_vertex_list(selection->sweep->finds, selection->drawable->slot, selection->vertices, count);
    }
    for (size_t set = 0; set < selection->set_count; set++) free(selection->sets[set]);
    free(selection->starts);
    pw_array_free(&selection->tasks);
}

void pw_sweep_cloud(const PwSweep *sweep, const PwDrawable *drawable) {
    PwElementChoice choice = sweep->query->element;
    if (choice != PW_CHOOSE_VERTEX && choice != PW_CHOOSE_OBJECT) return;
    Selection selection = {.sweep = sweep, .drawable = drawable, .cloud = pw_cloud_of(drawable->geometry)};
    pw_clip_planes(sweep->scene, drawable->projection, drawable->inherited->clip, &selection.planes);
    if (choice == PW_CHOOSE_VERTEX)
        select_vertices(&selection);
    else if (search(&selection, pw_bvh_root(&selection.cloud->bvh), NULL))
        pw_array_push(sweep->finds, (PwFound){drawable->slot, 0, 0});
}

static bool is_inside(const PwArea *area, const PwDrawable *drawable, const PwCloud *cloud, PwBvhNode node) {
    if (overlap_with(area, drawable, &cloud->bvh.boxes[node.level][node.index]) == PW_INSIDE) return true;
    bool inside = true;
    if (node.level) {
        for (uint32_t child = pw_first_child(node); inside && child < pw_end_child(&cloud->bvh, node); child++)
            inside = is_inside(area, drawable, cloud, (PwBvhNode){node.level - 1, child});
        return inside;
    }
    Seen seen;
    look_at(drawable, &cloud->blocks[node.index], &seen);
    for (int i = 0; inside && i < PW_BLOCK_POINTS; i++) inside = is_in_area(area, drawable, &seen, i);
    return inside;
}

bool pw_cloud_is_inside(const PwArea *area, const PwDrawable *drawable) {
    const PwCloud *cloud = pw_cloud_of(drawable->geometry);
    return is_inside(area, drawable, cloud, pw_bvh_root(&cloud->bvh));
}
