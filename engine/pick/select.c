// Area selection has two sources. What owns a pixel is read from the ID buffer. What is hidden, or too small to own a
// pixel, is found from the geometry by sweep.c. Both go into one list, which is sorted to drop the duplicates.
#include "pick/select.h"

#include "pick/sweep.h"
#include "platform/os/memory.h"
#include "scene/fields/proxies.h"

void pw_finds_free(PwFinds *finds) {
    for (size_t i = 0; i < finds->lists.count; i++) pw_release(finds->lists.items[i]);
    pw_array_free(&finds->lists);
    pw_array_free(finds);
}

void pw_add_vertex_list(PwFinds *finds, PwSlot slot, uint32_t *vertices, size_t count) {
    pw_array_push(finds, (PwFound){slot, PW_NONE, (uint32_t)finds->lists.count});
    pw_array_push(&finds->lists, pw_numbers_adopt(PW_U32, count, 1, vertices));
}

// One of the four words of a find's sort key, from the least significant.
static uint32_t sort_key(const PwScene *scene, PwFound found, int word) {
    if (word < 2) return word ? found.first : found.second;
    return (uint32_t)(pw_scene_object(scene, found.slot)->order >> (word == 2 ? 0 : 32));
}

static bool is_same(PwFound a, PwFound b) { return a.slot == b.slot && a.first == b.first && a.second == b.second; }

static void sort_unique(const PwScene *scene, PwFinds *finds) {
    PwKeyed *order = pw_alloc(finds->count, sizeof *order);
    for (size_t i = 0; i < finds->count; i++) order[i].value = (uint32_t)i;
    for (int word = 0; word < 4; word++) {
        for (size_t i = 0; i < finds->count; i++) order[i].key = sort_key(scene, finds->items[order[i].value], word);
        pw_sort_keyed(order, finds->count);
    }
    PwFinds sorted = {.lists = finds->lists};
    pw_array_reserve(&sorted, finds->count);
    for (size_t i = 0; i < finds->count; i++) {
        PwFound found = finds->items[order[i].value];
        if (!sorted.count || !is_same(found, sorted.items[sorted.count - 1])) pw_array_push(&sorted, found);
    }
    free(order);
    pw_array_free(finds);
    *finds = sorted;
}

// What owns the area's pixels: objects or faces, or for edges and vertices the elements to look among.
static void scan_pixels(const PwView *view, const PwArea *area, PwElementChoice choice, PwFinds *finds) {
    bool *listed = choice == PW_CHOOSE_OBJECT ? pw_alloc(view->scene->objects.count, sizeof *listed) : NULL;
    for (int y = area->bounds.y0; y < area->bounds.y1; y++) {
        PwId last = {0};
        for (int x = area->bounds.x0; x < area->bounds.x1; x++) {
            PwId id = pw_ids_at(&view->ids, x, y);
            bool known = listed ? listed[id.slot] : id.slot == last.slot && id.element == last.element;
            if (!id.slot || known || !pw_area_has(area, x, y)) continue;
            last = id;
            if (listed) {
                listed[id.slot] = true;
                pw_array_push(finds, (PwFound){id.slot, 0, 0});
            } else if (choice == PW_CHOOSE_FACE ? pw_id_kind(id) == PW_TRIANGLES : pw_id_kind(id) != ID_LABEL) {
                const PwGeometry *geometry = pw_scene_object(view->scene, id.slot)->props.mesh->geometry;
                uint32_t element = pw_id_element(geometry, id);
                pw_array_push(finds,
                              (PwFound){id.slot,
                                        choice == PW_CHOOSE_FACE ? pw_geometry_face_of(geometry, element) : element,
                                        pw_id_kind(id)});
            }
        }
    }
    free(listed);
}

static void sweep_owners(const PwView *view, const PwSweep *sweep) {
    PwFinds owners = {0};
    scan_pixels(view, sweep->area, sweep->query->element, &owners);
    sort_unique(view->scene, &owners);
    PwDrawable drawable = {0};
    for (size_t i = 0; i < owners.count; i++) {
        if (drawable.slot != owners.items[i].slot) drawable = pw_view_drawable(view, owners.items[i].slot);
        pw_sweep_element(sweep, &drawable, owners.items[i].second, owners.items[i].first);
    }
    pw_array_free(&owners);
}

// One mesh's finds fit in the headroom, but any number of objects may share it. The list may double, and is then
// sorted.
static bool has_room_for_more(const PwFinds *finds, size_t *checked, PwError *err) {
    size_t bytes = finds->count * sizeof *finds->items;
    for (size_t i = 0; i < finds->lists.count; i++) bytes += pw_numbers_size(finds->lists.items[i]);
    if (bytes < *checked + PW_HEADROOM_STEP) return true;
    *checked = bytes;
    return pw_has_last_room(4 * bytes) || pw_fail(err, "not enough memory for over %zu elements", finds->count);
}

static bool sweep_objects(const PwView *view, const PwSweep *sweep, PwError *err) {
    const PwFilter *filter = &sweep->query->filter;
    PwSlots slots = {0};
    for (PwPartition partition = 0; partition < PW_PARTITIONS; partition++)
        pw_objects_in(view->scene, &view->projection, partition, pw_rect_grow(sweep->area->bounds, 1), &slots);
    for (size_t i = 0; sweep->visibility && i < slots.count; i++) { // Rays on several threads may meet any of them.
        const PwMesh *mesh = pw_scene_object(view->scene, slots.items[i])->props.mesh;
        if (mesh && mesh->geometry->triangle_count) pw_clusters_of(mesh->geometry, PW_TRIANGLES);
    }
    bool ok = true;
    for (size_t i = 0, checked = 0; ok && i < slots.count; i++) {
        PwDrawable drawable = pw_view_drawable(view, slots.items[i]);
        if (drawable.inherited->unpickable || drawable.props->pick == PW_PICK_BLOCK || drawable.props->color.a <= 0)
            continue;
        if (sweep->visibility && pw_shader_features(drawable.props->shader) & PW_FEATURE_DISPLACE) continue;
        if (!filter->accepts || filter->accepts(filter->context, drawable.slot)) pw_sweep_object(sweep, &drawable);
        ok = has_room_for_more(sweep->finds, &checked, err);
    }
    pw_array_free(&slots);
    return ok;
}

// Whether all that an object draws lies in the area, through however many proxies.
static bool is_all_inside(const PwView *view, const PwArea *area, PwSlot slot) {
    const PwSlots *proxies = pw_proxies_of(view->scene, slot);
    for (size_t i = 0; i < (proxies ? proxies->count : 1); i++) {
        PwDrawable drawable = pw_view_drawable(view, proxies ? proxies->items[i] : slot);
        if (!drawable.inherited->hidden && !pw_object_is_inside(area, &drawable)) return false;
    }
    return true;
}

static void keep_inside(const PwView *view, const PwArea *area, PwElementChoice element, PwFinds *finds) {
    PwDrawable drawable = {0};
    PwSlot judged = 0;
    bool inside = false;
    size_t kept = 0;
    for (size_t i = 0; i < finds->count; i++) {
        PwFound found = finds->items[i];
        PwSlot whole = element == PW_CHOOSE_OBJECT ? pw_owner_of(view->scene, found.slot) : found.slot;
        if (element == PW_CHOOSE_FACE) {
            if (drawable.slot != found.slot) drawable = pw_view_drawable(view, found.slot);
            inside = pw_face_is_inside(area, &drawable, found.first);
        } else if (whole != judged) {
            inside = is_all_inside(view, area, judged = whole);
        }
        if (inside) finds->items[kept++] = found;
    }
    finds->count = kept;
}

// Turns the finds of proxies into their owners'. An element counts if it is found in any instance.
static void credit_owners(const PwScene *scene, PwElementChoice element, PwFinds *finds) {
    PwFinds credited = {.lists = finds->lists};
    for (const PwFound *found = finds->items; found < finds->items + finds->count; found++) {
        PwSlot owner = pw_owner_of(scene, found->slot);
        uint32_t instance = pw_instance_of(scene, found->slot);
        if (element == PW_CHOOSE_INSTANCE) {
            if (instance != PW_NONE) pw_array_push(&credited, (PwFound){owner, instance, 0});
        } else if (found->first == PW_NONE && instance != PW_NONE) {
            const PwNumbers *list = finds->lists.items[found->second];
            for (size_t i = 0; i < list->count; i++)
                pw_array_push(&credited, (PwFound){owner, ((const uint32_t *)list->values)[i], 0});
        } else {
            pw_array_push(&credited, (PwFound){owner, found->first, found->second});
        }
    }
    pw_array_free(finds);
    *finds = credited;
    sort_unique(scene, finds);
}

static bool find_all(PwView *view, const PwAreaQuery *query, const PwArea *area, PwFinds *finds, PwError *err) {
    PwVisibility visibility;
    PwSweep sweep = {view->scene, query, area, query->through ? NULL : &visibility, finds, NULL};
    bool by_pixels = query->element <= PW_CHOOSE_FACE,
         pixels_suffice = query->element == PW_CHOOSE_OBJECT || (by_pixels && query->exact);
    if (query->through) return sweep_objects(view, &sweep, err);
    if (pixels_suffice ? !pw_view_update_ids(view, area->bounds, query->filter, err)
                       : !pw_visibility_open(&visibility, view, area->bounds, query->filter, err))
        return false;
    if (by_pixels) scan_pixels(view, area, query->element, finds);
    if (!pixels_suffice && !query->exact) return sweep_objects(view, &sweep, err);
    if (!pixels_suffice) sweep_owners(view, &sweep);
    return true;
}

bool pw_pick_area(PwView *view, const PwAreaQuery *query, PwFinds *finds, PwError *err) {
    PwArea area;
    PwAreaDesc outline = query->area;
    outline.for_vertices = query->element == PW_CHOOSE_VERTEX;
    if (!pw_view_sync(view, err) || !pw_area_make(&area, &view->projection, &outline, err)) return false;
    PwAreaQuery by_slot = *query; // Each instance has a slot of its own, as an object has.
    if (query->element == PW_CHOOSE_INSTANCE) by_slot.element = PW_CHOOSE_OBJECT;
    bool ok = pw_rect_is_empty(area.bounds) || find_all(view, &by_slot, &area, finds, err);
    if (!ok) pw_finds_free(finds);
    sort_unique(view->scene, finds);
    if (query->inside && query->element <= PW_CHOOSE_FACE) keep_inside(view, &area, query->element, finds);
    if (view->scene->placements.proxies.count || query->element == PW_CHOOSE_INSTANCE)
        credit_owners(view->scene, query->element, finds);
    pw_area_free(&area);
    return ok;
}
