// An object's placement is all that derives from its properties and its ancestors': its world transform, its box, and
// what it inherits. update.c keeps the placements up to date.
#pragma once
#include "base/map.h"
#include "geometry/transform.h"
#include "scene/changes.h"
#include "scene/index.h"
#include "scene/stamps.h"
#include "text/text.h"

// Each partition of the scene has a spatial index of its own. Pinned objects have a place in the world but a size in
// points.
typedef enum PwPartition {
    PW_PARTITION_WORLD,
    PW_PARTITION_PINNED,
    PW_PARTITION_SCREEN,
    PW_PARTITIONS,
    PW_PARTITION_NONE = PW_PARTITIONS
} PwPartition;

// What an object hands down to its children.
typedef struct PwInherited {
    PwTransform world;          // To the world, or to window points.
    PwSlot clip, outline, glow; // The nearest of the object and its ancestors that has one, or 0.
    PwSlot anchor;              // The same for fixed_size: `world` is then in points around that object's position.
    bool hidden, screen, unpickable, overlay;
    PwAudience audience;
    // Tags share the bits of `audience`, so this catches the changes that those miss. It also fills the padding, which
    // memcmp would see.
    uint32_t tag_hash;
} PwInherited;

typedef struct PwPlacement {
    PwInherited inherited;
    uint64_t fingerprint; // Of the object and `inherited`, less `world`, to tell an edit that has changed nothing.
    float margin;         // How many points it may reach past its box in the index.
    float label_size[2];  // Points.
    uint32_t triangles;   // What it adds to the scene's count.
    uint16_t census_bits; // The bits of PwCensus.
    uint8_t partition;    // PW_PARTITION_NONE if it draws nothing.
    bool dirty;
    bool stale;       // An ancestor has changed what it hands down, perhaps in a way that `inherited` does not show.
    bool passes_down; // It owned a clip, outline or glow when it was last placed.
    bool has_proxies;
} PwPlacement;

// The kinds of object that the scene keeps a count of, so that a pass can be skipped when no object needs it.
typedef enum PwCensus {
    PW_CENSUS_COUNTED,
    PW_CENSUS_OUTLINED,
    PW_CENSUS_GLOWING,
    PW_CENSUS_THIN,
    PW_CENSUS_OWN_DEPTH,
    PW_CENSUS_PICKED_BY_OWN_DEPTH, // Pickable, drawn last, and not regardless of depth.
    PW_CENSUS_OF_ONE_VIEW,
    PW_CENSUS_SHOWING_VIEW,
    PW_CENSUS_CLOUDS,
    PW_CENSUS_KINDS
} PwCensus;

typedef struct PwPlacements {
    PW_ARRAY(PwPlacement) items; // By slot.
    PW_ARRAY(PwMesh *) meshes;   // By slot, borrowed: a dense copy to find an edited mesh's objects in.
    PwIndex indexes[PW_PARTITIONS];
    size_t census[PW_CENSUS_KINDS], triangles;

    PW_ARRAY(PwSlot) dirty, dirty_parents; // The second has all those of the first that have children.
    PW_ARRAY(PwMesh *) edited_meshes;
    PwMap proxies;            // What fields/proxies.c keeps for each owner, by its slot.
    PwIndices changed_owners; // Their proxies have yet to follow.

    PwChangeLog changes;
    PwStamps stamps;
    PwIndices showing_views; // The slots of the drawn objects whose texture is a view.
    float widest_stroke;     // The margin that any object so far would need if it were drawn with wires or points.
} PwPlacements;

struct PwScene;

void pw_placements_free(PwPlacements *placements);

// One of 32 bits, which many tags share.
uint32_t pw_tag_bit(const PwString *tag);
// How many points the object's wires or points reach past its geometry, in a style that has them.
static inline float pw_stroke_margin(const PwProps *props) {
    return PW_MAX(props->wire_width, props->point_size / 2) + 1;
}

// What an object with these properties has under that parent.
PwInherited pw_inherit(const PwInherited *parent, const PwProps *props, PwSlot slot);

// The result of placing an object again.
typedef struct PwPlacementChange {
    PwBox box; // Its new one, if it draws anything.
    float stroke_margin;
    bool changed, affects_children;
    bool only_moved; // As far as its own properties and `inherited` tell.
    // As they were before:
    uint16_t census_bits;
    uint8_t partition;
    float margin;
    uint32_t triangles;
    PwAudience audience;
} PwPlacementChange;

// Works out one placement from its parent's, and writes nothing but that object's own entries.
PwPlacementChange pw_place(struct PwScene *scene, PwSlot slot);

// From a geometry's float positions to where `world` puts its object.
static inline PwTransform pw_positions_to_world(const PwTransform *world, const PwGeometry *geometry) {
    PwTransform t = *world;
    t.shift = pw_transform_point(world, geometry->data.origin);
    return t;
}

// A box of a mesh's positions, widened by as much as the object's shader can move them.
PwBox pw_displaced_box(const PwProps *props, const PwBoxF *box);
// The same in the world, or in window points.
PwBox pw_mesh_part_box(const PwProps *props, const PwInherited *inherited, const PwBoxF *part);
// The box that an object has in its partition's index, before rounding. Its placement must be up to date.
PwBox pw_placement_box(const struct PwScene *scene, PwSlot slot);

// Whether depth shading applies to it, if that is on.
static inline bool pw_is_world_cloud(const PwProps *props, const PwInherited *inherited) {
    return props->mesh && pw_geometry_is_cloud(props->mesh->geometry) && !inherited->overlay && !inherited->screen;
}

static inline bool pw_has_own_depth(const PwProps *props) {
    return props->depth_test != PW_DEPTH_LEQUAL || !props->depth_write;
}

// An object's label, which it must have.
PwText pw_label_of(const PwProps *props);
