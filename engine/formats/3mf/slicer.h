// What slicers keep beside the model: the names of objects and of their volumes, which filament prints each, and which
// volumes only change how others are printed. Bambu Studio and OrcaSlicer make a component of each volume; PrusaSlicer
// joins them into one mesh.
#pragma once
#include "formats/3mf/document.h"

// The settings of an object of the root part, or of one of its volumes.
typedef struct PwSlicerItem {
    char *name;            // May be NULL.
    uint32_t filament;     // From 1, or 0 for that of the object.
    const char *left_out;  // What it is, if it is not printed.
    uint32_t id;           // Of a volume that is a component: the object that it places. Else PW_NONE.
    uint32_t first, last;  // Of a volume that is a range of triangles. Else PW_NONE.
    uint32_t volume_count; // Of an object. Its volumes are the items after it.
} PwSlicerItem;

typedef struct PwSlicerProject {
    PW_ARRAY(PwSlicerItem) items;
    PwInterner keys;  // An object's id with a component's id, or with PW_NONE for the object itself;
    PwIndices places; // and where each is in `items`.
    PW_ARRAY(PwRgba) filaments;
} PwSlicerProject;

// Settings that cannot be understood leave a warning. Free the project whatever happens.
bool pw_slicer_read(PwSlicerProject *project, Pw3mfDocument *document);
void pw_slicer_free(PwSlicerProject *project);

// Both may give NULL. `position` is the component's among those of `object`.
const PwSlicerItem *pw_slicer_object(const PwSlicerProject *project, uint32_t id);
const PwSlicerItem *pw_slicer_component(const PwSlicerProject *project, const Pw3mfObject *object, size_t position);
