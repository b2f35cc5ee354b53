#include "scene/clearance.h"

#define ROOM 0.25 // What is left between a camera that has backed off and the scene, as a share of the scene's depth.

bool pw_scene_depth_range(PwScene *scene, const PwViewRules *rules, const PwCamera *camera, double *near, double *far) {
    pw_scene_update(scene);
    PwVec3 back = pw_camera_rotation(camera).rows[2];
    *near = INFINITY;
    *far = -INFINITY;
    for (PwSlot slot = pw_scene_next(scene, 0, 0); slot;) {
        const PwProps *props = &pw_scene_object(scene, slot)->props;
        const PwInherited *inherited = &pw_scene_placement(scene, slot)->inherited;
        bool counts = !inherited->screen && !inherited->hidden && !props->overlay;
        PwBox box = counts && (props->mesh || props->text) && pw_view_shows(scene, rules, slot)
                        ? pw_placement_box(scene, slot)
                        : pw_box_empty();
        if (!pw_box_is_empty(box)) {
            double middle = pw_dot(back, pw_sub(camera->position, pw_box_centre(box)));
            double half = pw_dot(pw_abs(back), pw_box_half(box));
            *near = PW_MIN(*near, middle - half);
            *far = PW_MAX(*far, middle + half);
        }
        slot = counts ? pw_scene_next(scene, 0, slot) : pw_scene_skip(scene, 0, slot);
    }
    return *near <= *far;
}

bool pw_camera_back_off(PwCamera *camera, PwScene *scene, const PwViewRules *rules) {
    if (camera->projection != PW_ORTHOGRAPHIC || camera->near < 0) return false;
    double near, far;
    if (!pw_scene_depth_range(scene, rules, camera, &near, &far) || near > 0) return false;
    // A flat scene, or one that is a speck in the view, still needs room that rounding cannot use up.
    double step = camera->near + ROOM * PW_MAX(far - near, camera->height / 100) - near;
    if (camera->far > 0 && far + step > camera->far) return false;
    camera->position = pw_add(camera->position, pw_scale(pw_camera_rotation(camera).rows[2], step));
    return true;
}
