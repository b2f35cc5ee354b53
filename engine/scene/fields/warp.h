// The `warp` property, and the moved copy of a mesh that shows it.
#pragma once
#include "scene/props.h"

typedef struct PwWarp {
    PwSpec spec;
    PwString *data;
    double scale;
} PwWarp;

// A new reference.
PwWarp *pw_warp_new(const char *data, double scale);
// The vectors that it moves this mesh by, or NULL if the mesh lacks them. Either argument may be NULL.
PwField *pw_warp_field(const PwWarp *warp, const PwMesh *mesh);

// Zeroed, it has no mesh yet.
typedef struct PwWarped {
    PwMesh *mesh; // It has the indices of its source, and no named data.
    // What it was made from.
    uint64_t field_version;
    double scale;
    uint32_t serial, version; // The source geometry's.
} PwWarped;

// Brings the copy up to date with `source`, which must have the warp's vectors. Returns whether it has edited the copy,
// which the scene must then be told. While only the vectors or the scale change, the copy is only refitted.
bool pw_warped_update(PwWarped *warped, const PwWarp *warp, const PwMesh *source);
void pw_warped_free(PwWarped *warped);
