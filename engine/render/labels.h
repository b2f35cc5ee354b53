// Where an object's text goes. A label keeps its size in points and lies on whole pixels, so it is always sharp.
#pragma once
#include "render/look.h"

// `pixels` is exactly its box, and `depth` its own. Safe on any thread.
PwFootprint pw_label_footprint(const PwSubject *subject);
// The object's position, in view space.
PwVec3 pw_label_anchor(const PwSubject *subject);
