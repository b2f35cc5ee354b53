// Which of the last run's objects and meshes a declaration stands for.
//
// Objects with the same parent and name (or none) form a group. Within it, a declaration takes the first object
// that had the same arguments. Failing that, it guesses that it is an edit of the one after the group's last match.
// It cannot wait to see what comes, because pw.add must return the object at once. So when the very arguments of a
// guessed object do come later, the run is repeated with that object reserved.
#include "base/hash.h"
#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

static void prepend(PwChains *chains, uint64_t key, size_t index) {
    uint64_t *first = pw_map_at(&chains->first, key, 0);
    chains->next[index] = (uint32_t)*first;
    *first = index + 1;
}

static void chain_objects(PwScriptRun *run, const PwDeclarations *old) {
    run->by_arguments.next = pw_alloc(old->objects.count, sizeof(uint32_t));
    run->by_group.next = pw_alloc(old->objects.count, sizeof(uint32_t));
    for (size_t i = old->objects.count; i-- > run->unchanged;) {
        if (!old->objects.items[i].group) continue;
        prepend(&run->by_arguments, old->objects.items[i].arguments, i);
        prepend(&run->by_group, old->objects.items[i].group, i);
    }
}

static void chain_meshes(PwChains *chains, const PwDeclarations *old) {
    chains->next = pw_alloc(old->meshes.count, sizeof(uint32_t));
    for (size_t i = old->meshes.count; i--;) {
        const PwDocumentMesh *mesh = pw_document_mesh(old->meshes.items[i]);
        if (mesh->origin == PW_MESH_SCRIPT) prepend(chains, mesh->source, i);
    }
}

static void fingerprint(const PwDocument *document, PwDeclaration *declaration, uint64_t given) {
    const PwProps *props = pw_props(document, declaration->slot);
    uint64_t name = pw_value_fingerprint(&pw_properties[PW_PROPERTY_NAME], &(PwValue){.shared = props->name});
    declaration->group = pw_hash(name, pw_script_run_live_slot(document, props->parent)) | 1;
    declaration->arguments = pw_hash(declaration->group, props->mesh ? pw_document_mesh(props->mesh)->source : 0);
    given &= ~(uint64_t)(1 << PW_PROPERTY_NAME | 1 << PW_PROPERTY_PARENT | 1 << PW_PROPERTY_MESH);
    for (; given; given &= given - 1) {
        const PwProperty *property = &pw_properties[__builtin_ctzll(given)];
        PwValue value = pw_document_get(document, declaration->slot, property);
        if (!pw_value_difference(property, &value, &property->initial)) continue;
        declaration->arguments = pw_hash(declaration->arguments + (uint64_t)(property - pw_properties),
                                         pw_value_fingerprint(property, &value));
    }
}

// Returns 1 + the index of an old declaration with these arguments: a free one, or else one taken by a guess, or 0.
static uint32_t find_same(PwDocument *document, uint64_t arguments) {
    PwChains *chains = &document->run->by_arguments;
    PwDeclaration *old = document->declared.objects.items;
    uint64_t *first = pw_map_find(&chains->first, arguments);
    if (!first) return 0;
    while (*first && old[*first - 1].matched && (!old[*first - 1].guessed || old[*first - 1].reserved))
        *first = chains->next[*first - 1];
    if (!*first || !old[*first - 1].matched) return (uint32_t)*first;
    // Among objects that are all alike, the guess stands as long as there are enough of them. The link skips the taken.
    uint32_t *link = &chains->next[*first - 1];
    while (*link && old[*link - 1].matched && !old[*link - 1].guessed) *link = chains->next[*link - 1];
    uint32_t free_one = *link;
    while (free_one && old[free_one - 1].matched) free_one = chains->next[free_one - 1];
    return free_one ? free_one : (uint32_t)*first;
}

// While the script declares just what it did before, nothing needs looking up.
static PwDeclaration *match_unchanged(PwScriptRun *run, const PwDeclarations *old, uint64_t arguments) {
    while (run->unchanged < old->objects.count && !old->objects.items[run->unchanged].group) run->unchanged++;
    if (run->unchanged == old->objects.count || old->objects.items[run->unchanged].arguments != arguments) return NULL;
    old->objects.items[run->unchanged].matched = true;
    return &old->objects.items[run->unchanged++];
}

static PwDeclaration *match(PwDocument *document, const PwDeclaration *new) {
    PwScriptRun *run = document->run;
    if (!run->by_group.next) {
        PwDeclaration *next = match_unchanged(run, &document->declared, new->arguments);
        if (next) return next;
        chain_objects(run, &document->declared);
    }
    uint64_t *cursor = pw_map_find(&run->by_group.first, new->group);
    if (!cursor) return NULL;
    PwDeclaration *all = document->declared.objects.items;
    bool in_step = *cursor && !all[*cursor - 1].matched && all[*cursor - 1].arguments == new->arguments;
    uint32_t same = in_step ? (uint32_t)*cursor : find_same(document, new->arguments);
    while (!same && *cursor && all[*cursor - 1].matched) *cursor = run->by_group.next[*cursor - 1];
    uint32_t found = same ? same : (uint32_t)*cursor;
    if (!found || (!same && all[found - 1].reserved)) return NULL;
    PwDeclaration *old = &all[found - 1];
    *cursor = run->by_group.next[found - 1];
    if (old->matched) {
        run->misled = old->reserved = true;
        return NULL;
    }
    old->matched = true;
    old->guessed = !same;
    return old;
}

static bool is_under_overlay(const PwDocument *document, PwSlot slot) {
    while (slot && slot != document->run->limbo && !pw_props(document, slot)->overlay)
        slot = pw_props(document, slot)->parent;
    return slot && slot != document->run->limbo;
}

void pw_script_run_declare(PwDocument *document, PwSlot slot, uint64_t given) {
    PwDeclarations *declared = &document->run->declared;
    PwRecord *record = pw_record(document, slot);
    PwDeclaration new = {.slot = slot};
    if (!is_under_overlay(document, slot)) fingerprint(document, &new, given);
    const PwDeclaration *old = new.group ? match(document, &new) : NULL;
    if (old) {
        new.live = old->slot;
        record->handle = pw_record(document, old->slot)->handle;
        document->point_handle(document->context, record->handle, slot);
    }
    pw_slot_set_order(document, slot, document->first_id + declared->objects.count);
    pw_slot_hold(document, slot);
    pw_array_push(&declared->objects, new);
    record->declaration = (uint32_t)declared->objects.count;
    record->staged = true;

    PwValue mesh = {.shared = pw_script_run_inherit_mesh(document, slot, pw_props(document, slot)->mesh)};
    if (mesh.shared != pw_props(document, slot)->mesh)
        pw_slot_write(document, slot, &pw_properties[PW_PROPERTY_MESH], &mesh, PW_ALL_PARTS);
}

// Declares an older mesh again. Until the run ends, it has the geometry that a cold start would give it.
static void restage_mesh(PwDocument *document, PwMesh *of, PwGeometry *geometry) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    mesh->live_geometry = pw_retain(of->geometry);
    mesh->live_history = mesh->history;
    mesh->history = (PwMeshHistory){0};
    if (geometry != of->geometry) {
        pw_mesh_set_geometry(of, geometry);
        pw_scene_mesh_edited(document->scene, of);
    }
    pw_script_run_declare_mesh(document, of);
}

PwMesh *pw_script_run_match_mesh(PwDocument *document, uint64_t source, PwGeometry *geometry) {
    PwChains *chains = &document->run->meshes_by_source;
    if (!chains->next) chain_meshes(chains, &document->declared);
    uint64_t *first = pw_map_find(&chains->first, source);
    if (!first || !*first) return NULL;
    PwMesh *mesh = document->declared.meshes.items[*first - 1];
    *first = chains->next[*first - 1];
    restage_mesh(document, mesh, geometry);
    return mesh;
}

void pw_script_run_declare_mesh(PwDocument *document, PwMesh *mesh) {
    pw_document_mesh(mesh)->staged = true;
    pw_array_push(&document->run->declared.meshes, pw_retain(mesh));
}

static bool can_inherit(const PwDocumentMesh *old, const PwDocumentMesh *fresh) {
    return old && !old->staged && old->origin == fresh->origin && old->source == fresh->source &&
           old->owner == fresh->owner;
}

PwMesh *pw_script_run_inherit_mesh(PwDocument *document, PwSlot slot, PwMesh *of) {
    PwDocumentMesh *fresh = pw_document_mesh(of);
    if (!fresh || !fresh->staged || fresh->origin == PW_MESH_SCRIPT || !fresh->source) return of;
    if (fresh->stands_for) return fresh->stands_for;
    PwSlot live = pw_script_run_live_slot(document, slot);
    bool in_use = fresh->origin == PW_MESH_FILE && (fresh->shown_for_good || fresh->shown_in_passing);
    if (live == slot || in_use || fresh->live_geometry || fresh->history.declared_edits) return of;

    const PwProps *declared = document->declared.objects.items[pw_record(document, live)->declaration - 1].declared;
    PwMesh *old = declared ? declared->mesh : NULL;
    if (!can_inherit(pw_document_mesh(old), fresh)) old = pw_props(document, live)->mesh;
    if (!can_inherit(pw_document_mesh(old), fresh)) return of;
    restage_mesh(document, old, of->geometry);
    pw_document_offer_geometry(document, old);
    fresh->stands_for = old;
    return old;
}
