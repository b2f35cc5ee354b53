#include "scene/placement.h"

#include "base/hash.h"
#include "scene/fields/instances.h"
#include "scene/properties.h"
#include "scene/scene.h"

#include <assert.h>
#include <string.h>

#define UNBOUNDED 1e30

_Static_assert(offsetof(PwInherited, world) == 0, "the fingerprint takes what follows it");

void pw_placements_free(PwPlacements *placements) {
    for (size_t i = 0; i < placements->edited_meshes.count; i++) pw_release(placements->edited_meshes.items[i]);
    for (int partition = 0; partition < PW_PARTITIONS; partition++) pw_index_free(&placements->indexes[partition]);
    pw_array_free(&placements->items);
    pw_array_free(&placements->meshes);
    pw_array_free(&placements->dirty);
    pw_array_free(&placements->dirty_parents);
    pw_array_free(&placements->edited_meshes);
    pw_array_free(&placements->changed_owners);
    pw_array_free(&placements->showing_views);
    pw_stamps_free(&placements->stamps);
    free(placements->changes.ring);
}

static uint32_t hash_of_tag(const PwString *tag) { return (uint32_t)(pw_hash_bytes(0, tag->chars, tag->length) >> 32); }

uint32_t pw_tag_bit(const PwString *tag) { return 1U << hash_of_tag(tag) % 32; }

static void inherit_tag(PwInherited *inherited, const PwString *tag) {
    uint32_t hash = hash_of_tag(tag);
    inherited->audience.tag_bits |= 1U << hash % 32;
    inherited->tag_hash += hash;
}

PwInherited pw_inherit(const PwInherited *parent, const PwProps *props, PwSlot slot) {
    PwInherited inherited = *parent;
    inherited.screen |= props->space == PW_SPACE_SCREEN;
    inherited.world = pw_pose_transform(&props->pose);
    bool anchored = props->fixed_size && !inherited.screen;
    if (inherited.screen != parent->screen) {
        inherited.anchor = inherited.clip = 0; // The world's places and planes mean nothing on the screen.
    } else if (anchored && props->parent) {
        PwVec3 position, rotation, scale;
        pw_transform_split(&parent->world, &position, &rotation, &scale);
        PwTransform turn = pw_transform_make(position, rotation, pw_vec3(scale.x < 0 ? -1 : 1, 1, 1));
        inherited.world = pw_transform_compose(&turn, &inherited.world);
        inherited.world.shift = pw_transform_point(&parent->world, props->position);
    } else if (props->parent) {
        inherited.world = pw_transform_compose(&parent->world, &inherited.world);
    }
    if (anchored && !inherited.anchor) inherited.anchor = slot;
    if (props->clip) inherited.clip = slot;
    if (props->outline.mode || props->highlight.mode) inherited.outline = slot;
    if (pw_rare(props)->glow.mode) inherited.glow = slot;
    inherited.hidden |= !props->visible;
    inherited.unpickable |= props->pick == PW_PICK_THROUGH;
    inherited.overlay |= props->overlay;
    if (props->view) inherited.audience.view = props->view;
    for (uint32_t i = 0; props->tags && i < props->tags->count; i++) inherit_tag(&inherited, props->tags->names[i]);
    if (pw_rare(props)->kind) inherit_tag(&inherited, pw_rare(props)->kind);
    return inherited;
}

PwText pw_label_of(const PwProps *props) {
    assert(props->text);
    return (PwText){props->text->chars, props->text->length, pw_rare(props)->font, pw_rare(props)->font_size,
                    (float)(pw_rare(props)->align % 3) / 2};
}

PwBox pw_displaced_box(const PwProps *props, const PwBoxF *box) {
    if (!props->shader || !props->shader->displaces) return pw_box_of(box);
    double reach = PW_MIN(props->shader->reach, UNBOUNDED);
    PwVec3 by = pw_vec3(reach, reach, reach);
    return (PwBox){pw_sub(pw_vec3_of(box->min), by), pw_add(pw_vec3_of(box->max), by)};
}

static bool has_shape(const PwProps *props) { return props->mesh && props->mesh->geometry->data.vertex_count; }

PwBox pw_mesh_part_box(const PwProps *props, const PwInherited *inherited, const PwBoxF *part) {
    PwTransform to_world = pw_positions_to_world(&inherited->world, props->mesh->geometry);
    return pw_transform_box(&to_world, pw_displaced_box(props, part));
}

// A turned box needs a far larger one around it than the ball that holds the same mesh does.
static PwBox whole_mesh_box(const PwProps *props, const PwInherited *inherited) {
    const PwGeometry *geometry = props->mesh->geometry;
    PwBox box = pw_mesh_part_box(props, inherited, &geometry->bounds);
    PwVec3 centre = pw_box_centre(box);
    for (int i = 0; !props->shader && i < 3; i++) {
        double reach = geometry->radius * pw_length(inherited->world.rows[i]);
        if (!(reach < box.max.v[i] - centre.v[i])) continue;
        box.min.v[i] = centre.v[i] - reach;
        box.max.v[i] = centre.v[i] + reach;
    }
    return box;
}

static PwBox full_box(const PwProps *props, const PwInherited *inherited) {
    PwBox box = has_shape(props) ? whole_mesh_box(props, inherited) : pw_box_empty();
    return props->text ? pw_box_add(box, inherited->world.shift) : box;
}

PwBox pw_placement_box(const PwScene *scene, PwSlot slot) {
    const PwInherited *inherited = &pw_scene_placement(scene, slot)->inherited;
    if (!inherited->anchor) return full_box(&pw_scene_object(scene, slot)->props, inherited);
    PwVec3 anchor = pw_scene_placement(scene, inherited->anchor)->inherited.world.shift;
    return (PwBox){anchor, anchor};
}

static bool is_stroked(const PwProps *props) {
    if (!has_shape(props)) return false;
    return props->style != PW_STYLE_SOLID ||
           (props->back_style != PW_STYLE_UNSET && props->back_style != PW_STYLE_SOLID) ||
           props->mesh->geometry->segment_count || !props->mesh->geometry->triangle_count;
}

static float margin_of(const PwScene *scene, const PwProps *props, PwPlacement *placement) {
    const PwInherited *inherited = &placement->inherited;
    float margin = is_stroked(props) ? pw_stroke_margin(props) : 0;
    if (props->text) {
        PwText label = pw_label_of(props);
        float *size = placement->label_size;
        pw_text_measure(&label, &size[0], &size[1]);
        margin = PW_MAX(margin, PW_MAX(size[0], size[1]) + 1.5F * pw_rare(props)->font_size); // A plate, and overhang.
    }
    if (!inherited->anchor) return margin;
    PwBox box = full_box(props, inherited);
    PwVec3 offset = pw_sub(pw_box_centre(box), pw_scene_placement(scene, inherited->anchor)->inherited.world.shift);
    double radius = pw_length(pw_add(pw_abs(offset), pw_box_half(box)));
    return margin + (float)PW_MIN(radius, UNBOUNDED);
}

static bool is_present(const PwObject *object) { return object->attached || object->is_proxy; }

static PwPartition partition_of(const PwObject *object, const PwInherited *inherited) {
    const PwProps *props = &object->props;
    if (!is_present(object) || pw_needs_proxies(props) || inherited->hidden || !(has_shape(props) || props->text))
        return PW_PARTITION_NONE;
    PwVec3 reach = pw_add(pw_abs(inherited->world.shift), pw_transform_extent(&inherited->world, pw_vec3(1, 1, 1)));
    if (!(reach.x + reach.y + reach.z < UNBOUNDED))
        return PW_PARTITION_NONE; // Nested scales have left the range that floats can draw.
    if (inherited->screen) return PW_PARTITION_SCREEN;
    return inherited->anchor || props->text ? PW_PARTITION_PINNED : PW_PARTITION_WORLD;
}

static void describe(const PwScene *scene, const PwObject *object, PwPlacement *placement) {
    const PwProps *props = &object->props;
    const PwInherited *inherited = &placement->inherited;
    placement->partition = partition_of(object, inherited);
    bool counted = object->attached && !inherited->overlay, drawn = placement->partition != PW_PARTITION_NONE;
    placement->margin = drawn ? margin_of(scene, props, placement) : 0;
    bool has_triangles = is_present(object) && !inherited->overlay && props->mesh && !pw_needs_proxies(props);
    placement->triangles = has_triangles ? props->mesh->geometry->triangle_count : 0;
    bool last = drawn && !inherited->screen && pw_has_own_depth(props);
    placement->census_bits =
        counted << PW_CENSUS_COUNTED | (drawn && inherited->outline) << PW_CENSUS_OUTLINED |
        (drawn && inherited->glow) << PW_CENSUS_GLOWING |
        (drawn && !inherited->unpickable && is_stroked(props)) << PW_CENSUS_THIN | last << PW_CENSUS_OWN_DEPTH |
        (last && !inherited->unpickable && props->depth_test != PW_DEPTH_ALWAYS) << PW_CENSUS_PICKED_BY_OWN_DEPTH |
        (drawn && inherited->audience.view) << PW_CENSUS_OF_ONE_VIEW |
        (drawn && pw_is_world_cloud(props, inherited)) << PW_CENSUS_CLOUDS |
        (drawn && props->texture && props->texture->view) << PW_CENSUS_SHOWING_VIEW;
    placement->passes_down = props->clip || props->outline.mode || props->highlight.mode || pw_rare(props)->glow.mode;
}

// Changes whenever the object may look different in more than its transform.
static uint64_t fingerprint_of(const PwObject *object, const PwInherited *inherited) {
    uint64_t sum = pw_hash(pw_props_drawn_fingerprint(&object->props), 4 * object->order + (object->attached   ? 1
                                                                                            : object->is_proxy ? 2
                                                                                                               : 0));
    for (size_t at = sizeof inherited->world; at < sizeof *inherited; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)inherited + at, sizeof word);
        sum += pw_hash(sizeof(PwProps) + at, word);
    }
    return sum;
}

// A proxy has all that its owner has, and an instance's place within that.
static PwInherited inherited_by_proxy(const PwScene *scene, const PwObject *proxy) {
    PwInherited inherited = pw_scene_placement(scene, proxy->props.parent)->inherited;
    if (proxy->instance == PW_NONE) return inherited;
    const PwInstances *instances = pw_rare(&pw_scene_object(scene, proxy->props.parent)->props)->instances;
    PwTransform own;
    if (pw_instance_transform(instances, proxy->instance, &own))
        inherited.world = pw_transform_compose(&inherited.world, &own);
    else
        inherited.hidden = true;
    return inherited;
}

PwPlacementChange pw_place(PwScene *scene, PwSlot slot) {
    PwPlacements *placements = &scene->placements;
    const PwObject *object = pw_scene_object(scene, slot);
    PwPlacement *now = &placements->items.items[slot];
    PwPlacementChange result = {.margin = now->margin,
                                .triangles = now->triangles,
                                .partition = now->partition,
                                .census_bits = now->census_bits,
                                .audience = now->inherited.audience};
    bool inherits_anew = now->passes_down;
    PwTransform before = now->inherited.world;
    if (object->attached) {
        PwInherited inherited =
            pw_inherit(&placements->items.items[object->props.parent].inherited, &object->props, slot);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
        inherits_anew |= object->first_child && memcmp(&inherited, &now->inherited, sizeof inherited) != 0;
        now->inherited = inherited;
    } else if (object->is_proxy) {
        now->inherited = inherited_by_proxy(scene, object);
    }
    uint64_t fingerprint = fingerprint_of(object, &now->inherited);
    // A proxy shows the named data of its owner's mesh, which under a warp is not its own mesh.
    const PwMesh *data = object->is_proxy ? pw_data_mesh(scene, slot) : NULL;
    if (data) fingerprint = pw_hash(fingerprint, data->shared.serial);
    result.only_moved = fingerprint == now->fingerprint;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): likewise.
    result.changed = now->stale || !result.only_moved || memcmp(&before, &now->inherited.world, sizeof before) != 0;
    now->fingerprint = fingerprint;
    now->dirty = now->stale = false;
    if (!result.changed) return result;

    describe(scene, object, now);
    placements->meshes.items[slot] = is_present(object) ? object->props.mesh : NULL;
    if (now->partition != PW_PARTITION_NONE) result.box = pw_placement_box(scene, slot);
    result.stroke_margin = now->inherited.overlay ? 0 : pw_stroke_margin(&object->props);
    result.affects_children = object->first_child && (inherits_anew || now->passes_down);
    return result;
}
