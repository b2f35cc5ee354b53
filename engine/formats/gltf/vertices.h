// The vertices of a glTF mesh, gathered from the accessors that its primitives name.
#pragma once
#include "formats/gltf/accessor.h"
#include "formats/gltf/materials.h"

// The vertices of one or more primitives that have the same attributes.
typedef struct PwVertexBlock {
    PwAccessor positions;
    PwItem attributes, normals, uvs, colors;
    const PwUvMapping *mapping; // NULL unless the uvs are transformed.
    uint32_t begin, end;        // The range that the primitives use.
    uint32_t base;              // Set by pw_gltf_read_vertices: the index in the mesh of vertex `begin`.
} PwVertexBlock;

// Reads each block whole, unless it is one small range of an accessor that many meshes share.
bool pw_gltf_read_vertices(PwItem mesh, PwVertexBlock *blocks, size_t count, PwMeshData *data);
