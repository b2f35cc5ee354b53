// The cells of an unstructured grid one at a time, and the faces of those that have volume.
#pragma once
#include "formats/vtk/piece.h"
#include "formats/vtk/shapes.h"

typedef struct PwVtkCell {
    uint32_t number;
    PwVtkShape shape;
    const uint32_t *points; // Of a polyhedron, its face stream.
    uint32_t size;
} PwVtkCell;

PwVtkCell pw_vtk_cell(const PwVtkPiece *piece, uint32_t number);
// Fails unless it has the points that its type calls for, and the piece has them all. The rest relies on that.
bool pw_vtk_check_cell(const PwVtkPiece *piece, const PwVtkCell *cell);

static inline bool pw_vtk_has_volume(const PwVtkCell *cell) {
    return cell->shape.form == PW_VTK_AS_VOLUME || cell->shape.form == PW_VTK_AS_POLYHEDRON;
}

// A face goes by its place in the outline, or in the face stream. These step through a cell's:
//     for (uint32_t face = pw_vtk_first_face(cell); face != PW_NONE; face = pw_vtk_next_face(cell, face))
uint32_t pw_vtk_first_face(const PwVtkCell *cell);
uint32_t pw_vtk_next_face(const PwVtkCell *cell, uint32_t face);

typedef struct PwVtkCorners {
    const uint32_t *points;
    uint32_t count;
} PwVtkCorners;

// The result may point into `room`.
PwVtkCorners pw_vtk_corners(const PwVtkCell *cell, uint32_t face, uint32_t room[PW_VTK_MOST_CORNERS]);

// Which way a volume cell's faces point. Meshers disagree on the order of a cell's points, and mirroring turns cells
// inside out, so it is found from where the points are.
typedef struct PwVtkWinding {
    bool consistent, inside_out; // The faces are all wound one way, and that way is inward.
    PwVec3 centre;
} PwVtkWinding;

PwVtkWinding pw_vtk_winding(const PwVtkPiece *piece, const PwVtkCell *cell);
bool pw_vtk_points_inward(const PwVtkPiece *piece, const PwVtkWinding *winding, PwVtkCorners corners);
