// The MTL file and the images that are written beside an OBJ file. They never take the place of another's file.
#pragma once
#include "formats/model_file.h"
#include "formats/write/flat.h"

#include <stdio.h>

// Start it zeroed.
typedef struct PwObjLibrary {
    const PwModel *model;
    const char *path;                  // Of the OBJ file.
    char name[PW_SIDE_NAME_SIZE];      // Of the MTL file; empty if the model needs none.
    PW_ARRAY(const PwLook *) looks;    // One for each material.
    uint32_t *materials;               // By part.
    char (*images)[PW_SIDE_NAME_SIZE]; // The files' names, by the model's images.
} PwObjLibrary;

// Chooses the materials and the MTL file's name, and writes nothing. Free it whatever happens.
bool pw_obj_library_plan(PwObjLibrary *library, const PwModel *model, const PwFlat *flat, const char *path,
                         PwError *err);
// Writes the images and then the MTL file, each in one step.
bool pw_obj_library_write(PwObjLibrary *library, PwError *err);
void pw_obj_library_free(PwObjLibrary *library);
