// An OpenGL 3.3 core context that needs no display, through EGL.
#pragma once
#include "base/error.h"
#include "platform/gl_loader.h"

typedef struct PwHeadless PwHeadless;

// The context is current on return. NULL on failure, with an error that says what to install.
PwHeadless *pw_headless_open(PwError *err);
// A context is current on one thread at a time: let go of it on one before taking it on another.
void pw_headless_set_current(PwHeadless *headless, bool current);
void pw_headless_close(PwHeadless *headless);
PwGlProc pw_headless_gl_function(const char *name);
