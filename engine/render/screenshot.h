// Pictures as files.
#pragma once
#include "render/compositor.h"

// Writes the window's picture at its best, or that of `view` unless it is NULL. With `ids` it has one colour for each
// object instead. The path's ending gives the format.
bool pw_save_screenshot(PwCompositor *compositor, PwView *view, const char *path, bool ids, PwError *err);
