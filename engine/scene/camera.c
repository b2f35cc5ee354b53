#include "scene/camera.h"

#define FIT_MARGIN 1.15

PwTransform pw_camera_rotation(const PwCamera *camera) {
    PwVec3 back = pw_normalize(pw_sub(camera->position, camera->target));
    if (pw_dot(back, back) == 0) back = pw_vec3(0, 0, 1);
    PwVec3 right = pw_cross(pw_normalize(camera->up), back);
    // Looking along `up`: keep X to the right, as in a plan view.
    if (pw_dot(right, right) < 1e-24)
        right = pw_cross(back, pw_cross(fabs(back.x) < 0.9 ? pw_vec3(1, 0, 0) : pw_vec3(0, 1, 0), back));
    right = pw_normalize(right);
    return (PwTransform){.rows = {right, pw_cross(back, right), back}};
}

PwLens pw_camera_lens(const PwCamera *camera, const PwCanvas *canvas) {
    bool perspective = camera->projection == PW_PERSPECTIVE;
    double seen = perspective ? 2 * tan(camera->fov * PW_PI / 360) : camera->height;
    return (PwLens){.zoom = PW_MAX(canvas->height, 1) / seen,
                    .centre = {canvas->left + canvas->width / 2, -(canvas->top + canvas->height / 2)},
                    .w = {perspective ? -1 : 0, perspective ? 0 : 1},
                    .far = INFINITY};
}

PwVec3 pw_camera_project(const PwCamera *camera, const PwCanvas *canvas, PwVec3 point) {
    PwTransform rotation = pw_camera_rotation(camera);
    PwVec3 seen = pw_transform_vector(&rotation, pw_sub(point, camera->position));
    PwLens lens = pw_camera_lens(camera, canvas);
    // A point beside or behind the camera gets a finite place too, on its own side.
    PwVec3 place = pw_lens_project(&lens, pw_vec3(seen.x, seen.y, -PW_MAX(fabs(seen.z), 1e-100)));
    return pw_vec3(place.x, -place.y, -seen.z);
}

PwRay pw_camera_ray(const PwCamera *camera, const PwCanvas *canvas, double x, double y) {
    PwTransform rotation = pw_camera_rotation(camera);
    PwLens lens = pw_camera_lens(camera, canvas);
    PwRay seen = pw_lens_ray(&lens, x, -y), ray = {camera->position, pw_vec3(0, 0, 0)};
    for (int i = 0; i < 3; i++) {
        ray.origin = pw_add(ray.origin, pw_scale(rotation.rows[i], seen.origin.v[i]));
        ray.direction = pw_add(ray.direction, pw_scale(rotation.rows[i], seen.direction.v[i]));
    }
    if (pw_lens_is_perspective(&lens)) ray.direction = pw_normalize(ray.direction);
    return ray;
}

// What two margins leave of a side that runs from -1 to 1.
typedef struct Opening {
    double centre, half;
} Opening;

// Margins that leave next to nothing are ignored.
static Opening opening_between(double low, double high, double side) {
    if (!(side - low - high > side / 10)) return (Opening){0, 1};
    return (Opening){(low - high) / side, (side - low - high) / side};
}

void pw_camera_fit(PwCamera *camera, const PwCanvas *canvas, PwMargins margins, PwBox box) {
    if (pw_box_is_empty(box)) return;
    PwTransform rotation = pw_camera_rotation(camera);
    PwVec3 half = pw_box_half(box);
    if (pw_length(half) == 0) half = pw_vec3(0.5, 0.5, 0.5);
    double aspect = canvas->width > 0 && canvas->height > 0 ? canvas->width / canvas->height : 1;
    double slope = tan(camera->fov * PW_PI / 360), distance = 1.5 * pw_length(half), tallest = 0;
    Opening across = opening_between(margins.left, margins.right, canvas->width);
    Opening up = opening_between(margins.bottom, margins.top, canvas->height);
    double lean = camera->projection == PW_PERSPECTIVE ? slope : 0; // Off the centre, depth moves things sideways.
    for (int i = 0; i < 8; i++) {
        PwVec3 corner = pw_vec3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
        PwVec3 seen = pw_transform_vector(&rotation, corner);
        double needed = FIT_MARGIN * PW_MAX(fabs(seen.y + up.centre * lean * seen.z) / up.half,
                                            fabs(seen.x / aspect + across.centre * lean * seen.z) / across.half);
        tallest = PW_MAX(tallest, needed);
        distance = PW_MAX(distance, seen.z + needed / slope);
    }
    camera->height = 2 * (tallest > 0 ? tallest : pw_length(half));
    double reach = camera->projection == PW_PERSPECTIVE ? distance * slope : camera->height / 2;
    PwVec3 aside = pw_add(pw_scale(rotation.rows[0], across.centre * aspect), pw_scale(rotation.rows[1], up.centre));
    camera->target = pw_sub(pw_box_centre(box), pw_scale(aside, reach));
    camera->position = pw_add(camera->target, pw_scale(rotation.rows[2], distance));
}
