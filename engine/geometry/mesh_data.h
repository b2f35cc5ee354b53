// A mesh as a file or a script gives it: plain arrays, nothing derived. All indices start at 0.
#pragma once
#include "base/color.h"
#include "base/error.h"
#include "geometry/fields.h"
#include "geometry/grid.h"

#include <stdint.h>

// For each vertex, face corner and line corner: bounds on the bytes that are derived from a mesh and kept, and on those
// that one job on it takes for a while, such as an edit's copy, a search for defects or a selection.
enum { PW_DERIVED_BYTES = 20, PW_JOB_BYTES = 48 };

#define PW_MAX_ELEMENTS (1U << 28) // Vertices, triangles or line segments in one mesh.
#define PW_MAX_COORDINATE 1e18     // So that areas and squared distances still fit a float.
#define PW_NONE UINT32_MAX

// Lists of vertex indices: polygons or polylines. An entry of `indices` is a corner.
typedef struct PwIndexLists {
    uint32_t count;
    uint32_t *starts; // count + 1 offsets into `indices`; NULL when every list has three entries.
    uint32_t *indices;
} PwIndexLists;

static inline uint32_t pw_lists_start(const PwIndexLists *lists, uint32_t i) {
    return lists->starts ? lists->starts[i] : 3 * i;
}
static inline uint32_t pw_lists_size(const PwIndexLists *lists, uint32_t i) {
    return pw_lists_start(lists, i + 1) - pw_lists_start(lists, i);
}
static inline uint32_t pw_lists_total(const PwIndexLists *lists) { return pw_lists_start(lists, lists->count); }

// Every pointer is owned, and all but `positions` may be NULL. With no faces and no lines it is a point cloud.
typedef struct PwMeshData {
    uint32_t vertex_count;
    PwVec3 origin;         // Vertex i lies at origin + positions[i], so that floats suffice far from zero.
    float (*positions)[3]; // What is drawn.
    PwVec3 *exact;         // The vertices themselves, kept when the source has doubles that floats would round.
    PwGrid grid;           // Without those: the lattice that they lie on, if the source has one.

    PwIndexLists faces; // Polygons of three corners or more, concave ones too.
    PwIndexLists lines; // Polylines of two vertices or more.

    // One for each vertex, or for each face corner if its flag says so.
    float (*normals)[3]; // A zero normal is computed instead.
    float (*uvs)[2];     // (0, 0) is the image's bottom left.
    PwRgba *colors;      // Multiplied by the object's colour.
    bool normals_by_corner, uvs_by_corner, colors_by_corner;

    PwRgba *face_colors; // Replaces every other colour of the face; 0 means none.
    PwFields *fields;    // Named data on vertices and faces, as it was made. A PwMesh has it as it is now.

    // The file's own numbers, from 0 and ascending, where a part holds only some of the file's elements.
    // The outer faces of one volume cell all have that cell's number.
    uint32_t *vertex_numbers, *face_numbers;
    uint32_t file_counts[PW_DOMAINS]; // How many vertices and faces the file has; 0 if this holds them all.

    // Notes from the file, for when the mesh is saved. Of a file with several meshes, the first has them.
    char *comments;         // Whole lines, as a PLY header has them.
    char *left_out;         // In words, what the file has and the load left out.
    uint32_t step;          // Of the time series that it was read from, counted from 1; else 0.
    PwString *las_envelope; // All of a LAS file but its points; see formats/las/envelope.h.
} PwMeshData;

// Leaves *data zeroed.
void pw_mesh_data_free(PwMeshData *data);
PwMeshData pw_mesh_data_copy(const PwMeshData *data);

uint64_t pw_mesh_data_fingerprint(const PwMeshData *data);

// Zero where floats serve as they are, so that an ordinary mesh is drawn from the very numbers it was given.
PwVec3 pw_choose_origin(PwBox box);
// Sets vertex_count, origin, positions and exact, and drops any grid. Takes `vertices` over, whatever happens.
bool pw_mesh_data_take_vertices(PwMeshData *data, PwVec3 *vertices, uint32_t count, PwError *err);
// For data whose positions hold, as int32_t, whole numbers of the grid's steps from `low` to `high`. Makes them floats.
bool pw_mesh_data_place_on_grid(PwMeshData *data, PwGrid grid, const int32_t low[3], const int32_t high[3],
                                PwError *err);

// Exchanges all that says where the vertices lie, and the normals, which belong to that shape.
void pw_mesh_data_swap_vertices(PwMeshData *data, PwMeshData *other);

static inline uint32_t pw_mesh_data_count(const PwMeshData *data, PwDomain domain) {
    return domain == PW_FACE ? data->faces.count : data->vertex_count;
}
// How many the mesh's file has.
static inline uint32_t pw_mesh_data_file_count(const PwMeshData *data, PwDomain domain) {
    return data->file_counts[domain] ? data->file_counts[domain] : pw_mesh_data_count(data, domain);
}
// The file's own numbers, or NULL.
static inline const uint32_t *pw_mesh_data_numbers(const PwMeshData *data, PwDomain domain) {
    return domain == PW_FACE ? data->face_numbers : data->vertex_numbers;
}

// Its vertices, face corners and line corners together.
size_t pw_mesh_data_size(const PwMeshData *data);
// Checks what the engine relies on: limits, list sizes, index ranges, the size of positions and memory to work with.
bool pw_mesh_data_check(const PwMeshData *data, PwError *err);

// Whether the vertices are known more exactly than `positions` has them.
static inline bool pw_mesh_data_is_rounded(const PwMeshData *data) {
    return data->exact || pw_grid_exists(&data->grid);
}

static inline PwVec3 pw_mesh_data_vertex(const PwMeshData *data, uint32_t i) {
    if (data->exact) return data->exact[i];
    PwVec3 rounded = pw_add(data->origin, pw_vec3_of(data->positions[i]));
    return pw_grid_exists(&data->grid) ? pw_grid_vertex(&data->grid, i, rounded) : rounded;
}

// Between an index and the file's own number; `numbers` is vertex_numbers or face_numbers. PW_NONE if not there,
// and the first of several.
static inline uint32_t pw_number_of(const uint32_t *numbers, uint32_t index) {
    return numbers ? numbers[index] : index;
}
uint32_t pw_index_of(const uint32_t *numbers, uint32_t count, uint32_t number);
