// Walks a draw item's part of its mesh's bounding volume hierarchy. A box is dropped if it is outside the region,
// clipped away or occluded, and a cluster also if its normal cone faces the culled way. The triangles of the clusters
// that remain may then go through the submitter's filter.
#include "render/cull.h"

#include "geometry/clusters.h"
#include "render/clip_planes.h"
#include "render/fins.h"
#include "render/programs.h"

#include <assert.h>
#include <cglm/vec3.h>

#define THINNING_DISTANCE 0.95 // Pixels.

typedef struct Walk {
    const PwCulling *culling;
    const PwDrawable *drawable;
    const PwDrawItem *item;
    const PwItemExtent *extent;
    const PwClusters *clusters;
    const PwClipPlanes *planes;
    PwViewer viewer;
    int facing; // 0 if clusters are not culled by it.

    PwFootprint footprint; // Of the box tested last.
    PwVisibleClusters *visible;
    double stretch; // Pixels for each unit of the geometry, where w is 1.
} Walk;

bool pw_viewer_of(const PwDrawable *drawable, PwViewer *viewer) {
    PwTransform inverse;
    if (!pw_transform_invert(&drawable->to_view, &inverse)) return false;
    bool perspective = pw_lens_is_perspective(drawable->lens);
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
           pw_clips_away(walk->planes, &walk->drawable->to_view, pw_displaced_box(walk->drawable->props, box));
}

static PwOverlap test_box(void *context, const PwBoxF *box) {
    Walk *walk = context;
    size_t leaf = (size_t)(box - walk->clusters->bvh.boxes[0]); // The leaves come first in the tree's one array.
    if (leaf < walk->clusters->count && faces_away(walk, (uint32_t)leaf)) return PW_OUTSIDE;
    if (is_clipped(walk, box)) return PW_OUTSIDE;
    walk->footprint = pw_subpass_footprint(walk->drawable, walk->item->subpass, box);
    PwRect pixels = pw_rect_intersect(walk->footprint.pixels, pw_extent_pixels(walk->extent));
    bool unseen =
        pw_rect_is_empty(pixels) || pw_occlusion_hides(walk->culling->occlusion, pixels, walk->footprint.depth);
    return unseen ? PW_OUTSIDE : PW_CROSSING;
}

static void take_cluster(void *context, uint32_t cluster) {
    Walk *walk = context;
    PwSubpass subpass = walk->item->subpass;
    if (subpass.kind == PW_SUBPASS_FINS && pw_fin_strength(walk->drawable, subpass, cluster) <= 0) return;
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(walk->clusters, cluster, &count);
    pw_prefetch(elements, count * sizeof *elements);
    count *= PW_CLUSTER_TRIANGLES / walk->clusters->size;
    uint64_t triangles = UINT64_MAX >> (PW_CLUSTER_TRIANGLES - count);
    if (subpass.kind == PW_SUBPASS_POINTS)
        triangles &= UINT64_MAX / 3; // A point needs only the first triangle of its two.
    walk->visible->closest[walk->visible->count] = walk->footprint.closest;
    walk->visible->items[walk->visible->count++] = (PwVisibleCluster){triangles, cluster};
}

// For lines with no level of detail, such as those that keep changing: leaves out each segment that lies within
// THINNING_DISTANCE pixels of one that is drawn.
static void thin_strokes(const Walk *walk) {
    const PwGeometry *geometry = walk->item->geometry;
    PwElementKind kind = pw_element_kind_of(walk->item->subpass.kind);
    for (uint32_t i = 0; i < walk->visible->count; i++) {
        PwVisibleCluster *visible = &walk->visible->items[i];
        double reach = THINNING_DISTANCE * pw_lens_w(walk->drawable->lens, -walk->visible->closest[i]) / walk->stretch;
        double size = 2 * pw_box_radius(pw_box_of(&walk->clusters->bvh.boxes[0][visible->cluster]));
        if (size < reach) visible->triangles &= 3;
        if (size < reach || size > reach * PW_CLUSTER_TRIANGLES / 2) continue;
        uint32_t count, ends[3];
        const uint32_t *elements = pw_cluster_elements(walk->clusters, visible->cluster, &count);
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
                visible->triangles &= ~(3ULL << 2 * k);
            else
                glm_vec3_center(from, to, kept[kept_count++]);
        }
    }
}

uint32_t pw_cull_item(const PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                      const PwItemExtent *extent, PwCorners *corners, PwVisibleCluster *visible_clusters) {
    assert(item->geometry->clusters[pw_element_kind_of(item->subpass.kind)]);
    PwVisibleClusters visible;
    visible.items = visible_clusters;
    visible.count = 0;
    PwClipPlanes planes;
    pw_clip_planes(culling->scene, drawable->projection, culling->by_cluster ? drawable->inherited->clip : 0, &planes);
    Walk walk = {.culling = culling,
                 .planes = &planes,
                 .drawable = drawable,
                 .item = item,
                 .extent = extent,
                 .visible = &visible,
                 .stretch = pw_drawable_stretch(drawable) * drawable->lens->zoom,
                 .clusters = item->geometry->clusters[pw_element_kind_of(item->subpass.kind)]};
    bool rigid = !(pw_shader_features(drawable->props->shader) & PW_FEATURE_DISPLACE),
         several = walk.clusters->count > 1;
    if (culling->by_cluster && rigid && several && item->subpass.side != PW_SIDE_BOTH &&
        pw_viewer_of(drawable, &walk.viewer))
        walk.facing = pw_facing_shown(drawable, item->subpass);
    if (several) {
        pw_bvh_walk(&walk.clusters->bvh, (PwBvhNode){PW_ITEM_LEVEL, item->node}, 0, &walk, test_box, take_cluster);
    } else if (!is_clipped(&walk, &item->geometry->bounds)) {
        walk.footprint.closest = item->closest;
        take_cluster(&walk, 0);
    }
    if (culling->filter && item->simplified && item->geometry == drawable->geometry) thin_strokes(&walk);
    if (culling->filter && rigid && item->subpass.kind == PW_SUBPASS_FACES)
        culling->filter(culling, drawable, item, extent, corners, &visible);
    return visible.count;
}
