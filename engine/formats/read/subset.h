// Copies some elements of a mesh, with the vertices they use, into a mesh that remembers their numbers.
#pragma once
#include "formats/read/parts.h"

// The ranges of each kind are in the file's order. `scratch` has a zero for each vertex of the whole, and is left so.
// The caller frees *out whatever happens.
bool pw_whole_subset(const PwReader *reader, const PwWhole *whole, const PwElementRange *ranges, size_t count,
                     uint32_t *scratch, PwMeshData *out);
