// glTF's application-specific attributes, whose names start with an underscore, as a mesh's vertex data.
#pragma once
#include "formats/gltf/vertices.h"

// The accessor of an attribute that is read as vertex data, or NULL. Any other is not checked, and is left out.
json_t *pw_gltf_data_accessor(const PwGltf *gltf, const json_t *attributes, const char *name);

// Tells primitives apart that differ only in such attributes.
uint32_t pw_gltf_data_key(PwItem attributes);

// Adds a field for each such attribute of the blocks, which have their places in the mesh. Other blocks get zeros.
void pw_gltf_read_data(const PwVertexBlock *blocks, size_t count, PwMeshData *data);
