// The built-in shapes. Each has uvs, and fits the unit cube around the origin; but the arrow starts at the origin.
#pragma once
#include "geometry/mesh_data.h"

typedef enum PwPrimitive {
    PW_BOX,
    PW_SPHERE,
    PW_CYLINDER,
    PW_CONE,
    PW_TORUS,
    PW_PLANE,
    PW_RECT,
    PW_CIRCLE,
    PW_ARROW,
    PW_PRIMITIVE_COUNT
} PwPrimitive;

// By PwPrimitive, and NULL after the last.
extern const char *const pw_primitive_names[PW_PRIMITIVE_COUNT + 1];

// Zero means the shape's default.
typedef struct PwPrimitiveDesc {
    uint32_t segments; // Around a round shape; along X of a plane or rect; along each side of a box.
    uint32_t rings;    // Pole to pole, along the axis or around the tube; along the other side of a plane or rect.
    double thickness;  // The diameter of a torus's tube, up to 0.5.
} PwPrimitiveDesc;

// On failure *out is zeroed and err names the option that is out of range.
bool pw_primitive_build(PwMeshData *out, PwPrimitive shape, const PwPrimitiveDesc *desc, PwError *err);
