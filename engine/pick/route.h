// Which view a place in the window belongs to.
#pragma once
#include "pick/select.h"
#include "render/compositor.h"

// Finds the view that shows at a window point. Outside them all, that is the window's own, with just the screen
// objects.
bool pw_view_at(PwCompositor *compositor, double x, double y, PwView **view, PwError *err);
// Gets the views ready for a pick. Unless the caller has chosen *view, it becomes the one at the point.
bool pw_route_point(PwCompositor *compositor, double x, double y, PwView **view, PwError *err);
// Picks in the part of an area that later views do not hide. If `view` is NULL, it is the one in the area's middle.
bool pw_pick_area_in_window(PwCompositor *compositor, PwView *view, PwAreaQuery query, PwFinds *finds, PwError *err);
