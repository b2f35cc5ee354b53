// Keeps a picture of a scene up to date, in an offscreen target the size of its canvas.
#pragma once
#include "gpu/device.h"
#include "scene/scene.h"

typedef struct PwRenderer PwRenderer;

// An OpenGL 3.3 core context must be current from now until the renderer is freed. Free the scene after the
// renderer, and with that context still current. NULL on failure.
PwRenderer *pw_renderer_new(PwScene *scene, PwGlLoader loader, PwError *err);
void pw_renderer_free(PwRenderer *renderer);

// Draws what has changed, if anything, and returns when its pixels are finished. The picture is smooth if that took no
// time to speak of. It is at full detail unless the camera has just moved, or has moved and the caller `will_refine`.
bool pw_renderer_draw(PwRenderer *renderer, bool will_refine, bool *changed, PwError *err);
// Whether there is detail or smoothness left to add; and one short step of that.
bool pw_renderer_is_refining(const PwRenderer *renderer);
bool pw_renderer_refine(PwRenderer *renderer, bool *changed, PwError *err);

// The last picture's pixel that holds a window point. False if there is none.
bool pw_renderer_pixel(PwRenderer *renderer, double x, double y, uint8_t rgba[4]);
// Writes the scene as it is now, at its best, as a PNG; or its IDs, one colour for each object.
bool pw_renderer_save(PwRenderer *renderer, const char *path, bool ids, PwError *err);

// Copies the picture to the window's own framebuffer; the caller swaps it.
void pw_renderer_present(PwRenderer *renderer);

// Compiles a script's shader now, so that its error can name the script's line as well as the shader's.
bool pw_renderer_check_shader(PwRenderer *renderer, PwShader *shader, PwError *err);
