#include "scene/document/views/view_properties.h"

#include <stddef.h>

#define FIELD(owner, label, field, kind) .name = #label, .type = PW_TYPE_##kind, .offset = offsetof(owner, field)
#define CAMERA(field, kind) FIELD(PwCameraValues, field, camera.field, kind)
#define VIEW(field, kind) FIELD(PwViewValues, field, field, kind)
#define WINDOW(field, kind) FIELD(PwWindowValues, field, field, kind)
#define CANVAS(field, kind) FIELD(PwWindowValues, field, canvas.field, kind)
#define MARGIN(side)                                                                                                   \
    FIELD(PwWindowValues, margin_##side, margins.side, DOUBLE), .high = PW_MAX_CANVAS_SIDE, .affects_bounds = true
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define LENGTH .low = 1e-15, .high = 1e15

static const PwProperty camera_properties[] = {
    {CAMERA(position, VECTOR), .doc = "Where the camera stands."},
    {CAMERA(target, VECTOR), .doc = "The point that it looks at."},
    {CAMERA(height, DOUBLE), LENGTH, .doc = "How many world units an orthographic camera sees from bottom to top."},
    {CAMERA(projection, CHOICE), CHOICES("perspective", "orthographic"), .affects_bounds = true,
     .doc = "Changing it keeps things at the target about the same size."},
    {CAMERA(up, VECTOR), .affects_bounds = true, .doc = "The world direction that points up in the window."},
    {CAMERA(fov, DOUBLE), .low = 0.001, .high = 179, .affects_bounds = true,
     .doc = "How many degrees a perspective camera sees from bottom to top."},
    {CAMERA(near, DOUBLE), .low = -1e15, .high = 1e15, .optional = true,
     .doc = "Nothing closer is drawn. Less than far, and negative only when orthographic. Unless set, it fits what is "
            "in view."},
    {CAMERA(far, DOUBLE), LENGTH, .optional = true,
     .doc = "Nothing farther is drawn. Unless set, it fits what is in view."},
    {FIELD(PwCameraValues, controls, controls, CHOICE), CHOICES("orbit", "pan", "fly", "false"), .affects_bounds = true,
     .doc = "How the pointer and the keys move the camera."},
    {0},
};

static bool check_camera(const void *owner, const PwProperty *property, PwError *err) {
    const PwCamera *camera = &((const PwCameraValues *)owner)->camera;
    if (property->offset == offsetof(PwCameraValues, camera.up) && pw_length(camera->up) == 0)
        return pw_fail(err, "up must not be zero");
    if (property->offset == offsetof(PwCameraValues, camera.near) && camera->projection == PW_PERSPECTIVE &&
        camera->near < PW_LEAST_NEAR)
        return pw_fail(err, "near must be positive in perspective (%g or more); make the projection orthographic first",
                       PW_LEAST_NEAR);
    return true;
}

static const PwCameraValues camera_defaults = {
    .camera = {.position = {{3, 3.5, 7}}, .up = {{0, 1, 0}}, .fov = 45, .height = 10}};
const PwSettingsType pw_camera_settings = {camera_properties, sizeof camera_defaults, &camera_defaults, check_camera};

static const PwProperty view_properties[] = {
    [PW_VIEW_NAME] = {VIEW(name, STRING), .doc = "What a reload knows the view by."},
    [PW_VIEW_REMOVED] = {VIEW(removed, BOOLEAN), .read_only = true, .doc = "Whether the view has been removed."},
    {VIEW(area, AREA),
     .doc = "Left, top, width and height, as shares of the window. With no size either, it is all of it."},
    {VIEW(size, SIZE), .doc = "Width and height in points. With that and no area, the view is off screen."},
    {VIEW(background, OPTIONAL_COLOR),
     .doc = "In place of the window's. The views below show through a translucent one."},
    {VIEW(style, CHOICE), CHOICES(PW_STYLE_NAMES),
     .doc = "A style for every object but overlays, in place of its own."},
    {VIEW(tag, STRING), .affects_bounds = true, .doc = "Only the objects with this tag show, with their children."},
    {VIEW(visible, BOOLEAN), .doc = "A hidden view is not in the window. It still serves as a texture."},
    {0},
};

static const PwViewValues view_defaults = {.style = PW_STYLE_UNSET, .visible = true};
const PwSettingsType pw_view_settings = {view_properties, sizeof view_defaults, &view_defaults, NULL};

static const PwProperty window_properties[] = {
    {WINDOW(title, STRING), .doc = "What the title bar says. Unless set, the script's name."},
    {CANVAS(width, DOUBLE), .low = 1, .high = PW_MAX_CANVAS_SIDE, .doc = "In points."},
    {CANVAS(height, DOUBLE), .low = 1, .high = PW_MAX_CANVAS_SIDE, .doc = "In points."},
    {CANVAS(scale, DOUBLE), .read_only = true, .doc = "Pixels for each point, as the display has it."},
    {MARGIN(left), .doc = "Points at the left that panels cover, and that framing keeps clear."},
    {MARGIN(top), .doc = "Points at the top that panels cover, and that framing keeps clear."},
    {MARGIN(right), .doc = "Points at the right that panels cover, and that framing keeps clear."},
    {MARGIN(bottom), .doc = "Points at the bottom that panels cover, and that framing keeps clear."},
    {CANVAS(background, COLOR), .doc = "What shows where there is no object."},
    {WINDOW(cursor, CHOICE), CHOICES("arrow", "hand", "crosshair", "text", "move", "resize_x", "resize_y", "none"),
     .doc = "The pointer's shape."},
    {FIELD(PwWindowValues, view, display, CHOICE), CHOICES("color", "ids", "depth", "split"),
     .doc = "The picture, the pick buffer's IDs or depths, or picture and IDs side by side."},
    {CANVAS(antialias, BOOLEAN),
     .doc = "Smooths edges: at rest, and on a graphics card in motion too. It never affects picks."},
    {CANVAS(simplify, BOOLEAN), .doc = "Lets large meshes be off by about a pixel while the camera moves."},
    {CANVAS(depth_shading, BOOLEAN),
     .doc = "Gives relief to point clouds, by darkening points that lie behind their neighbours."},
    {0},
};

static bool check_window(const void *owner, const PwProperty *property, PwError *err) {
    double scale = ((const PwWindowValues *)owner)->canvas.scale;
    if (property->type != PW_TYPE_DOUBLE || pw_property_get(property, owner).number * scale <= PW_MAX_CANVAS_SIDE)
        return true;
    return pw_fail(err, "a window's %s is at most %d pixels", property->name, PW_MAX_CANVAS_SIDE);
}

static const PwWindowValues window_defaults = {.canvas = {.width = 1280,
                                                          .height = 720,
                                                          .scale = 1,
                                                          .background = {32.0F / 255, 36.0F / 255, 44.0F / 255, 1},
                                                          .antialias = true,
                                                          .simplify = true}};
const PwSettingsType pw_window_settings = {window_properties, sizeof window_defaults, &window_defaults, check_window};
