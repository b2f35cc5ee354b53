// Finds what can touch a region and puts it in the one order that every pass draws in.
#pragma once
#include "base/sort.h"
#include "render/subpass.h"
#include "scene/coplanar/coplanar.h"

// A large mesh is cut into draw items at this level of its cluster tree.
#define PW_ITEM_LEVEL 3
#define PW_ITEM_CLUSTERS (1U << PW_ITEM_LEVEL * PW_BVH_FAN_BITS)

// Called from several threads at once.
typedef struct PwFilter {
    bool (*accepts)(const void *context, PwSlot slot); // NULL accepts all.
    const void *context;
} PwFilter;

#define PW_SHADED_CLOUD_KEY 0 // Clouds with depth shading come first in every pass, as in the picture.

// What a draw does with the clouds that depth shading applies to.
typedef enum PwCloudChoice { PW_CLOUDS_TOO, PW_CLOUDS_ONLY, PW_CLOUDS_NOT } PwCloudChoice;

// Whether depth shading applies to it; see cloud/depth_shading.h.
static inline bool pw_is_shaded_cloud(const PwDrawable *drawable, PwSubpass subpass) {
    return drawable->projection->depth_shading && subpass.phase == PW_PHASE_SOLID &&
           pw_is_world_cloud(drawable->props, drawable->inherited);
}

typedef struct PwDrawDesc {
    const PwProjection *projection;
    PwRect region;
    PwPass pass;
    PwPhase first, last; // The phases to draw, both included.
    bool simplify;       // Geometry may be off by under a pixel.
    bool will_simplify;  // A later frame may ask for that, so large meshes should get their levels of detail.
    bool hurried;        // Someone is waiting for it, and a later repaint can add the detail of a huge cloud.
    bool resting;        // There is time to put the deep translucent layers in order.
    bool opaque_only;
    PwCloudChoice shaded_clouds;
    PwFilter filter;
} PwDrawDesc;

// Whether a draw of that many elements should start making levels of detail.
static inline bool pw_is_worth_simplifying(const PwDrawDesc *desc, size_t elements) {
    return desc->will_simplify && elements > 200000 && desc->pass == PW_PASS_COLOR &&
           pw_rect_area(desc->region) == pw_rect_area(pw_projection_rect(desc->projection));
}

// One subpass of one object, or of one part of a large mesh. It is the unit of sorting.
typedef struct PwDrawItem {
    PwGeometry *geometry;
    PwSubpass subpass;
    PwSlot slot;
    uint32_t node;     // Its number at PW_ITEM_LEVEL.
    float closest;     // As in PwFootprint.
    bool is_cloud;     // It is all the points of a large mesh, which cloud/draw.h draws without clusters.
    bool may_simplify; // Its subpass may be drawn from a level of detail.
    bool simplified;   // `geometry` is a level of detail for a patch of its object's, or its strokes are to be thinned.
} PwDrawItem;

// What the occlusion test needs of a draw item. In a large scene most items are hidden, so this is kept small and in an
// array of its own.
typedef struct PwItemExtent {
    uint16_t x0, y0, x1, y1;     // Its pixels, within the region.
    float depth;                 // As in PwFootprint.
    uint16_t elements, clusters; // At most.
} PwItemExtent;

static inline PwRect pw_extent_pixels(const PwItemExtent *extent) {
    return (PwRect){extent->x0, extent->y0, extent->x1, extent->y1};
}

// A summary of some draw items.
typedef struct PwDrawTotals {
    size_t elements;
    PwRect covered, haloed; // The pixels that they may touch; the same for those with an outline or a glow.
    PwRect peeled, layered; // The same for those that may be the nearest translucent layer, and any such layer.
    bool marked;            // Some are marks to transparency.h.
    bool simplified, translucent;
    bool interleaved; // Some are sorted by distance though they do not lie at one distance.
} PwDrawTotals;

static inline void pw_add_totals(PwDrawTotals *sum, const PwDrawTotals *more) {
    sum->elements += more->elements;
    sum->covered = pw_rect_union(sum->covered, more->covered);
    sum->haloed = pw_rect_union(sum->haloed, more->haloed);
    sum->peeled = pw_rect_union(sum->peeled, more->peeled);
    sum->layered = pw_rect_union(sum->layered, more->layered);
    sum->marked |= more->marked;
    sum->interleaved |= more->interleaved;
    sum->simplified |= more->simplified;
    sum->translucent |= more->translucent;
}

// Zeroed, it is ready. It keeps its memory from one use to the next.
typedef struct PwDrawList {
    PW_ARRAY(PwKeyed) order; // Each value is a place in the two arrays below.
    PW_ARRAY(const PwDrawItem *) all;
    PW_ARRAY(PwItemExtent) extents;
    PwDrawTotals totals;
    PwSlots slots;
    PW_ARRAY(struct PwDrawRange) ranges;
} PwDrawList;

// How a submitter that keeps some solids on the card changes the list. The functions are called on any thread.
typedef struct PwListing {
    const void *context;
    void (*prepare)(const void *context, PwDrawable *drawable); // Before its subpasses are worked out.
    // The tolerance for a patch's level of detail, where the list's own choice is `own`.
    double (*tolerance)(const void *context, PwSlot slot, PwSubpass subpass, uint32_t patch, double own);
    // NULL unless it has drawn them already. Then `world` has all the objects of that partition with anything left to
    // list, some perhaps twice.
    bool (*is_drawn)(const void *context, PwSlot slot, PwSubpass subpass);
    const PwSlots *world;
} PwListing;

void pw_draw_list_free(PwDrawList *list);
// `listing` may be NULL.
void pw_draw_list_gather(PwDrawList *list, const PwScene *scene, const PwDrawDesc *desc, const PwListing *listing);

// The place in the order of the first draw item in that phase or a later one.
size_t pw_draw_list_phase_start(const PwDrawList *list, PwPhase phase);

// Appends the objects of a partition that the view shows and that may touch the region, in no useful order.
void pw_objects_in(const PwScene *scene, const PwProjection *projection, PwPartition partition, PwRect region,
                   PwSlots *slots);

// The same for any index of objects in the world, whatever the view's rules; or only for those that reach the near
// plane.
void pw_indexed_objects_in(const PwIndex *index, const PwProjection *projection, PwRect region, bool at_near_plane,
                           PwSlots *slots);

static inline PwElementKind pw_element_kind_of(PwSubpassKind kind) {
    return kind == PW_SUBPASS_FINS ? PW_TRIANGLES : (PwElementKind)kind;
}
