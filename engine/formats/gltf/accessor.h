// glTF accessors: typed arrays in buffers, which may be strided, quantised or sparse.
#pragma once
#include "base/scalar.h"
#include "formats/gltf/document.h"

typedef struct PwAccessor {
    PwItem item;
    PwScalar type;
    uint32_t count, components, stride;
    bool normalized;
    PwGltfBytes bytes; // With no source, the values are zero.
} PwAccessor;

// Checks that it has from `least` to `most` components, and lies within its buffer view.
bool pw_accessor_open(PwAccessor *accessor, PwItem item, uint32_t least, uint32_t most);
// Elements `first` to `first + count - 1`, with each component as `as`: PW_F32 or PW_U32. `out` is zeroed.
bool pw_accessor_read(const PwAccessor *accessor, uint32_t first, uint32_t count, PwScalar as, void *out);
