// The owner of everything that a scene needs: its objects, its document, an OpenGL context and what is drawn in it.
// Several engines can exist at once. They share no objects, meshes, images or shaders. Each stays on the thread that
// made it, and only one on the main thread can have a window.
#pragma once
#include "platform/os/jobs.h"
#include "render/compositor.h"
#include "scene/document/document.h"

typedef struct PwEngine {
    PwScene *scene;
    PwDocument *document;
    PwCompositor *compositor; // NULL until something is drawn. To draw with it, get it from a function below.
    PwViewDescs view_descs;   // What it was last told.
    struct PwWindow *window;  // At most one of these two holds the OpenGL context.
    struct PwHeadless *headless;
    PwJob opening; // It has `headless` to itself while it runs.
} PwEngine;

// It needs no OpenGL until it draws.
PwEngine *pw_engine_new(void);
// A Lua state that uses it must have been closed.
void pw_engine_free(PwEngine *engine);

// Gives the engine a hidden window to draw in, before it has drawn anything. Only one engine can have one.
bool pw_engine_open_window(PwEngine *engine, double width, double height, PwError *err);
// Starts opening a headless context on another thread. Loading a driver takes some 40 ms, in which a script can load
// its scene. If that fails, the first draw tries again and says why.
void pw_engine_open_headless_soon(PwEngine *engine);
// Makes the engine's context current, until another engine is used. With no window, the first call opens a headless
// one. NULL if there is no usable OpenGL.
PwCompositor *pw_engine_compositor(PwEngine *engine, PwError *err);
// The same, and tells the compositor of the views as they are now: call it before drawing or picking. A camera that
// nobody has positioned frames the scene first.
PwCompositor *pw_engine_prepare(PwEngine *engine, PwError *err);
