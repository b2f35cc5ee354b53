// Keeps the window's picture up to date: draws each view that shows, and lays them over each other, with the screen
// objects last. A change repaints only the views that it shows in, so a panel costs nothing while the camera moves.
#pragma once
#include "gpu/counts.h"
#include "render/pacer.h"
#include "render/view.h"

#include <assert.h>

typedef struct PwCompositor {
    PwScene *scene;
    PwGpu gpu;
    PW_ARRAY(PwView *) views;      // As in PwViewDescs: the first has the screen objects.
    PW_ARRAY(PwView *) draw_order; // The same views: those that are textures first, and each kind oldest first.
    PwColor background;
    PwDisplay display;

    PwTarget composite, diagram; // The views' pictures laid together; their IDs or depths as colours.
    const PwTarget *shown;       // One of those, or the picture of the only view in sight. NULL until a frame.
    bool had_screen;             // What is shown has screen objects.

    // A copy of some rows of `shown` for pw_compositor_pixel, since each read waits for the driver.
    PW_ARRAY(PwRgba) pixels;
    PwRect pixels_known;

    PwPacer pacer;
    uint64_t frames;
    size_t triangles;  // Handed to OpenGL for the last frame.
    PwGlCounts counts; // Likewise.
    bool unshown;      // The picture has changed in a way that no caller has heard of yet.
} PwCompositor;

// An OpenGL 3.3 core context must be current in this and every later call. NULL on failure.
PwCompositor *pw_compositor_new(PwScene *scene, PwGlLoader loader, PwError *err);
void pw_compositor_free(PwCompositor *compositor);

// Brings the scene up to date and says which views there are. Call it before each of the functions below, or a pick.
void pw_compositor_describe(PwCompositor *compositor, const PwViewDescs *views, PwColor background, PwDisplay display);
// NULL if there is none with that id.
PwView *pw_compositor_view(const PwCompositor *compositor, PwViewId id);

// Draws what has changed, if anything. A `live` frame is a window's: it never waits for a graphics card, and leaves
// what it can to refinement. Any other returns when its pixels are finished, and is simplified only if a camera has
// moved.
bool pw_compositor_draw(PwCompositor *compositor, bool live, bool *changed, PwError *err);
// Refining adds the detail, the order of translucent layers and the antialiasing that a frame has left out, one short
// step in each call. A live call does nothing while the card is at the last step, and then leaves the pacer busy.
bool pw_compositor_is_refining(const PwCompositor *compositor);
bool pw_compositor_refine(PwCompositor *compositor, bool live, bool *changed, PwError *err);
// Does all that is left to do for the window's picture, and for that of `view` unless it is NULL.
bool pw_compositor_finish(PwCompositor *compositor, PwView *view, PwError *err);
// Picks pass through the clear parts of a view that is a texture, so those have to be drawn before a pick.
bool pw_compositor_prepare_picks(PwCompositor *compositor, PwError *err);

// The last picture's pixel that holds a window point. False if there is none.
bool pw_compositor_pixel(PwCompositor *compositor, double x, double y, uint8_t rgba[4]);
// A card may lose what its framebuffers hold while the machine sleeps, so this has the next frame draw everything.
// False on a software driver, where it does nothing.
bool pw_compositor_distrust_pictures(PwCompositor *compositor);
// Copies the picture to the window's own framebuffer; the caller swaps it.
void pw_compositor_present(const PwCompositor *compositor);

static inline PwRect pw_compositor_rect(const PwCompositor *compositor) {
    assert(compositor->views.count);
    const PwCanvas *canvas = &compositor->views.items[0]->desc.canvas;
    return (PwRect){0, 0, pw_canvas_pixels(canvas, canvas->width), pw_canvas_pixels(canvas, canvas->height)};
}
