#include "scene/view_desc.h"

#include "scene/properties.h"

static bool is_under_tag(const PwScene *scene, PwSlot slot, const PwString *tag) {
    for (; slot; slot = pw_scene_object(scene, slot)->props.parent)
        if (pw_has_tag(&pw_scene_object(scene, slot)->props, tag->chars, tag->length)) return true;
    return false;
}

bool pw_view_shows(const PwScene *scene, const PwViewRules *rules, PwSlot slot) {
    const PwInherited *inherited = &pw_scene_placement(scene, slot)->inherited;
    if (inherited->screen) return rules->screen;
    // Views that are textures are drawn oldest first, and none may depend on a picture that is still to be drawn.
    const PwImage *texture = pw_scene_object(scene, slot)->props.texture;
    if (rules->is_texture && texture && texture->view >= rules->id) return false;
    return pw_view_may_show(rules, inherited->audience) &&
           (inherited->audience.view || !rules->tag || is_under_tag(scene, slot, rules->tag));
}
