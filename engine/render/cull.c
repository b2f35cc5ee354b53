#include "render/cull.h"

#include "geometry/clusters.h"
#include "render/programs.h"
#include "render/triangle_filter.h"

typedef struct Walk {
    const PwCulling *culling;
    const PwSubject *subject;
    const PwPiece *piece;
    const PwClusters *clusters;
    PwViewer viewer;
    int facing; // 0 if clusters are not culled by it.
    bool filtered;
    PwTriangleFilter filter;
    PwFootprint footprint; // Of the box tested last.
    PwSighting *next;
} Walk;

bool pw_viewer_of(const PwSubject *subject, PwViewer *viewer) {
    PwTransform inverse;
    if (!pw_transform_invert(&subject->to_view, &inverse)) return false;
    bool perspective = pw_lens_is_perspective(subject->lens);
    *viewer = (PwViewer){perspective ? inverse.shift : pw_transform_vector(&inverse, pw_vec3(0, 0, 1)), perspective};
    return true;
}

// Every triangle's plane passes through the box, and its normal lies in the cone.
static bool faces_away(const Walk *walk, uint32_t index) {
    const PwCluster *cluster = &walk->clusters->items[index];
    if (!walk->facing || cluster->spread > 1) return false;
    PwBox box = pw_box_of(&walk->clusters->bvh.boxes[0][index]);
    PwVec3 toward = pw_toward_viewer(&walk->viewer, pw_box_centre(box));
    double away = -walk->facing * pw_dot(toward, pw_vec3_of(cluster->axis));
    return away > (cluster->spread + 0.02) * pw_length(toward) + 2 * walk->viewer.w * pw_length(pw_box_half(box));
}

static PwOverlap test_box(void *context, const PwBoxF *box) {
    Walk *walk = context;
    walk->footprint = pw_coat_footprint(walk->subject, walk->piece->coat, box);
    PwRect pixels = pw_rect_intersect(walk->footprint.pixels, walk->piece->pixels);
    bool unseen =
        pw_rect_is_empty(pixels) || pw_occlusion_hides(walk->culling->occlusion, pixels, walk->footprint.depth);
    return unseen ? PW_OUTSIDE : PW_CROSSING;
}

static void take_cluster(void *context, uint32_t cluster) {
    Walk *walk = context;
    if (faces_away(walk, cluster)) return;
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(walk->clusters, cluster, &count);
    uint64_t triangles = UINT64_MAX >> (PW_CLUSTER_TRIANGLES - count * (PW_CLUSTER_TRIANGLES / walk->clusters->size));
    if (walk->filtered) triangles &= pw_filter_triangles(&walk->filter, elements, count, walk->footprint.closest);
    if (triangles) *walk->next++ = (PwSighting){triangles, cluster};
}

uint32_t pw_cull_piece(const PwCulling *culling, const PwSubject *subject, const PwPiece *piece,
                       PwSighting *sightings) {
    Walk walk = {.culling = culling,
                 .subject = subject,
                 .piece = piece,
                 .next = sightings,
                 .clusters = piece->geometry->clusters[pw_part_kind(piece->coat.part)]};
    bool rigid = !(pw_shader_features(subject->props->shader) & PW_FEATURE_DISPLACE),
         several = walk.clusters->count > 1;
    if (culling->by_facing && rigid && several && piece->coat.side != PW_SIDE_BOTH &&
        pw_viewer_of(subject, &walk.viewer))
        walk.facing = pw_facing_shown(subject, piece->coat);
    walk.filtered = culling->by_triangle && rigid && piece->coat.part == PW_PART_FACES;
    if (walk.filtered) pw_triangle_filter_init(&walk.filter, culling, subject, piece);
    if (several) {
        pw_bvh_walk(&walk.clusters->bvh, (PwBvhNode){PW_PIECE_LEVEL, piece->node}, 0, &walk, test_box, take_cluster);
    } else {
        walk.footprint.closest = piece->closest;
        take_cluster(&walk, 0);
    }
    return (uint32_t)(walk.next - sightings);
}
