// Beginning and abandoning a run. staging.c stages what it declares, and merge.c commits it.
#include "scene/document/reload/script_run.h"

#include "scene/document/journal.h"
#include "scene/document/kinds/rebuild.h"
#include "scene/document/names.h"
#include "scene/document/slots.h"

#include <assert.h>

bool pw_script_run_begin(PwDocument *document, PwError *err) {
    assert(!document->run);
    PwScene *scene = document->scene;
    PwSlot parking = pw_slot_create(document, pw_props_defaults(), err);
    if (!parking) return false;
    PwProps *props = pw_scene_edit(scene, parking);
    props->visible = false;
    props->overlay = true;
    pw_slot_attach(document, parking);
    pw_names_forget(document);
    for (PwSlot slot = pw_scene_object(scene, 0)->first_child, next; slot; slot = next) {
        next = pw_scene_object(scene, slot)->next;
        if (!pw_props(document, slot)->overlay) pw_slot_move(document, slot, parking);
    }
    // Declared objects are ordered as declared, and before all that is made after the first run.
    if (!document->first_order) {
        document->first_order = scene->last_order + 1;
        scene->last_order += PW_MAX_OBJECTS;
    }
    document->run = pw_alloc(1, sizeof *document->run);
    document->run->parking = parking;
    document->run->last_order = scene->last_order;
    document->run->live_changes = pw_step_new(document);
    document->run->renewals = pw_step_new(document);
    document->run->previews = pw_step_new(document);
    document->run->matcher = (PwMatcher){.old = &document->declared,
                                         .is_inserted = document->repeating ? NULL : document->host.is_inserted,
                                         .context = document->host.context};
    pw_views_begin_run(&document->views);
    return true;
}

bool pw_script_run_must_repeat(PwDocument *document) {
    PwScriptRun *run = document->run;
    run->repeats = run->matcher.doubtful && !document->repeating &&
                   !pw_matcher_review(&document->declared, &run->declared, run->requests.items);
    return run->repeats;
}

PwSlot pw_script_run_live_slot(const PwDocument *document, PwSlot slot) {
    const PwSlotInfo *info = pw_slot_info(document, slot);
    PwSlot live = info->staged ? document->run->declared.objects.items[info->declaration - 1].live : 0;
    return live ? live : slot;
}

PwSlot pw_script_run_outer_parent(const PwDocument *document, PwSlot slot) {
    PwSlot parent = pw_props(document, slot)->parent;
    return document->run && parent == document->run->parking ? 0 : parent;
}

PwSlot pw_script_run_lasting_parent(const PwDocument *document, PwSlot slot) {
    return pw_script_run_live_slot(document, pw_script_run_outer_parent(document, slot));
}

void pw_script_run_pin(PwDocument *document, PwSlot slot, bool pinned) {
    slot = pw_script_run_live_slot(document, slot);
    if (pw_slot_info(document, slot)->pinned == pinned) return;
    pw_slot_info(document, slot)->pinned = pinned;
    (pinned ? pw_slot_hold : pw_slot_drop)(document, slot);
}

void pw_script_run_unpark(PwDocument *document) {
    for (PwSlot slot; (slot = pw_scene_object(document->scene, document->run->parking)->first_child);)
        pw_slot_move(document, slot, 0);
}

void pw_script_run_unstage(PwDocument *document, const PwDeclaration *staged) {
    PwSlotInfo *info = pw_slot_info(document, staged->slot);
    info->removed_by_script = true;
    if (staged->live) {
        pw_slot_info(document, staged->live)->staged_as = 0;
        pw_slot_info(document, staged->live)->handle = info->handle;
        info->handle = 0;
    }
    pw_slot_discard(document, staged->slot);
}

void pw_script_run_adopt_children(PwDocument *document, const PwDeclaration *staged) {
    for (PwSlot child = pw_scene_object(document->scene, staged->slot)->first_child, next; child; child = next) {
        next = pw_scene_object(document->scene, child)->next;
        if (!pw_slot_info(document, child)->staged && !pw_slot_move(document, child, staged->live))
            pw_slot_move(document, child, 0);
    }
}

void pw_declarations_free(PwDocument *document, PwDeclarations *declarations) {
    for (size_t i = declarations->objects.count; i--;) {
        PwDeclaration *declaration = &declarations->objects.items[i];
        pw_declaration_forget_values(declaration);
        pw_slot_info(document, declaration->slot)->declaration = 0;
        pw_slot_info(document, declaration->slot)->staged = false;
        pw_slot_drop(document, declaration->slot);
    }
    for (size_t i = 0; i < declarations->meshes.count; i++) pw_release(declarations->meshes.items[i]);
    pw_array_free(&declarations->objects);
    pw_array_free(&declarations->meshes);
}

void pw_script_run_free(PwDocument *document) {
    PwScriptRun *run = document->run;
    document->run = NULL;
    pw_step_free(run->live_changes);
    pw_step_free(run->renewals);
    pw_step_free(run->previews);
    pw_array_free(&run->previewed);
    pw_declarations_free(document, &run->declared);
    for (size_t i = 0; i < run->lifted.count; i++) {
        pw_document_return_edits(document, run->lifted.items[i]);
        pw_release(run->lifted.items[i]);
    }
    pw_array_free(&run->lifted);
    pw_slot_discard(document, run->parking);
    pw_slot_drop(document, run->parking);
    pw_matcher_free(&run->matcher);
    pw_array_free(&run->requests);
    pw_chains_free(&run->meshes_by_source);
    free(run);
}

void pw_script_run_abort(PwDocument *document) {
    assert(document->run);
    PwScriptRun *run = document->run;
    while (document->rebuilds->current) pw_rebuild_abort(document);
    pw_restore_meshes(document, &run->declared);
    PwStep *live_changes = run->live_changes;
    run->live_changes = pw_step_new(document); // Playing the step notes changes too.
    pw_step_play(run->renewals, false);
    pw_step_play(live_changes, false);
    pw_step_free(live_changes);
    pw_rebuilds_abort(document);

    const PwDeclaration *staged = run->declared.objects.items;
    for (size_t i = 0; i < run->declared.objects.count; i++)
        if (staged[i].live) pw_script_run_adopt_children(document, &staged[i]);
    for (size_t i = 0; i < run->declared.objects.count; i++) pw_script_run_unstage(document, &staged[i]);
    pw_script_run_unpark(document);
    pw_views_abort_run(&document->views);

    bool repeats = run->repeats;
    pw_matcher_forget(&document->declared, repeats);
    pw_script_run_free(document);
    document->repeating = repeats;
}
