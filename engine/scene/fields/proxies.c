#include "scene/fields/proxies.h"

#include "base/sort.h"
#include "scene/fields/instances.h"
#include "scene/fields/warp.h"
#include "scene/properties.h"

typedef struct Proxies {
    PwSlots slots;
    PwWarped warped;
} Proxies;

static Proxies *proxies_at(uint64_t address) {
    return (Proxies *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): a PwMap holds integers.
}

const PwSlots *pw_proxies_of(const PwScene *scene, PwSlot owner) {
    if (!pw_scene_placement(scene, owner)->has_proxies) return NULL;
    return &proxies_at(pw_map_get(&scene->placements.proxies, owner))->slots;
}

static void free_one(Proxies *proxies) {
    pw_warped_free(&proxies->warped);
    pw_array_free(&proxies->slots);
    free(proxies);
}

void pw_proxies_free(PwPlacements *placements) {
    for (size_t i = 0; i < placements->proxies.capacity; i++)
        if (placements->proxies.entries[i].key != PW_NO_KEY) free_one(proxies_at(placements->proxies.entries[i].value));
    pw_map_free(&placements->proxies);
}

// If the scene has no room for them all, the last instances go without.
static void resize(PwScene *scene, PwSlots *slots, size_t count) {
    while (slots->count > count) {
        pw_scene_mark_dirty(scene, slots->items[slots->count - 1]);
        pw_scene_destroy(scene, slots->items[--slots->count]);
    }
    if (slots->count == count) return;
    uint64_t last_order = scene->last_order;
    for (PwSlot slot; slots->count < count && (slot = pw_scene_create(scene, pw_props_defaults(), &(PwError){0}));)
        pw_array_push(slots, slot);
    scene->last_order = last_order;
    // Objects of the same age are drawn in the order of their slots, and the later instance belongs on top.
    if (slots->count) qsort(slots->items, slots->count, sizeof *slots->items, pw_compare_uint32);
}

static void clear_property(PwProps *props, PwPropertyType type) {
    pw_property_set(pw_property_of_type(type), props, &(PwValue){.shared = NULL}, PW_ALL_PARTS);
}

// What all proxies of an object have in common, with references of its own.
static PwProps common_props(PwScene *scene, PwSlot owner, Proxies *proxies) {
    PwProps props = pw_props_copy(&pw_scene_object(scene, owner)->props);
    const PwWarp *warp = pw_rare(&props)->warp;
    if (pw_warp_field(warp, props.mesh)) {
        if (pw_warped_update(&proxies->warped, warp, props.mesh)) pw_scene_mesh_edited(scene, proxies->warped.mesh);
        pw_release(props.mesh);
        props.mesh = pw_retain(proxies->warped.mesh);
    } else {
        pw_warped_free(&proxies->warped);
    }
    props.parent = owner;
    clear_property(&props, PW_TYPE_WARP);
    clear_property(&props, PW_TYPE_INSTANCES);
    clear_property(&props, PW_TYPE_DATA);
    pw_props_drop_default_rare(&props);
    return props;
}

static void fill(PwScene *scene, PwSlot owner, Proxies *proxies) {
    PwProps common = common_props(scene, owner, proxies);
    const PwInstances *instances = pw_rare(&pw_scene_object(scene, owner)->props)->instances;
    // The label is drawn once, by a last proxy that has no mesh.
    uint32_t count = instances ? pw_instance_count(instances) : 1;
    resize(scene, &proxies->slots, count + (common.text != NULL));
    for (uint32_t row = 0; row < proxies->slots.count; row++) {
        PwObject *proxy = &scene->objects.items[proxies->slots.items[row]];
        PwProps props = common;
        if (row < count)
            props.text = NULL;
        else
            props.mesh = NULL;
        if (instances && row < count) props.color = pw_instance_color(instances, row, common.color);
        pw_props_release(&proxy->props);
        proxy->props = pw_props_copy(&props);
        proxy->order = pw_scene_object(scene, owner)->order;
        proxy->is_proxy = true;
        proxy->instance = instances && row < count ? row : PW_NONE;
        pw_scene_mark_dirty(scene, proxies->slots.items[row]);
    }
    pw_props_release(&common);
}

void pw_proxies_update(PwScene *scene, PwSlot owner) {
    PwMap *all = &scene->placements.proxies;
    Proxies *proxies = proxies_at(pw_map_get(all, owner));
    bool needed = pw_scene_object(scene, owner)->attached && pw_needs_proxies(&pw_scene_object(scene, owner)->props);
    scene->placements.items.items[owner].has_proxies = needed;
    if (needed) {
        if (!proxies) pw_map_at(all, owner, (uintptr_t)(proxies = pw_alloc(1, sizeof *proxies)));
        fill(scene, owner, proxies);
    } else if (proxies) {
        resize(scene, &proxies->slots, 0);
        free_one(proxies);
        pw_map_remove(all, owner);
    }
}
