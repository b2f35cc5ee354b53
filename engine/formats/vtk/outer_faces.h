// Finds the faces of an unstructured grid's volume cells that only one cell has.
#pragma once
#include "formats/vtk/cells.h"

// As vtkGhostType marks a cell. A ghost is a copy of another piece's cell: it covers faces, but shows none.
typedef enum PwVtkVisibility { PW_VTK_SHOWN, PW_VTK_GHOST, PW_VTK_HIDDEN } PwVtkVisibility;

typedef struct PwVtkFaceId {
    uint32_t cell, face;
} PwVtkFaceId;

// The cells must have been checked. `visibility` has a byte for each, or is NULL if all are shown.
// Returns the faces in the order of their cells, to free(); or NULL with a failure recorded.
PwVtkFaceId *pw_vtk_outer_faces(const PwVtkPiece *piece, const uint8_t *visibility, size_t *count);
