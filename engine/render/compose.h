// Lays the views' finished pictures, or their IDs or depths, over each other.
#pragma once
#include "render/compositor.h"

// Whether the view's picture is part of the window's. The view of screen objects counts only while there are some.
static inline bool pw_view_is_composed(const PwView *view) {
    return view->desc.place == PW_VIEW_IN_WINDOW &&
           (view->desc.rules.world || view->scene->placements.indexes[PW_PARTITION_SCREEN].count);
}

// Whether what is shown is out of date, though no view has been repainted.
bool pw_compose_is_due(const PwCompositor *compositor);
// Brings compositor->shown up to date with the views' pictures.
bool pw_compose(PwCompositor *compositor, PwError *err);
// Fills compositor->diagram with what picks see, in the window or, unless it is NULL, in `only`.
bool pw_compose_diagram(PwCompositor *compositor, PwView *only, bool depth, PwError *err);
