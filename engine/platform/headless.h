// An OpenGL 3.3 core context that needs no display, through EGL.
#pragma once
#include "base/error.h"
#include "platform/gl_loader.h"

typedef struct PwHeadless PwHeadless;

// The context is current on return. NULL on failure, with an error that says what to install.
PwHeadless *pw_headless_open(PwError *err);
void pw_headless_close(PwHeadless *headless);
// Makes the context current on this thread, or releases it.
void pw_headless_set_current(const PwHeadless *headless, bool current);
PwGlProc pw_headless_gl_function(const char *name);
