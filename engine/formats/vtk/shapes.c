#include "formats/vtk/shapes.h"

#include "base/memory.h"

enum { NONE = UINT8_MAX };

static const PwVtkOutline triangle = {3, 1, {{3, {0, 1, 2}, {3, 4, 5}, 6}}};
static const PwVtkOutline quad = {4, 1, {{4, {0, 1, 2, 3}, {4, 5, 6, 7}, 8}}};
static const PwVtkOutline quadratic_linear_quad = {4, 1, {{4, {0, 1, 2, 3}, {4, NONE, 5, NONE}, NONE}}};
static const PwVtkOutline pixel = {4, 1, {{4, {0, 1, 3, 2}, {NONE, NONE, NONE, NONE}, NONE}}};

static const PwVtkOutline tetrahedron = {4,
                                         4,
                                         {{3, {0, 1, 3}, {4, 8, 7}, NONE},
                                          {3, {1, 2, 3}, {5, 9, 8}, NONE},
                                          {3, {2, 0, 3}, {6, 7, 9}, NONE},
                                          {3, {0, 2, 1}, {6, 5, 4}, NONE}}};

// A structured grid relies on this order of faces: -X, +X, -Y, +Y, -Z, +Z.
static const PwVtkOutline hexahedron = {8,
                                        6,
                                        {{4, {0, 4, 7, 3}, {16, 15, 19, 11}, 20},
                                         {4, {1, 2, 6, 5}, {9, 18, 13, 17}, 21},
                                         {4, {0, 1, 5, 4}, {8, 17, 12, 16}, 22},
                                         {4, {3, 7, 6, 2}, {19, 14, 18, 10}, 23},
                                         {4, {0, 3, 2, 1}, {11, 10, 9, 8}, 24},
                                         {4, {4, 5, 6, 7}, {12, 13, 14, 15}, 25}}};

static const PwVtkOutline wedge = {6,
                                   5,
                                   {{3, {0, 1, 2}, {6, 7, 8}, NONE},
                                    {3, {3, 5, 4}, {11, 10, 9}, NONE},
                                    {4, {0, 3, 4, 1}, {12, 9, 13, 6}, 15},
                                    {4, {1, 4, 5, 2}, {13, 10, 14, 7}, 16},
                                    {4, {2, 5, 3, 0}, {14, 11, 12, 8}, 17}}};

static const PwVtkOutline pyramid = {5,
                                     5,
                                     {{4, {0, 3, 2, 1}, {8, 7, 6, 5}, 13},
                                      {3, {0, 1, 4}, {5, 10, 9}, 14},
                                      {3, {1, 2, 4}, {6, 11, 10}, 15},
                                      {3, {2, 3, 4}, {7, 12, 11}, 16},
                                      {3, {3, 0, 4}, {8, 9, 12}, 17}}};

// These three are only ever linear.
#define FACE(count, ...)                                                                                               \
    {                                                                                                                  \
        .size = (count), .corners = { __VA_ARGS__ }                                                                    \
    }
static const PwVtkOutline voxel = {8,
                                   6,
                                   {FACE(4, 0, 4, 6, 2), FACE(4, 1, 3, 7, 5), FACE(4, 0, 1, 5, 4), FACE(4, 2, 6, 7, 3),
                                    FACE(4, 0, 2, 3, 1), FACE(4, 4, 5, 7, 6)}};
static const PwVtkOutline pentagonal_prism = {10,
                                              7,
                                              {FACE(5, 0, 4, 3, 2, 1), FACE(5, 5, 6, 7, 8, 9), FACE(4, 0, 1, 6, 5),
                                               FACE(4, 1, 2, 7, 6), FACE(4, 2, 3, 8, 7), FACE(4, 3, 4, 9, 8),
                                               FACE(4, 4, 0, 5, 9)}};
static const PwVtkOutline hexagonal_prism = {12,
                                             8,
                                             {FACE(6, 0, 5, 4, 3, 2, 1), FACE(6, 6, 7, 8, 9, 10, 11),
                                              FACE(4, 0, 1, 7, 6), FACE(4, 1, 2, 8, 7), FACE(4, 2, 3, 9, 8),
                                              FACE(4, 3, 4, 10, 9), FACE(4, 4, 5, 11, 10), FACE(4, 5, 0, 6, 11)}};

#define FREE(shown_as)                                                                                                 \
    { .form = PW_VTK_AS_##shown_as }
#define SHELL(of, count)                                                                                               \
    { .form = PW_VTK_AS_SHELL, .outline = &(of), .points = (count) }
#define VOLUME(of, count)                                                                                              \
    { .form = PW_VTK_AS_VOLUME, .outline = &(of), .points = (count) }

static const PwVtkShape shapes[] = {
    [0] = FREE(NOTHING),
    [1] = FREE(POINTS),
    [2] = FREE(POINTS),
    [3] = FREE(LINE),
    [4] = FREE(LINE),
    [5] = SHELL(triangle, 3),
    [6] = FREE(STRIP),
    [7] = FREE(POLYGON),
    [8] = SHELL(pixel, 4),
    [9] = SHELL(quad, 4),
    [10] = VOLUME(tetrahedron, 4),
    [11] = VOLUME(voxel, 8),
    [12] = VOLUME(hexahedron, 8),
    [13] = VOLUME(wedge, 6),
    [14] = VOLUME(pyramid, 5),
    [15] = VOLUME(pentagonal_prism, 10),
    [16] = VOLUME(hexagonal_prism, 12),
    [21] = FREE(CURVE),
    [22] = SHELL(triangle, 6),
    [23] = SHELL(quad, 8),
    [24] = VOLUME(tetrahedron, 10),
    [25] = VOLUME(hexahedron, 20),
    [26] = VOLUME(wedge, 15),
    [27] = VOLUME(pyramid, 13),
    [28] = SHELL(quad, 9),
    [29] = VOLUME(hexahedron, 27),
    [30] = SHELL(quadratic_linear_quad, 6),
    [31] = VOLUME(wedge, 12),
    [32] = VOLUME(wedge, 18),
    [33] = VOLUME(hexahedron, 24),
    [34] = SHELL(triangle, 7),
    [35] = FREE(CURVE),
    [36] = FREE(QUADRATIC_POLYGON),
    [37] = VOLUME(pyramid, 19),
    [42] = FREE(POLYHEDRON),
};

// Lagrange cells, and then Bezier cells of the same seven shapes. They begin with their corners, whatever their order.
static PwVtkShape shape_of_any_order(uint32_t index, uint32_t points) {
    enum { SHAPES = 7 };
    // The types above that have the same points in the same order; 0 where there is none.
    static const uint8_t linear[SHAPES] = {3, 5, 9, 10, 12, 13, 14}, quadratic[SHAPES] = {21, 22, 28, 24};
    if (index >= 2 * SHAPES) return (PwVtkShape){0};
    if (index < SHAPES && quadratic[index] && (!index || shapes[quadratic[index]].points == points))
        return shapes[quadratic[index]];
    PwVtkShape shape = shapes[linear[index % SHAPES]];
    shape.points = PW_MAX(shape.points, 2);
    shape.any_order = true;
    return shape;
}

PwVtkShape pw_vtk_shape(uint32_t type, uint32_t points) {
    enum { LAGRANGE_CURVE = 68 };
    return type < PW_COUNT(shapes) ? shapes[type] : shape_of_any_order(type - LAGRANGE_CURVE, points);
}
