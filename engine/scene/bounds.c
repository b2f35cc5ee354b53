// Tight bounds: over the very vertices that faces and lines use, not over their boxes.
#include "scene/fields/instances.h"
#include "scene/fields/proxies.h"
#include "scene/view_desc.h"

static bool contains(PwBox outer, PwBox inner) {
    for (int i = 0; i < 3; i++)
        if (inner.min.v[i] <= outer.min.v[i] || inner.max.v[i] >= outer.max.v[i]) return false;
    return true;
}

// `indices` is NULL for the first `count` vertices.
static PwBox add_vertices(PwBox box, const PwTransform *world, const PwMeshData *data, const uint32_t *indices,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        box = pw_box_add(box, pw_transform_point(world, pw_mesh_data_vertex(data, indices ? indices[i] : i)));
    return box;
}

static PwBox add_shape(PwBox box, const PwScene *scene, PwSlot slot) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    const PwInherited *inherited = &pw_scene_placement(scene, slot)->inherited;
    if (!props->mesh && !props->text) return box;
    if (inherited->anchor) return pw_box_union(box, pw_placement_box(scene, slot));
    if (!props->mesh) return pw_box_add(box, inherited->world.shift);

    const PwGeometry *geometry = props->mesh->geometry;
    const PwMeshData *data = &geometry->data;
    PwTransform to_world = pw_positions_to_world(&inherited->world, geometry);
    if (!data->vertex_count || contains(box, pw_transform_box(&to_world, pw_box_of(&geometry->bounds)))) return box;
    if (pw_geometry_is_cloud(geometry)) return add_vertices(box, &inherited->world, data, NULL, data->vertex_count);
    box = add_vertices(box, &inherited->world, data, data->faces.indices, pw_lists_total(&data->faces));
    return add_vertices(box, &inherited->world, data, data->lines.indices, pw_lists_total(&data->lines));
}

static PwBox add_object(PwBox box, const PwScene *scene, PwSlot slot) {
    const PwSlots *proxies = pw_proxies_of(scene, slot);
    if (!proxies) return add_shape(box, scene, slot);
    const PwInstances *instances = pw_rare(&pw_scene_object(scene, slot)->props)->instances;
    for (const PwSlot *proxy = proxies->items; proxy < proxies->items + proxies->count; proxy++) {
        uint32_t row = pw_instance_of(scene, *proxy);
        // The proxies of a hidden object are all hidden, so only their rows tell which would show.
        bool counts = row == PW_NONE || !pw_scene_placement(scene, *proxy)->inherited.hidden ||
                      pw_instance_transform(instances, row, &(PwTransform){0});
        if (counts) box = add_shape(box, scene, *proxy);
    }
    return box;
}

// `rules` is NULL unless the slot is 0.
static PwBox bounds_under(PwScene *scene, PwSlot slot, const PwViewRules *rules) {
    pw_scene_update(scene);
    const PwInherited *root = &pw_scene_placement(scene, slot)->inherited;
    PwBox box = slot ? add_object(pw_box_empty(), scene, slot) : pw_box_empty();
    for (PwSlot below = pw_scene_next(scene, slot, slot); below;) {
        const PwInherited *inherited = &pw_scene_placement(scene, below)->inherited;
        bool counts = inherited->screen == root->screen && (slot || !inherited->hidden) &&
                      (!pw_scene_object(scene, below)->props.overlay || pw_scene_object(scene, slot)->props.overlay);
        if (counts && (!rules || pw_view_shows(scene, rules, below))) box = add_object(box, scene, below);
        below = counts ? pw_scene_next(scene, slot, below) : pw_scene_skip(scene, slot, below);
    }
    return box;
}

PwBox pw_scene_bounds(PwScene *scene, PwSlot slot) { return bounds_under(scene, slot, NULL); }

PwBox pw_view_bounds(PwScene *scene, const PwViewRules *rules) {
    pw_scene_update(scene);
    return bounds_under(scene, 0, pw_view_is_selective(scene, rules) ? rules : NULL);
}
