// The table of the camera's and the window's properties.
#include "scene/document/viewport.h"

#include <stddef.h>

#define FIELD(label, field, kind) .name = #label, .type = PW_TYPE_##kind, .offset = offsetof(PwViewportValues, field)
#define CAMERA(field, kind) FIELD(field, camera.field, kind)
#define CANVAS(field, kind) FIELD(field, canvas.field, kind)
#define MARGIN(side) FIELD(margin_##side, margins.side, DOUBLE), .high = PW_MAX_CANVAS_SIDE, .affects_bounds = true
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define LENGTH .low = 1e-15, .high = 1e15

const PwProperty pw_viewport_properties[] = {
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
    {FIELD(controls, controls, CHOICE), CHOICES("orbit", "pan", "fly", "false"), .affects_bounds = true,
     .doc = "How the pointer and the keys move the camera."},
    {0},
    {FIELD(title, title, STRING), .doc = "What the title bar says. Unless set, the script's name."},
    {CANVAS(width, DOUBLE), .low = 1, .high = PW_MAX_CANVAS_SIDE, .doc = "In points."},
    {CANVAS(height, DOUBLE), .low = 1, .high = PW_MAX_CANVAS_SIDE, .doc = "In points."},
    {CANVAS(scale, DOUBLE), .read_only = true, .doc = "Pixels for each point, as the display has it."},
    {MARGIN(left), .doc = "Points at the left that panels cover, and that framing keeps clear."},
    {MARGIN(top), .doc = "Points at the top that panels cover, and that framing keeps clear."},
    {MARGIN(right), .doc = "Points at the right that panels cover, and that framing keeps clear."},
    {MARGIN(bottom), .doc = "Points at the bottom that panels cover, and that framing keeps clear."},
    {CANVAS(background, COLOR), .doc = "What shows where there is no object."},
    {FIELD(cursor, cursor, CHOICE),
     CHOICES("arrow", "hand", "crosshair", "text", "move", "resize_x", "resize_y", "none"),
     .doc = "The pointer's shape."},
    {FIELD(view, canvas.display, CHOICE), CHOICES("color", "ids", "depth", "split"),
     .doc = "The picture, the pick buffer's IDs or depths, or picture and IDs side by side."},
    {CANVAS(antialias, BOOLEAN), .doc = "Smooths edges while the scene is still. It never affects picks."},
    {CANVAS(simplify, BOOLEAN), .doc = "Lets meshes be off by less than a pixel while the camera moves."},
    {0},
};

const PwProperty *pw_window_properties(void) {
    const PwProperty *property = pw_viewport_properties;
    while (property->name) property++;
    return property + 1;
}

PwViewportValues pw_viewport_defaults(void) {
    return (PwViewportValues){.camera = pw_camera_default(), .canvas = pw_canvas_default(), .framing_due = true};
}
