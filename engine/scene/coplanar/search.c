#include "scene/coplanar/search.h"

#include "geometry/planes.h"

#include <string.h>

// Costs, in the units of PwCoplanarSearch.work_left; and the triangles of a mesh that counts as large.
enum { PER_TRIANGLE = 3, PER_NEIGHBOUR = 3, PER_PAIR = 20, PER_PLANE = 3, LARGE = 32768 };

// How many neighbours one object looks at. Once the scene has a great many pairs, as a heap of objects in one place
// does, it makes do with few, so that time and memory stay linear.
enum { MOST_NEIGHBOURS = 1024, FEW_NEIGHBOURS = 16, MANY_PAIRS = 1 << 18 };

static bool is_flat(const PwGeometry *geometry) { return pw_geometry_flat_axis(geometry) >= 0; }

static bool takes_part(const PwScene *scene, PwSlot slot) {
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    return placement->partition <= PW_PARTITION_PINNED && !placement->inherited.anchor && props->mesh &&
           !pw_has_own_depth(props);
}

static bool may_have_planes(const PwScene *scene, PwSlot slot) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    return (props->mesh->geometry->triangle_count || is_flat(props->mesh->geometry)) &&
           !(props->shader && props->shader->displaces);
}

// Two copies of a curved mesh in one place share no large plane, but their depths tie everywhere.
static bool are_twins(const PwWorldGeometry *a, const PwWorldGeometry *b) {
    const PwGeometry *p = a->geometry, *q = b->geometry;
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): only the very same numbers give the very same depths.
    return p->triangle_count == q->triangle_count && p->segment_count == q->segment_count && !is_flat(p) &&
           !memcmp(&p->bounds, &q->bounds, sizeof p->bounds) && !memcmp(&a->to_world, &b->to_world, sizeof a->to_world);
    // NOLINTEND(bugprone-suspicious-memory-comparison)
}

typedef struct Walk {
    PwBox box;
    double least_size;
    size_t most;
    const PwIndex *index;
    PwSlots *found;
} Walk;

static PwOverlap test_box(void *context, const PwBoxF *box) {
    const Walk *walk = context;
    for (int i = 0; i < 3; i++)
        if (box->min[i] > walk->box.max.v[i] || box->max[i] < walk->box.min.v[i]) return PW_OUTSIDE;
    return walk->found->count < walk->most && pw_box_radius(pw_box_of(box)) >= walk->least_size ? PW_CROSSING
                                                                                                : PW_OUTSIDE;
}

static void take_leaf(void *context, uint32_t leaf) {
    const Walk *walk = context;
    pw_array_push(walk->found, walk->index->slots.items[leaf]);
}

static void find_around(const PwScene *scene, PwBox box, double least_size, size_t most, PwSlots *found) {
    double hair = 1e-5 * pw_box_radius(box);
    found->count = 0;
    for (PwPartition partition = PW_PARTITION_WORLD; partition <= PW_PARTITION_PINNED; partition++) {
        const PwIndex *index = &scene->placements.indexes[partition];
        if (!index->count) continue;
        PwVec3 by = pw_vec3(hair, hair, hair);
        PwBox within = {pw_sub(pw_sub(box.min, by), index->origin), pw_sub(pw_add(box.max, by), index->origin)};
        pw_bvh_walk(&index->bvh, pw_bvh_root(&index->bvh), 0, &(Walk){within, least_size, most, index, found}, test_box,
                    take_leaf);
    }
}

void pw_find_around(PwCoplanarSearch *search, PwBox box) {
    find_around(search->scene, box, 0, SIZE_MAX, &search->around);
}

static PwWorldGeometry world_geometry(const PwScene *scene, PwSlot slot) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    PwGeometry *geometry = props->mesh->geometry;
    return (PwWorldGeometry){geometry,
                             pw_positions_to_world(&pw_scene_placement(scene, slot)->inherited.world, geometry),
                             props->winding == PW_WINDING_CW};
}

// Whether an object's back faces can be seen. If neither of two solids shows them, the faces at which they rest against
// each other are hidden, and need no bias. The mesh must have its planes.
static bool shows_backs(const PwScene *scene, PwSlot slot) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    return pw_scene_placement(scene, slot)->inherited.clip || props->color.a < 1 || props->cull == PW_CULL_FRONT ||
           (props->cull == PW_CULL_NONE && props->mesh->geometry->planes->open);
}

static PwCoplanarPair pair_of(const PwScene *scene, PwSlot finder, PwSlot other) {
    bool above = pw_compare_ranks(pw_rank_of(scene, finder), pw_rank_of(scene, other)) > 0;
    PwCoplanarPair pair = {.finder = finder, .lower = above ? other : finder, .upper = above ? finder : other};
    pair.rank = pw_rank_of(scene, pair.lower);
    const PwProps *upper = &pw_scene_object(scene, pair.upper)->props;
    pair.gap = pw_layer_level(upper->layer) - pw_layer_level(pair.rank.layer);
    pair.exact = is_flat(upper->mesh->geometry);
    return pair;
}

// False for a large mesh that is being edited, whose planes can wait until the scene rests.
static bool pay_for_planes(PwCoplanarSearch *search, PwGeometry *geometry) {
    if (!geometry->planes) {
        if (search->hurried && geometry->version && geometry->triangle_count > LARGE) return false;
        search->work_left -= (int64_t)PER_TRIANGLE * geometry->triangle_count;
    }
    search->work_left -= PER_PAIR / 2 + PER_PLANE * pw_planes_of(geometry)->count;
    return true;
}

bool pw_find_coplanar_pairs(PwCoplanarSearch *search, PwSlot slot, PwCoplanarPairs *pairs) {
    const PwScene *scene = search->scene;
    if (!takes_part(scene, slot)) return true;
    PwBox box = pw_index_box(&scene->placements.indexes[pw_scene_placement(scene, slot)->partition], slot);
    find_around(scene, box, 0.999 * pw_box_radius(box), pairs->count < MANY_PAIRS ? MOST_NEIGHBOURS : FEW_NEIGHBOURS,
                &search->around);
    search->work_left -= PER_NEIGHBOUR * (int64_t)search->around.count;
    PwWorldGeometry own = world_geometry(scene, slot);
    for (size_t i = 0; i < search->around.count; i++) {
        PwSlot next = search->around.items[i];
        if (pw_owner_of(scene, next) == pw_owner_of(scene, slot) || !takes_part(scene, next)) continue;
        PwWorldGeometry other = world_geometry(scene, next);
        if (are_twins(&own, &other)) {
            pw_array_push(pairs, pair_of(scene, slot, next));
            continue;
        }
        if (!may_have_planes(scene, slot) || !may_have_planes(scene, next)) continue;
        int flats = is_flat(own.geometry) + is_flat(other.geometry);
        bool strokes = !own.geometry->triangle_count || !other.geometry->triangle_count;
        if (flats == 2 ? !search->flats_are_lowered : strokes)
            continue; // Lines and points lie on top of a solid's face.
        if (!pay_for_planes(search, own.geometry) || !pay_for_planes(search, other.geometry)) return false;
        bool either_way = flats ? flats == 2 : shows_backs(scene, slot) || shows_backs(scene, next);
        if (!pw_lie_flush(&own, &other, either_way)) continue;
        PwCoplanarPair pair = pair_of(scene, slot, next);
        search->flats_are_lowered |= flats == 1 && !pair.exact;
        pw_array_push(pairs, pair);
    }
    return true;
}
