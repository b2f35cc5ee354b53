// Copies some of a mesh's elements into a mesh of their own, as a highlight of them needs.
#pragma once
#include "geometry/mesh_data.h"

#include <stddef.h>

typedef enum PwExtract { PW_EXTRACT_FACES, PW_EXTRACT_EDGES, PW_EXTRACT_VERTICES } PwExtract;

// `indices` are valid face indices, pairs of vertex indices, or vertex indices; `count` is that of the elements.
// The copy has their data and any `colors`, which must be by vertex. It has the very same coordinates, so it is
// drawn at the same depth as the original.
// On failure *out is zeroed.
bool pw_mesh_data_extract(PwMeshData *out, const PwMeshData *data, PwExtract kind, const uint32_t *indices,
                          size_t count, PwError *err);
