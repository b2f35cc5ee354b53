// A VTK dataset, or one piece of it, as the legacy and the XML readers both find it.
#pragma once
#include "formats/read/reader.h"

// Points or cells in all pieces together. Only those on the surface count toward a mesh's own limits.
#define PW_VTK_MAX_ELEMENTS (1U << 31)

typedef enum PwVtkKind { PW_VTK_POLYDATA, PW_VTK_UNSTRUCTURED, PW_VTK_STRUCTURED } PwVtkKind;
// Polydata numbers its cells in this order.
typedef enum PwVtkSection { PW_VTK_VERTS, PW_VTK_LINES, PW_VTK_POLYS, PW_VTK_STRIPS, PW_VTK_SECTIONS } PwVtkSection;
// What an array can be to a mesh, besides data.
typedef enum PwVtkRole { PW_VTK_POINT_COLORS, PW_VTK_CELL_COLORS, PW_VTK_NORMALS, PW_VTK_UVS, PW_VTK_ROLES } PwVtkRole;

// The points of a structured dataset, numbered along X first.
typedef struct PwVtkGrid {
    uint32_t size[3];
    PwNumbers *axes[3]; // A rectilinear grid's coordinates. Without them or a list of points, the rest places an image.
    PwVec3 origin, spacing, first;
    PwVec3 direction[3]; // The rows of the matrix that turns it.
} PwVtkGrid;

// Starts as pw_vtk_piece gives it, and owns all that it points to but the source.
typedef struct PwVtkPiece {
    const PwSource *source;
    PwVtkKind kind;
    uint32_t counts[PW_DOMAINS]; // Points and cells.
    PwNumbers *points;           // Three floats or doubles each; NULL if the grid places them.
    PwVtkGrid grid;
    PwIndexLists sections[PW_VTK_SECTIONS]; // Polydata's cells.
    PwIndexLists cells;                     // An unstructured grid's,
    uint32_t *types;                        // and the type of each.
    // For each cell that is a polyhedron: the number of its faces, and then for each the number of its points and the
    // points. A legacy file has these lists in `cells`, and leaves this empty.
    PwIndexLists face_streams;
    PwFields *fields; // Point data and cell data.
    char *roles[PW_VTK_ROLES];
} PwVtkPiece;

PwVtkPiece pw_vtk_piece(const PwSource *source);
void pw_vtk_piece_free(PwVtkPiece *piece);

// Gives a structured piece its size in points along each axis, from which its counts follow.
bool pw_vtk_set_grid_size(PwVtkPiece *piece, const double size[3]);
// Both take `numbers` over, whatever happens.
bool pw_vtk_set_points(PwVtkPiece *piece, PwNumbers *numbers);
// `role` is PW_VTK_ROLES for none. It is heeded only if the array has the shape for it.
bool pw_vtk_add_array(PwVtkPiece *piece, PwDomain domain, const char *name, PwNumbers *numbers, PwVtkRole role);
bool pw_vtk_suits(const PwNumbers *numbers, PwVtkRole role);

PwVec3 pw_vtk_point(const PwVtkPiece *piece, uint32_t point);

// Turns whole numbers of any type into indices to free(), and uses them up. What no index can be, such as -1, becomes
// PW_NONE or a number beyond all points. NULL with a failure recorded, as for `numbers` that are NULL.
uint32_t *pw_vtk_take_indices(const PwSource *source, PwNumbers *numbers);
// Makes lists of the offset at which each ends, and uses both arrays up. With `leading_zero` the offsets begin with the
// start of the first list. `what` names the lists in a failure.
bool pw_vtk_take_lists(const PwSource *source, PwIndexLists *out, PwNumbers *offsets, bool leading_zero,
                       PwNumbers *connectivity, const char *what);
void pw_vtk_free_lists(PwIndexLists *lists);
