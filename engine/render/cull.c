#include "render/cull.h"

#include "geometry/clusters.h"
#include "render/clip_planes.h"
#include "render/programs.h"
#include "render/rims.h"
#include "render/triangle_filter.h"

#include <cglm/vec3.h>

#define THINNED 0.95 // Pixels.

typedef struct Walk {
    const PwCulling *culling;
    const PwSubject *subject;
    const PwPiece *piece;
    const PwSpot *spot;
    const PwClusters *clusters;
    const PwClipPlanes *planes;
    PwViewer viewer;
    int facing; // 0 if clusters are not culled by it.

    PwFootprint footprint; // Of the box tested last.
    PwSighting *sightings;
    float *closest; // For each sighting.
    uint32_t count;
    double stretch; // Pixels for each unit of the geometry, where w is 1.
} Walk;

bool pw_viewer_of(const PwSubject *subject, PwViewer *viewer) {
    PwTransform inverse;
    if (!pw_transform_invert(&subject->to_view, &inverse)) return false;
    bool perspective = pw_lens_is_perspective(subject->lens);
    *viewer = (PwViewer){perspective ? inverse.shift : pw_transform_vector(&inverse, pw_vec3(0, 0, 1)), perspective};
    return true;
}

int pw_facing_of(const PwViewer *viewer, const PwBoxF *box, const float axis[3], double spread) {
    PwVec3 toward = pw_toward_viewer(viewer, pw_box_centre(pw_box_of(box)));
    double along = pw_dot(toward, pw_vec3_of(axis));
    double doubt = (spread + 0.02) * pw_length(toward) + 2 * viewer->w * pw_box_radius(pw_box_of(box));
    return (along > doubt) - (along < -doubt);
}

static bool faces_away(const Walk *walk, uint32_t index) {
    const PwCluster *cluster = &walk->clusters->items[index];
    return walk->facing && cluster->spread <= 1 &&
           pw_facing_of(&walk->viewer, &walk->clusters->bvh.boxes[0][index], cluster->axis, cluster->spread) ==
               -walk->facing;
}

static bool is_clipped(const Walk *walk, const PwBoxF *box) {
    return walk->planes->count &&
           pw_clips_away(walk->planes, &walk->subject->to_view, pw_displaced_box(walk->subject->props, box));
}

static PwOverlap test_box(void *context, const PwBoxF *box) {
    Walk *walk = context;
    size_t leaf = (size_t)(box - walk->clusters->bvh.boxes[0]); // The leaves come first in the tree's one array.
    if (leaf < walk->clusters->count && faces_away(walk, (uint32_t)leaf)) return PW_OUTSIDE;
    if (is_clipped(walk, box)) return PW_OUTSIDE;
    walk->footprint = pw_coat_footprint(walk->subject, walk->piece->coat, box);
    PwRect pixels = pw_rect_intersect(walk->footprint.pixels, pw_spot_pixels(walk->spot));
    bool unseen =
        pw_rect_is_empty(pixels) || pw_occlusion_hides(walk->culling->occlusion, pixels, walk->footprint.depth);
    return unseen ? PW_OUTSIDE : PW_CROSSING;
}

static void take_cluster(void *context, uint32_t cluster) {
    Walk *walk = context;
    PwCoat coat = walk->piece->coat;
    if (coat.part == PW_PART_RIMS && pw_rim_strength(walk->subject, coat, cluster) <= 0) return;
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(walk->clusters, cluster, &count);
    pw_prefetch(elements, count * sizeof *elements);
    count *= PW_CLUSTER_TRIANGLES / walk->clusters->size;
    uint64_t triangles = UINT64_MAX >> (PW_CLUSTER_TRIANGLES - count);
    if (coat.part == PW_PART_POINTS) triangles &= UINT64_MAX / 3; // Every other one.
    walk->closest[walk->count] = walk->footprint.closest;
    walk->sightings[walk->count++] = (PwSighting){triangles, cluster};
}

static uint32_t filter_sightings(const Walk *walk, PwCorners *corners) {
    PwTriangleFilter filter;
    pw_triangle_filter_init(&filter, walk->culling, walk->subject, walk->piece, walk->spot);
    uint32_t kept = 0, count;
    for (uint32_t i = 0; i < walk->count; i++) {
        for (uint32_t ahead = i ? i + 1 : 0; ahead <= i + 1 && ahead < walk->count && walk->clusters->count > 1;
             ahead++) {
            const uint32_t *coming = pw_cluster_elements(walk->clusters, walk->sightings[ahead].cluster, &count);
            pw_prefetch_elements(walk->piece->geometry, PW_TRIANGLES, coming, count);
        }
        PwSighting sighting = walk->sightings[i];
        const uint32_t *triangles = pw_cluster_elements(walk->clusters, sighting.cluster, &count);
        sighting.triangles &= pw_filter_triangles(&filter, corners, triangles, count, walk->closest[i]);
        if (sighting.triangles) walk->sightings[kept++] = sighting;
    }
    return kept;
}

// Leaves out each point or segment that lies within THINNED pixels of one that is drawn.
static void thin_sightings(const Walk *walk) {
    const PwGeometry *geometry = walk->piece->geometry;
    PwElementKind kind = pw_part_kind(walk->piece->coat.part);
    for (uint32_t i = 0; i < walk->count; i++) {
        PwSighting *sighting = &walk->sightings[i];
        double reach = THINNED * pw_lens_w(walk->subject->lens, -walk->closest[i]) / walk->stretch;
        double size = 2 * pw_box_radius(pw_box_of(&walk->clusters->bvh.boxes[0][sighting->cluster]));
        if (size < reach) sighting->triangles &= 3;
        if (size < reach || size > reach * PW_CLUSTER_TRIANGLES / 2) continue;
        uint32_t count, ends[3];
        const uint32_t *elements = pw_cluster_elements(walk->clusters, sighting->cluster, &count);
        pw_prefetch_elements(geometry, kind, elements, count);
        float kept[PW_CLUSTER_TRIANGLES / 2][3] = {0}, limit = (float)(reach * reach);
        for (uint32_t k = 0, kept_count = 0; k < count; k++) {
            pw_geometry_vertices(geometry, kind, elements[k], ends);
            float *from = geometry->data.positions[ends[0]], *to = geometry->data.positions[ends[1]];
            uint32_t near = kept_count;
            while (near &&
                   PW_MAX(glm_vec3_distance2(kept[near - 1], from), glm_vec3_distance2(kept[near - 1], to)) > limit)
                near--;
            if (near)
                sighting->triangles &= ~(3ULL << 2 * k);
            else
                glm_vec3_center(from, to, kept[kept_count++]);
        }
    }
}

uint32_t pw_cull_piece(const PwCulling *culling, const PwSubject *subject, const PwPiece *piece, const PwSpot *spot,
                       PwCorners *corners, PwSighting *sightings) {
    float closest[PW_PIECE_CLUSTERS];
    PwClipPlanes planes;
    pw_clip_planes(culling->scene, subject->view, culling->by_cluster ? subject->is->clip : 0, &planes);
    Walk walk = {.culling = culling,
                 .planes = &planes,
                 .subject = subject,
                 .piece = piece,
                 .spot = spot,
                 .sightings = sightings,
                 .closest = closest,
                 .stretch = pw_subject_stretch(subject) * subject->lens->zoom,
                 .clusters = piece->geometry->clusters[pw_part_kind(piece->coat.part)]};
    bool rigid = !(pw_shader_features(subject->props->shader) & PW_FEATURE_DISPLACE),
         several = walk.clusters->count > 1;
    if (culling->by_cluster && rigid && several && piece->coat.side != PW_SIDE_BOTH &&
        pw_viewer_of(subject, &walk.viewer))
        walk.facing = pw_facing_shown(subject, piece->coat);
    if (several) {
        pw_bvh_walk(&walk.clusters->bvh, (PwBvhNode){PW_PIECE_LEVEL, piece->node}, 0, &walk, test_box, take_cluster);
    } else if (!is_clipped(&walk, &piece->geometry->bounds)) {
        walk.footprint.closest = piece->closest;
        take_cluster(&walk, 0);
    }
    if (culling->by_triangle && piece->stands_in && piece->coat.part != PW_PART_FACES) thin_sightings(&walk);
    return culling->by_triangle && rigid && piece->coat.part == PW_PART_FACES ? filter_sightings(&walk, corners)
                                                                              : walk.count;
}
