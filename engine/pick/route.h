// Which view a place in the window belongs to.
#pragma once
#include "pick/select.h"
#include "render/compositor.h"

// Gets the views ready for a pick. Unless the caller has chosen *view, it becomes the one that the pick goes to.
// Outside all views that is the window's own, which has just the screen objects.
bool pw_route_point(PwCompositor *compositor, const PwPointQuery *query, PwView **view, PwError *err);
// Picks in the part of an area that later views do not hide. If `view` is NULL, it is the one in the area's middle.
bool pw_pick_area_in_window(PwCompositor *compositor, PwView *view, PwAreaQuery query, PwFinds *finds, PwError *err);
