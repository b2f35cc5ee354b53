// What shows of a piece's cells: its faces, lines and points, and of its volume cells the faces that no other cell has.
#pragma once
#include "formats/vtk/piece.h"

// What could not be shown as the file has it, counted in cells. They add up over the pieces of a file.
typedef struct PwVtkOmissions {
    PwNameList unknown_types;
    uint32_t too_short, by_corners;
    bool has_inside; // Some cells or points lie inside a volume, or are hidden or unused.
} PwVtkOmissions;

// All vertex indices are the piece's own point numbers.
typedef struct PwVtkSurface {
    PwIndexLists faces, lines;
    PwIndices points;
    PwIndices face_cells, point_cells; // The cell that each comes from. The first is empty if face i is cell i.
} PwVtkSurface;

// Checks the cells. It may move lists out of the piece. Free *out whatever happens.
bool pw_vtk_find_surface(PwVtkPiece *piece, PwVtkSurface *out, PwVtkOmissions *omissions);
void pw_vtk_surface_free(PwVtkSurface *surface);
