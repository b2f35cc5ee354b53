// Cuts a polygon into triangles.
#pragma once
#include <stdint.h>

// Writes count - 2 triangles, wound like the polygon, as positions 0 to count - 1 in `polygon`, which holds indices
// into `positions`. Any polygon gets that many: concave, bent, self-touching or degenerate. Safe on any thread.
void pw_triangulate(const float (*positions)[3], const uint32_t *polygon, uint32_t count, uint32_t (*triangles)[3]);
