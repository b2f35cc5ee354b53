// What the tags of a VTK XML file say, without the values of its arrays.
#pragma once
#include "formats/vtk/xml_array.h"

// The elements that hold arrays. Polydata's four come first, so that a PwVtkSection is one of these too.
typedef enum PwVtkHolder {
    PW_VTK_IN_CELLS = PW_VTK_SECTIONS,
    PW_VTK_IN_POINTS,
    PW_VTK_IN_COORDINATES,
    PW_VTK_IN_POINT_DATA,
    PW_VTK_IN_CELL_DATA,
    PW_VTK_IN_FIELD_DATA,
    PW_VTK_HOLDERS
} PwVtkHolder;

extern const char *const pw_vtk_holder_names[PW_VTK_HOLDERS];

typedef struct PwVtkHeldArray {
    PwVtkArray array;
    PwVtkHolder holder;
    PwVtkRole role;
} PwVtkHeldArray;

typedef struct PwVtkPieceTags {
    uint64_t tag;                          // Where it is in the file.
    uint32_t counts[PW_VTK_IN_POINTS + 1]; // By holder: the cells of each kind, and the points.
    double extent[6];
    PW_ARRAY(PwVtkHeldArray) arrays;
} PwVtkPieceTags;

// A piece that is in another file, or a dataset of a series.
typedef struct PwVtkReference {
    char *name;
    double time;
} PwVtkReference;

typedef enum PwVtkFileType {
    PW_VTK_POLY_DATA,
    PW_VTK_UNSTRUCTURED_GRID,
    PW_VTK_STRUCTURED_GRID,
    PW_VTK_RECTILINEAR_GRID,
    PW_VTK_IMAGE_DATA,
    PW_VTK_COLLECTION,
} PwVtkFileType;

typedef struct PwVtkFileTags {
    PwVtkFileType type;
    PwVtkEncoding encoding;
    PwVtkGrid image; // Its origin, spacing and direction.
    PW_ARRAY(PwVtkPieceTags) pieces;
    PW_ARRAY(PwVtkReference) references;
} PwVtkFileTags;

// Free them whatever happens.
bool pw_vtk_read_tags(PwVtk *vtk, const PwSource *source, PwVtkFileTags *out);
void pw_vtk_free_tags(PwVtkFileTags *tags);
