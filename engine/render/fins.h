// The parts of wires that a triangle cannot draw on itself.
//
// Each triangle draws the inner half of its own edges from barycentric distances, and its neighbour draws the other.
// A fin adds what is then missing: the outer half at a border or a silhouette, and the bit that spills over a
// diagonal inside a polygon. Feature edges are few and cross many triangles, so they are all fins.
#pragma once
#include "render/cull.h"

#define PW_MAX_CLUSTER_FINS (3 * 64)

// Whether the triangles in `box` could be large enough on screen to have fins; and how much of its width a cluster's
// fins have, 0 or less for none. Safe on any thread.
bool pw_fins_possible(const PwDrawable *drawable, PwSubpass subpass, const PwBoxF *box);
double pw_fin_strength(const PwDrawable *drawable, PwSubpass subpass, uint32_t cluster);
// An object has no fins where a pixel spans more than this in view space.
double pw_fin_size(const PwDrawable *drawable, PwSubpass subpass);

// Whether side k of a triangle is one of the lines that `edges = "feature"` draws in this view.
bool pw_is_feature_edge(const PwDrawable *drawable, uint32_t triangle, int k);

// Writes a cluster's fins as packets with no address or constants, and returns how many. If `thorough`, it looks at
// every edge, to the same effect.
uint32_t pw_fins_of(const PwDrawable *drawable, PwSubpass subpass, uint32_t cluster, bool thorough, PwPacket *packets);
