// Every shape is one or more sheets of quads over shared vertices. Seams exist only in the uvs, which go by corner.
#include "geometry/primitives.h"

#include <stdlib.h>

#define MAX_FACES (1U << 24)

const char *const pw_primitive_names[PW_PRIMITIVE_COUNT + 1] = {"box",   "sphere", "cylinder", "cone",  "torus",
                                                                "plane", "rect",   "circle",   "arrow", NULL};

// A shape takes the options that have a default. Neighbouring faces of a default round shape meet at well under
// the default crease angle. A cone has more segments, because no normal at its tip can hide their edges. An arrow has
// few, because it is drawn by the thousand, and has normals of its own instead.
static const struct {
    PwPrimitiveDesc defaults, least;
} shapes[PW_PRIMITIVE_COUNT] = {
    [PW_BOX] = {{1, 0, 0}, {1, 0, 0}},       [PW_SPHERE] = {{32, 16, 0}, {3, 2, 0}},
    [PW_CYLINDER] = {{32, 1, 0}, {3, 1, 0}}, [PW_CONE] = {{64, 1, 0}, {3, 1, 0}},
    [PW_TORUS] = {{40, 16, 0.3}, {3, 3, 0}}, [PW_PLANE] = {{1, 1, 0}, {1, 1, 0}},
    [PW_RECT] = {{1, 1, 0}, {1, 1, 0}},      [PW_CIRCLE] = {{64, 0, 0}, {3, 0, 0}},
    [PW_ARROW] = {{8, 0, 0}, {3, 0, 0}},
};

typedef struct Builder {
    PwMeshData *data;
    PwPrimitive shape;
    PwPrimitiveDesc desc;
    uint32_t corner_count;
    int side; // Of the box: 2 * axis, and 1 more for the side that faces down that axis.
} Builder;

// Puts the vertex at a column and row of a sheet in its place and returns its index.
typedef uint32_t (*SheetVertex)(Builder *builder, uint32_t column, uint32_t row);

static uint32_t place(Builder *builder, uint32_t vertex, PwVec3 p) {
    for (int axis = 0; axis < 3; axis++) builder->data->positions[vertex][axis] = (float)p.v[axis];
    builder->data->vertex_count = PW_MAX(builder->data->vertex_count, vertex + 1);
    return vertex;
}

static void add_corner(Builder *builder, uint32_t vertex, double u, double v) {
    uint32_t corner = builder->corner_count++;
    builder->data->faces.indices[corner] = vertex;
    builder->data->uvs[corner][0] = (float)u;
    builder->data->uvs[corner][1] = (float)v;
}

static void end_face(Builder *builder) {
    builder->data->faces.starts[++builder->data->faces.count] = builder->corner_count;
}

// Seen from the front, columns run right and rows run up. Where a row is one vertex, a pole, quads become triangles.
static void add_sheet(Builder *builder, SheetVertex vertex_at, uint32_t columns, uint32_t rows) {
    static const uint32_t right[4] = {0, 1, 1, 0}, up[4] = {0, 0, 1, 1};
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t quad[4];
            for (int k = 0; k < 4; k++) quad[k] = vertex_at(builder, column + right[k], row + up[k]);
            for (int k = 0; k < 4; k++) {
                bool pole = quad[k] == quad[k ^ 1];
                if (pole && k % 2) continue;
                add_corner(builder, quad[k], (column + (pole ? 0.5 : right[k])) / columns,
                           (double)(row + up[k]) / rows);
            }
            end_face(builder);
        }
    }
}

// Exact at quarter turns, so that round shapes touch the unit cube and the axes exactly.
static double sine(double turns) { return fmod(turns, 0.5) == 0 ? 0 : sin(2 * PW_PI * turns); }
static double cosine(double turns) { return sine(turns + 0.25); }

// The seam lies at the back, on -Z, so that the middle of a texture faces the default camera.
static PwVec3 around_y(double turns, double radius, double y) {
    return pw_vec3(0 - radius * sine(turns), y, 0 - radius * cosine(turns));
}

static uint32_t round_vertex(Builder *builder, uint32_t column, uint32_t row) {
    uint32_t segments = builder->desc.segments, rings = builder->desc.rings;
    column %= segments;
    if (builder->shape == PW_TORUS) row %= rings;
    double v = (double)row / rings, radius = 0.5, y = v - 0.5, tube = builder->desc.thickness / 2;
    uint32_t first = row * segments;
    if (builder->shape == PW_SPHERE) {
        radius = 0.5 * sine(v / 2);
        y = 0 - 0.5 * cosine(v / 2);
        if (row > 0) first -= segments - 1;
    } else if (builder->shape == PW_CONE) {
        radius = 0.5 * (1 - v);
    } else if (builder->shape == PW_TORUS) {
        radius = 0.5 - tube - tube * cosine(v);
        y = 0 - tube * sine(v);
    }
    bool pole = radius == 0 && builder->shape != PW_TORUS;
    return place(builder, pole ? first : first + column, around_y((double)column / segments, radius, y));
}

// The radius and the height of each ring of an arrow, from its tail to its tip.
static const double arrow_rings[][2] = {{0.035, 0}, {0.035, 0.7}, {0.11, 0.7}, {0, 1}};
enum { ARROW_ROWS = PW_COUNT(arrow_rings) - 1 };

static uint32_t arrow_vertex(Builder *builder, uint32_t column, uint32_t row) {
    uint32_t segments = builder->desc.segments;
    column = row == ARROW_ROWS ? 0 : column % segments;
    return place(builder, row * segments + column,
                 around_y((double)column / segments, arrow_rings[row][0], arrow_rings[row][1]));
}

static void add_cap(Builder *builder, bool top) {
    uint32_t segments = builder->desc.segments;
    for (uint32_t i = 0; i < segments; i++) {
        SheetVertex vertex_at = builder->shape == PW_ARROW ? arrow_vertex : round_vertex;
        uint32_t vertex = vertex_at(builder, top ? i : segments - i, top ? builder->desc.rings : 0);
        const float *p = builder->data->positions[vertex];
        add_corner(builder, vertex, 0.5 + p[0], top ? 0.5 - p[2] : 0.5 + p[2]);
    }
    end_face(builder);
}

// A normal averaged around the tip would point straight up and pinch the shading, so there each face keeps its own.
// All other normals stay zero and follow the crease angle.
static void set_tip_normals(const PwMeshData *data, uint32_t segments) {
    for (uint32_t face = data->faces.count - segments; face < data->faces.count; face++) {
        uint32_t first = data->faces.starts[face];
        PwVec3 p[3];
        for (uint32_t k = 0; k < 3; k++) p[k] = pw_vec3_of(data->positions[data->faces.indices[first + k]]);
        PwVec3 normal = pw_normalize(pw_cross(pw_sub(p[1], p[0]), pw_sub(p[2], p[0])));
        for (int axis = 0; axis < 3; axis++) data->normals[first + 2][axis] = (float)normal.v[axis];
    }
}

// The shaft and the head are round, and the ring between them is flat.
static void set_arrow_normals(const PwMeshData *data, uint32_t segments) {
    for (uint32_t row = 0; row < ARROW_ROWS; row += 2) {
        const double *low = arrow_rings[row], *high = arrow_rings[row + 1];
        for (uint32_t corner = data->faces.starts[row * segments]; corner < data->faces.starts[(row + 1) * segments];
             corner++) {
            PwVec3 normal = pw_normalize(around_y(data->uvs[corner][0], high[1] - low[1], low[0] - high[0]));
            for (int axis = 0; axis < 3; axis++) data->normals[corner][axis] = (float)normal.v[axis];
        }
    }
}

static uint32_t flat_vertex(Builder *builder, uint32_t column, uint32_t row) {
    double x = (double)column / builder->desc.segments - 0.5, y = (double)row / builder->desc.rings - 0.5;
    PwVec3 p = builder->shape == PW_PLANE ? pw_vec3(x, 0, 0 - y) : pw_vec3(x, y, 0);
    return place(builder, row * (builder->desc.segments + 1) + column, p);
}

static void add_circle(Builder *builder) {
    for (uint32_t i = 0; i < builder->desc.segments; i++) {
        double turns = (double)i / builder->desc.segments;
        PwVec3 p = pw_vec3(0.5 * cosine(turns), 0.5 * sine(turns), 0);
        add_corner(builder, place(builder, i, p), 0.5 + p.x, 0.5 + p.y);
    }
    end_face(builder);
}

// Numbers the points on the surface of an n-cube: the bottom, the top, then the rings between them.
static uint32_t box_index(uint32_t n, uint32_t x, uint32_t y, uint32_t z) {
    uint32_t layer = (n + 1) * (n + 1);
    if (y == 0 || y == n) return (y ? layer : 0) + z * (n + 1) + x;
    return 2 * layer + (y - 1) * 4 * n + (z == 0 || x == n ? x + z : 4 * n - x - z);
}

// Each side shows the whole texture, the four walls upright.
static uint32_t box_vertex(Builder *builder, uint32_t column, uint32_t row) {
    uint32_t n = builder->desc.segments;
    const uint32_t sides[6][3] = {{n, row, n - column}, {0, row, column}, {column, n, n - row},
                                  {column, 0, row},     {column, row, n}, {n - column, row, 0}};
    const uint32_t *at = sides[builder->side];
    PwVec3 p = pw_vec3((double)at[0] / n - 0.5, (double)at[1] / n - 0.5, (double)at[2] / n - 0.5);
    return place(builder, box_index(n, at[0], at[1], at[2]), p);
}

static bool has_tip(PwPrimitive shape) { return shape == PW_CONE || shape == PW_ARROW; }

static void add_shape(Builder *builder) {
    uint32_t segments = builder->desc.segments, rings = builder->desc.rings;
    switch (builder->shape) {
    case PW_BOX:
        for (builder->side = 0; builder->side < 6; builder->side++) add_sheet(builder, box_vertex, segments, segments);
        break;
    case PW_PLANE:
    case PW_RECT: add_sheet(builder, flat_vertex, segments, rings); break;
    case PW_CIRCLE: add_circle(builder); break;
    case PW_ARROW: add_sheet(builder, arrow_vertex, segments, ARROW_ROWS); break;
    default: add_sheet(builder, round_vertex, segments, rings);
    }
    if (builder->shape == PW_CONE) set_tip_normals(builder->data, segments);
    if (builder->shape == PW_ARROW) set_arrow_normals(builder->data, segments);
    if (has_tip(builder->shape) || builder->shape == PW_CYLINDER) add_cap(builder, false);
    if (builder->shape == PW_CYLINDER) add_cap(builder, true);
}

static bool choose_count(uint32_t *count, uint32_t usual, uint32_t least, const char *shape, const char *option,
                         PwError *err) {
    if (*count && !usual) return pw_fail(err, "a %s has no %s", shape, option);
    if (!*count) *count = usual;
    return *count >= least || pw_fail(err, "a %s needs at least %u %s, not %u", shape, least, option, *count);
}

static bool choose_options(PwPrimitive shape, PwPrimitiveDesc *desc, PwError *err) {
    const char *name = pw_primitive_names[shape];
    PwPrimitiveDesc usual = shapes[shape].defaults, least = shapes[shape].least;
    if (desc->thickness != 0 && usual.thickness == 0) return pw_fail(err, "a %s has no thickness", name);
    if (!(desc->thickness >= 0 && desc->thickness <= 0.5))
        return pw_fail(err, "a torus's thickness must be over 0 and at most 0.5, not %g", desc->thickness);
    if (desc->thickness == 0) desc->thickness = usual.thickness;
    return choose_count(&desc->segments, usual.segments, least.segments, name, "segments", err) &&
           choose_count(&desc->rings, usual.rings, least.rings, name, "rings", err);
}

static bool allocate(PwMeshData *data, PwPrimitive shape, PwPrimitiveDesc desc, PwError *err) {
    double rows = shape == PW_BOX     ? 6.0 * desc.segments
                  : shape == PW_ARROW ? ARROW_ROWS
                                      : desc.rings,
           quads = rows * desc.segments;
    if (quads > MAX_FACES || desc.segments > MAX_FACES)
        return pw_fail(err, "too many segments or rings: a %s has at most %u faces", pw_primitive_names[shape],
                       MAX_FACES);
    size_t corners = 4 * (size_t)quads + 2 * (size_t)desc.segments;
    data->positions = pw_try_alloc((desc.segments + 1) * ((size_t)rows + 1), sizeof *data->positions);
    data->faces.starts = pw_try_alloc((size_t)quads + 3, sizeof *data->faces.starts);
    data->faces.indices = pw_try_alloc(corners, sizeof *data->faces.indices);
    data->uvs = pw_try_alloc(corners, sizeof *data->uvs);
    data->uvs_by_corner = true;
    data->normals_by_corner = has_tip(shape);
    if (data->normals_by_corner) data->normals = pw_try_alloc(corners, sizeof *data->normals);
    if (data->positions && data->faces.starts && data->faces.indices && data->uvs &&
        (data->normals || !data->normals_by_corner))
        return true;
    pw_mesh_data_free(data);
    return pw_fail(err, "not enough memory for a %s of %.0f faces", pw_primitive_names[shape], quads);
}

bool pw_primitive_build(PwMeshData *out, PwPrimitive shape, const PwPrimitiveDesc *desc, PwError *err) {
    *out = (PwMeshData){0};
    Builder builder = {.data = out, .shape = shape, .desc = *desc};
    if (!choose_options(shape, &builder.desc, err) || !allocate(out, shape, builder.desc, err)) return false;
    add_shape(&builder);
    return true;
}
