// A camera, and the canvas that it draws on.
#pragma once
#include "base/color.h"
#include "scene/lens.h"

#define PW_MAX_CANVAS_SIDE 16384 // Pixels.
#define PW_LEAST_NEAR 1e-15      // A perspective camera ignores a near below this.

// The split display has the picture's left half, and that half's IDs beside it.
typedef enum PwDisplay { PW_DISPLAY_COLOR, PW_DISPLAY_IDS, PW_DISPLAY_DEPTH, PW_DISPLAY_SPLIT } PwDisplay;
enum { PW_PERSPECTIVE, PW_ORTHOGRAPHIC };

typedef struct PwCanvas {
    double left, top;     // Where it lies in the window, in points that come to whole pixels.
    double width, height; // Points; either may be 0.
    double scale;         // Pixels a point.
    PwColor background;
    bool antialias, simplify, depth_shading;
} PwCanvas;

// The points along each edge of the canvas that something covers.
typedef struct PwMargins {
    double left, top, right, bottom;
} PwMargins;

typedef struct PwCamera {
    PwVec3 position, target, up;
    double fov;       // Vertical, in degrees, between 0 and 180.
    double height;    // World units seen from bottom to top when orthographic.
    double near, far; // 0: fitted to what is in view.
    uint8_t projection;
} PwCamera;

static inline int pw_canvas_pixels(const PwCanvas *canvas, double points) {
    return (int)lround(points * canvas->scale);
}

// Turns world directions to the camera's: X right, Y up, looking down -Z. It has no shift: subtract the position
// first. Defined for every camera, one that looks along `up` or at its own position too.
PwTransform pw_camera_rotation(const PwCamera *camera);
// Its picture is in window points with y negated, and it has no depth range yet.
PwLens pw_camera_lens(const PwCamera *camera, const PwCanvas *canvas);
// The window point of a world point in x and y; z is its distance in front of the camera.
PwVec3 pw_camera_project(const PwCamera *camera, const PwCanvas *canvas, PwVec3 point);
// The direction has unit length.
PwRay pw_camera_ray(const PwCamera *camera, const PwCanvas *canvas, double x, double y);
// Moves the camera, without turning it, so that `box` fills the canvas with a margin. Does nothing for an empty box.
void pw_camera_fit(PwCamera *camera, const PwCanvas *canvas, PwMargins margins, PwBox box);
