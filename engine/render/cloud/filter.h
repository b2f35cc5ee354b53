// Finds the points of a cloud that can show, for a software driver. That spends about 100 ns on a point whether or not
// it shows, and in a dense cloud a hundred points may fall on each pixel. Like triangle_filter.h, this only ever drops
// what would leave no trace: coverage and depth are OpenGL's.
#pragma once
#include "base/sort.h"
#include "render/cloud/runs.h"

// Whether a point of it hides the points behind it in that pass, whatever else is drawn.
bool pw_points_hide_each_other(const PwDrawable *drawable, PwSubpass subpass, PwPass pass);

// Replaces `places` by those of the points that are left, ascending.
void pw_filter_cloud(const PwCloudView *view, PwIndices *places);
