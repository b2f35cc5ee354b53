// The reading of a VTK model, which may span several files. Each piece is cut down to what shows of it as soon as it is
// read, and at the end they are joined into one mesh. Points and cells are numbered through the pieces in turn.
#pragma once
#include "formats/vtk/surface.h"

// What shows of a piece, with its own vertices.
typedef struct PwVtkPatch {
    PwVtkSurface surface;
    PwNumbers *positions;
    PwIndices vertex_points; // The point that each vertex is. Empty if vertex i is point i.
    PwFields *fields;
    uint32_t first[PW_DOMAINS]; // How many points and cells the pieces before it have.
} PwVtkPatch;

// Starts zeroed but for the reader.
typedef struct PwVtk {
    PwReader *reader;
    PW_ARRAY(PwVtkPatch) patches;
    uint32_t counts[PW_DOMAINS];
    char *roles[PW_VTK_ROLES];
    PwInterner files;    // The side files that have been opened,
    uint64_t side_bytes; // and their size.
    uint64_t unpacked;   // Bytes so far.
    PwVtkOmissions omissions;
    PwNameList text_arrays, field_data, lookup_tables, component_names, line_data;
} PwVtk;

// Each adds the pieces of one file. The second takes any XML file: a dataset, a list of pieces or a series.
bool pw_vtk_read_legacy(PwVtk *vtk, const PwSource *source);
bool pw_vtk_read_xml(PwVtk *vtk, const PwSource *source, int depth);
// The same for a file that `owner` names. `depth` is the number of files that lead to it.
bool pw_vtk_read_side_file(PwVtk *vtk, const PwSource *owner, const char *name, int depth);

// Counts bytes that the files stand for without holding them, and fails once they are more than their size explains.
bool pw_vtk_spend(PwVtk *vtk, const PwSource *source, uint64_t bytes);

// Uses the piece's arrays up. The caller still frees it.
bool pw_vtk_add_piece(PwVtk *vtk, PwVtkPiece *piece);
void pw_vtk_patch_free(PwVtkPatch *patch);
// Leaves one patch, in which the numbers are those of the whole model.
bool pw_vtk_join(PwVtk *vtk);
