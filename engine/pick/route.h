// Which view a place in the window belongs to.
#pragma once
#include "render/compositor.h"

typedef PW_ARRAY(PwRect) PwRects;

// Finds the view that shows at a window point. Outside them all, that is the window's own, with just the screen
// objects.
bool pw_view_at(PwCompositor *compositor, double x, double y, PwView **view, PwError *err);
// Appends the parts of a view, in its own pixels, that later views hide.
void pw_find_covers(const PwCompositor *compositor, const PwView *view, PwRects *covers);
