// The materials of an OBJ file, from its MTL files. Whatever is wrong with those leaves a warning, not a failure.
#pragma once
#include "formats/read/parts.h"

#define PW_OBJ_SIGNATURE "Written by Pickwire"

// A material whose name starts so is a face colour. It covers the material before it, which its faces keep.
#define PW_OBJ_PAINT "pickwire_face"

// How a material moves texture coordinates: they are multiplied, and then shifted.
typedef struct PwObjMapping {
    double scale[2], offset[2];
} PwObjMapping;

// Fills in the materials in `used` and their mappings, by their numbers there. `libraries` holds the mtllib
// lines' texts.
void pw_obj_read_materials(PwReader *reader, const PwInterner *libraries, const PwInterner *used,
                           PwFileMaterial *materials, PwObjMapping *mappings);
