// VTK's cell types, and which of a cell's points make up its faces. The orders are those of VTK's file formats.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    PW_VTK_EMPTY_CELL = 0,
    PW_VTK_POLY_VERTEX = 2,
    PW_VTK_POLY_LINE = 4,
    PW_VTK_TRIANGLE_STRIP = 6,
    PW_VTK_POLYGON = 7,
    PW_VTK_QUAD = 9,
    PW_VTK_HEXAHEDRON = 12,
};

enum { PW_VTK_MOST_FACES = 8, PW_VTK_MOST_CORNERS = 6 };

typedef enum PwVtkForm {
    PW_VTK_UNKNOWN,
    PW_VTK_AS_NOTHING,
    PW_VTK_AS_POINTS,
    PW_VTK_AS_LINE,
    PW_VTK_AS_CURVE, // Its two ends come first, and then the points between them.
    PW_VTK_AS_STRIP,
    PW_VTK_AS_POLYGON,
    PW_VTK_AS_QUADRATIC_POLYGON, // Its corners, and then as many middles of its edges.
    PW_VTK_AS_SHELL,             // An outline of one face.
    PW_VTK_AS_VOLUME,            // An outline of several.
    PW_VTK_AS_POLYHEDRON,
} PwVtkForm;

// What the linear and the quadratic cells of one shape have in common.
typedef struct PwVtkOutline {
    uint8_t corners, face_count;
    struct PwVtkFace {
        uint8_t size, corners[PW_VTK_MOST_CORNERS];
        uint8_t middles[4]; // The point on the edge after each corner, in the cells that have one there.
        uint8_t centre;     // Likewise. A cell has those that are below its number of points.
    } faces[PW_VTK_MOST_FACES];
} PwVtkOutline;

typedef struct PwVtkShape {
    const PwVtkOutline *outline;
    PwVtkForm form;
    uint8_t points; // How many the outline uses, and a cell must have; 0 for any number.
    bool any_order; // It may have more points, which are not drawn.
} PwVtkShape;

PwVtkShape pw_vtk_shape(uint32_t type, uint32_t points);
