// The materials of an OBJ file that is being written, and the MTL file and the images that hold them.
#pragma once
#include "formats/interner.h"
#include "formats/model_file.h"
#include "formats/write/bytes.h"
#include "formats/write/flat.h"

// Start it zeroed.
typedef struct PwObjLibrary {
    const PwModel *model;
    const char *path;             // Of the OBJ file.
    char name[PW_SIDE_NAME_SIZE]; // Of the MTL file; empty if the model needs none.
    PwInterner materials;
} PwObjLibrary;

// Chooses the materials and the MTL file's name, and writes nothing. Free it whatever happens.
bool pw_obj_library_plan(PwObjLibrary *library, const PwModel *model, const PwFlat *flat, const char *path,
                         PwError *err);
// Writes the images and then the MTL file, each in one step.
bool pw_obj_library_write(const PwObjLibrary *library, PwError *err);
void pw_obj_library_free(PwObjLibrary *library);

// The usemtl statements that lead to `face` from the one `before` it in its part, which may be NULL. With PW_NONE for
// the face's index, those for the part's lines and points.
void pw_obj_put_materials(PwBytes *out, const PwObjLibrary *library, PwFlatElement face, const PwFlatElement *before);
