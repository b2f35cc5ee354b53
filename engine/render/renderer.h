// Keeps a picture of a scene up to date, in an offscreen target the size of its canvas.
#pragma once
#include "scene/scene.h"

typedef struct PwRenderer PwRenderer;

typedef void (*PwGlFunction)(void);
typedef PwGlFunction (*PwGlLoader)(const char *name);

// An OpenGL 3.3 core context must be current from now until the renderer is freed. Free the scene after the
// renderer, and with that context still current. NULL on failure.
PwRenderer *pw_renderer_new(PwScene *scene, PwGlLoader loader, PwError *err);
void pw_renderer_free(PwRenderer *renderer);

// Copies the picture to the window's own framebuffer; the caller swaps it.
void pw_renderer_present(PwRenderer *renderer);

// Compiles a script's shader now, so that its error can name the script's line as well as the shader's.
bool pw_renderer_check_shader(PwRenderer *renderer, PwShader *shader, PwError *err);
