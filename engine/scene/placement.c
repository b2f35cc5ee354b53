#include "scene/placement.h"

#include "base/hash.h"
#include "scene/scene.h"

#include <string.h>

#define UNBOUNDED 1e30

void pw_placements_free(PwPlacements *placed) {
    for (size_t i = 0; i < placed->edited_meshes.count; i++) pw_release(placed->edited_meshes.items[i]);
    for (int realm = 0; realm < PW_REALMS; realm++) pw_index_free(&placed->indexes[realm]);
    pw_array_free(&placed->items);
    pw_array_free(&placed->meshes);
    pw_array_free(&placed->dirty);
    pw_array_free(&placed->dirty_parents);
    pw_array_free(&placed->edited_meshes);
    pw_array_free(&placed->damage);
}

PwInherited pw_inherit(const PwInherited *parent, const PwProps *props, PwSlot slot) {
    PwInherited is = *parent;
    is.screen |= props->space == PW_SPACE_SCREEN;
    is.world = pw_pose_transform(&props->pose);
    bool anchored = props->fixed_size && !is.screen;
    if (is.screen != parent->screen) {
        is.anchor = is.clip = 0; // The world's places and planes mean nothing on the screen.
    } else if (anchored && props->parent) {
        PwVec3 position, rotation, scale;
        pw_transform_split(&parent->world, &position, &rotation, &scale);
        PwTransform turn = pw_transform_make(position, rotation, pw_vec3(scale.x < 0 ? -1 : 1, 1, 1));
        is.world = pw_transform_compose(&turn, &is.world);
        is.world.shift = pw_transform_point(&parent->world, props->position);
    } else if (props->parent) {
        is.world = pw_transform_compose(&parent->world, &is.world);
    }
    if (anchored && !is.anchor) is.anchor = slot;
    if (props->clip) is.clip = slot;
    if (props->outline.mode || props->highlight.mode) is.outline = slot;
    if (props->glow.mode) is.glow = slot;
    is.hidden |= !props->visible;
    is.through |= props->pick == PW_PICK_THROUGH;
    is.overlay |= props->overlay;
    return is;
}

PwText pw_label_of(const PwProps *props) {
    return (PwText){props->text->chars, props->text->length, props->font, props->font_size,
                    (float)(props->align % 3) / 2};
}

PwBox pw_displaced_box(const PwProps *props, const PwBoxF *box) {
    if (!props->shader || !props->shader->displaces) return pw_box_of(box);
    double reach = PW_MIN(props->shader->reach, UNBOUNDED);
    PwVec3 by = pw_vec3(reach, reach, reach);
    return (PwBox){pw_sub(pw_vec3_of(box->min), by), pw_add(pw_vec3_of(box->max), by)};
}

static bool has_shape(const PwProps *props) { return props->mesh && props->mesh->geometry->data.vertex_count; }

PwBox pw_mesh_part_box(const PwProps *props, const PwInherited *is, const PwBoxF *part) {
    PwTransform to_world = pw_positions_to_world(&is->world, props->mesh->geometry);
    return pw_transform_box(&to_world, pw_displaced_box(props, part));
}

// A turned box needs a far larger one around it than the ball that holds the same mesh does.
static PwBox whole_mesh_box(const PwProps *props, const PwInherited *is) {
    const PwGeometry *geometry = props->mesh->geometry;
    PwBox box = pw_mesh_part_box(props, is, &geometry->bounds);
    PwVec3 centre = pw_box_centre(box);
    for (int i = 0; !props->shader && i < 3; i++) {
        double reach = geometry->radius * pw_length(is->world.rows[i]);
        if (!(reach < box.max.v[i] - centre.v[i])) continue;
        box.min.v[i] = centre.v[i] - reach;
        box.max.v[i] = centre.v[i] + reach;
    }
    return box;
}

static PwBox full_box(const PwProps *props, const PwInherited *is) {
    PwBox box = has_shape(props) ? whole_mesh_box(props, is) : pw_box_empty();
    return props->text ? pw_box_add(box, is->world.shift) : box;
}

PwBox pw_placement_box(const PwScene *scene, PwSlot slot) {
    const PwInherited *is = &pw_scene_placement(scene, slot)->is;
    if (!is->anchor) return full_box(&pw_scene_object(scene, slot)->props, is);
    PwVec3 anchor = pw_scene_placement(scene, is->anchor)->is.world.shift;
    return (PwBox){anchor, anchor};
}

static bool is_stroked(const PwProps *props) {
    if (!has_shape(props)) return false;
    return props->style != PW_STYLE_SOLID ||
           (props->back_style != PW_STYLE_UNSET && props->back_style != PW_STYLE_SOLID) ||
           props->mesh->geometry->segment_count || !props->mesh->geometry->triangle_count;
}

static float margin_of(const PwScene *scene, const PwProps *props, PwPlacement *placement) {
    const PwInherited *is = &placement->is;
    float margin = is_stroked(props) ? PW_MAX(props->wire_width, props->point_size / 2) + 1 : 0;
    if (props->text) {
        PwText label = pw_label_of(props);
        float *size = placement->label_size;
        pw_text_measure(&label, &size[0], &size[1]);
        margin = PW_MAX(margin, PW_MAX(size[0], size[1]) + 1.5F * props->font_size); // A plate, and overhang.
    }
    if (!is->anchor) return margin;
    PwBox box = full_box(props, is);
    PwVec3 offset = pw_sub(pw_box_centre(box), pw_scene_placement(scene, is->anchor)->is.world.shift);
    double radius = pw_length(pw_add(pw_abs(offset), pw_box_half(box)));
    return margin + (float)PW_MIN(radius, UNBOUNDED);
}

static PwRealm realm_of(const PwObject *object, const PwInherited *is) {
    const PwProps *props = &object->props;
    if (!object->attached || is->hidden || !(has_shape(props) || props->text)) return PW_REALM_NONE;
    PwVec3 reach = pw_add(pw_abs(is->world.shift), pw_transform_extent(&is->world, pw_vec3(1, 1, 1)));
    if (!(reach.x + reach.y + reach.z < UNBOUNDED))
        return PW_REALM_NONE; // Nested scales have left the range that floats can draw.
    if (is->screen) return PW_REALM_SCREEN;
    return is->anchor || props->text ? PW_REALM_PINNED : PW_REALM_WORLD;
}

static void describe(const PwScene *scene, const PwObject *object, PwPlacement *placement) {
    const PwProps *props = &object->props;
    const PwInherited *is = &placement->is;
    placement->realm = realm_of(object, is);
    bool counted = object->attached && !is->overlay, drawn = placement->realm != PW_REALM_NONE;
    placement->margin = drawn ? margin_of(scene, props, placement) : 0;
    placement->triangles = counted && props->mesh ? props->mesh->geometry->triangle_count : 0;
    bool last = drawn && !is->screen && pw_has_own_depth(props);
    placement->traits = counted << PW_TRAIT_COUNTED | (drawn && is->outline) << PW_TRAIT_OUTLINED |
                        (drawn && is->glow) << PW_TRAIT_GLOWING |
                        (drawn && !is->through && is_stroked(props)) << PW_TRAIT_THIN | last << PW_TRAIT_OWN_DEPTH |
                        (last && !is->through && props->depth_test != PW_DEPTH_ALWAYS) << PW_TRAIT_PICKED_BY_OWN_DEPTH;
    placement->bequeathed = props->clip || props->outline.mode || props->highlight.mode || props->glow.mode;
}

// A sum of independent terms, which is several times faster than a chain.
static uint64_t add_words(uint64_t sum, const void *words, size_t size, uint64_t salt) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        sum += pw_hash(salt + at, word);
    }
    return sum;
}

static uint64_t fingerprint_of(const PwObject *object, const PwInherited *is) {
    const PwProps *props = &object->props;
    const void *values[] = {props->mesh, props->texture, props->shader, props->text, props->clip, props->uniforms};
    uint64_t hash = 2 * object->id + object->attached;
    for (size_t i = 0; i < PW_COUNT(values); i++)
        if (values[i]) hash = pw_hash(hash, ((const PwShared *)values[i])->serial);
    hash = add_words(hash, props, offsetof(PwProps, position), 0);
    return add_words(hash, is, sizeof *is, sizeof *props);
}

PwPlaced pw_place(PwScene *scene, PwSlot slot) {
    PwPlacements *placed = &scene->placed;
    const PwObject *object = pw_scene_object(scene, slot);
    PwPlacement *now = &placed->items.items[slot];
    PwPlaced result = {.margin = now->margin, .triangles = now->triangles, .realm = now->realm, .traits = now->traits};
    bool inherits_anew = now->bequeathed;
    if (object->attached) {
        PwInherited is = pw_inherit(&placed->items.items[object->props.parent].is, &object->props, slot);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
        inherits_anew |= object->first_child && memcmp(&is, &now->is, sizeof is) != 0;
        now->is = is;
    }
    uint64_t fingerprint = fingerprint_of(object, &now->is);
    result.changed = now->stale || fingerprint != now->fingerprint;
    now->fingerprint = fingerprint;
    now->dirty = now->stale = false;
    if (!result.changed) return result;

    describe(scene, object, now);
    placed->meshes.items[slot] = object->attached ? object->props.mesh : NULL;
    if (now->realm != PW_REALM_NONE) result.box = pw_placement_box(scene, slot);
    result.affects_children = object->first_child && (inherits_anew || now->bequeathed);
    return result;
}
