// Where an object's text goes. A label keeps its size in points and lies on whole pixels, so it is always sharp.
#pragma once
#include "render/subpass.h"

// Whether the text lies on a plate of its `back_color`.
static inline bool pw_label_has_plate(const PwDrawable *drawable) {
    const PwProps *props = drawable->props;
    return !drawable->geometry && pw_rare(props)->back_color.mode == PW_COLOR_GIVEN &&
           pw_rare(props)->back_color.color.a > 0;
}
// The pixels between the text and its box's edge, along x or y: none without a plate.
int pw_label_padding(const PwDrawable *drawable, int axis);

// Whether it is seen along one of its own axes, as in a 2D drawing. It is then sorted with the flat things in its
// plane.
bool pw_label_is_square_on(const PwDrawable *drawable);

// `pixels` is exactly its box, and `depth` its own. Safe on any thread.
PwFootprint pw_label_footprint(const PwDrawable *drawable);
// The object's position, in view space.
PwVec3 pw_label_anchor(const PwDrawable *drawable);
