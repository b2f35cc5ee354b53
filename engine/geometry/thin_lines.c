#include "geometry/thin_lines.h"

#include "base/sort.h"

#include <cglm/vec3.h>

#define STEP 0.45              // A level keeps no more than this share of the segments of the one before.
#define FIRST_CELL (1 / 256.0) // Of a segment's mean length.
// In cells.
#define ERROR 0.55
#define STRAIGHTNESS 0.25 // How far a polyline may lie from the segment that replaces it.
#define SHORT 2           // Along a segment this short any change of colour may be lost...
#define SHORT_FOR_DATA 5  // ...and one that is coloured by unknown data is no longer than this.
#define COLOR_TOLERANCE (3 / 255.0)

enum { MOST_JOINED = 16, FEW_SEGMENTS = 64, AXIS_BITS = 21, TABLE_BITS = 17, MOST_CELLS = 1 << (TABLE_BITS - 1) };

typedef struct Segment {
    uint32_t from, to;
} Segment;

typedef struct Thinning {
    const PwPatch *patch;
    const PwLodRequest *request;
    PwVec3 *places; // As they are drawn, from the corner of their bounds.
    Segment *segments;
    uint32_t count;
    double cell;
    uint64_t *table; // The cells that kept segments go through, as a hash set. 0 is an empty entry.
    uint32_t cells;
} Thinning;

static double length_of(const Thinning *t, Segment segment) {
    return pw_length(pw_sub(t->places[segment.to], t->places[segment.from]));
}

// Whether `chord` goes near enough to a vertex, with about its colour.
static bool stands_for(const Thinning *t, Segment chord, uint32_t vertex) {
    PwVec3 along = pw_sub(t->places[chord.to], t->places[chord.from]),
           offset = pw_sub(t->places[vertex], t->places[chord.from]);
    double square = pw_dot(along, along), share = square > 0 ? PW_CLAMP(pw_dot(offset, along) / square, 0, 1) : 0;
    if (pw_length(pw_sub(offset, pw_scale(along, share))) > STRAIGHTNESS * t->cell) return false;
    const PwRgba *colors = t->patch->data.colors;
    if (t->request->by_data) return sqrt(square) <= SHORT_FOR_DATA * t->cell;
    for (int i = 0; colors && sqrt(square) > SHORT * t->cell && i < 3; i++) {
        // Along a line, colours mix in linear light.
        double from = pw_byte_to_linear((uint8_t)(colors[chord.from] >> 8 * i)),
               to = pw_byte_to_linear((uint8_t)(colors[chord.to] >> 8 * i));
        float mixed = pw_linear_to_srgb((float)(from + (to - from) * share));
        if (fabsf(mixed - pw_channel_of(colors[vertex], i)) > COLOR_TOLERANCE) return false;
    }
    return true;
}

static bool can_join(const Thinning *t, uint32_t first, uint32_t last) {
    const Segment *segments = t->segments;
    PwVec3 gap = pw_sub(t->places[segments[last].from], t->places[segments[last - 1].to]);
    if (pw_dot(gap, gap) > 0) return false;
    Segment chord = {segments[first].from, segments[last].to};
    for (uint32_t i = first; i < last; i++)
        if (!stands_for(t, chord, segments[i].to)) return false;
    return stands_for(t, chord, segments[last].from); // A line of another colour may start there.
}

static void straighten(Thinning *t) {
    uint32_t kept = 0;
    for (uint32_t first = 0, last; first < t->count; first = last + 1) {
        last = first;
        while (last + 1 < PW_MIN(t->count, first + MOST_JOINED) && can_join(t, first, last + 1)) last++;
        t->segments[kept++] = (Segment){t->segments[first].from, t->segments[last].to};
    }
    t->count = kept;
}

// Returns whether the cell at that place, which is given in cells, is new.
static bool add_cell(Thinning *t, PwVec3 place) {
    uint64_t key = 1;
    for (int i = 0; i < 3; i++) key = key << AXIS_BITS | (uint64_t)(int64_t)place.v[i];
    uint64_t at = key * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS);
    while (t->table[at] && t->table[at] != key) at = (at + 1) % (1U << TABLE_BITS);
    if (t->table[at]) return false;
    t->table[at] = key;
    t->cells++;
    return true;
}

// Returns whether any of its cells is new.
static bool add_segment(Thinning *t, Segment segment) {
    PwVec3 from = pw_scale(t->places[segment.from], 1 / t->cell), to = pw_scale(t->places[segment.to], 1 / t->cell);
    uint32_t steps = (uint32_t)(length_of(t, segment) / t->cell) + 1;
    bool is_new = false;
    for (uint32_t i = 0; i <= steps && t->cells < MOST_CELLS; i++)
        is_new |= add_cell(t, pw_mix(from, to, (double)i / steps));
    return is_new || t->cells == MOST_CELLS;
}

// The grids of all rounds nest, so a cell that had a line in it always keeps one.
static void drop_covered(Thinning *t) {
    PwKeyed *order = pw_alloc(t->count, sizeof *order);
    for (uint32_t i = 0; i < t->count; i++) order[i] = (PwKeyed){~pw_float_key((float)length_of(t, t->segments[i])), i};
    pw_sort_keyed(order, t->count);
    memset(t->table, 0, sizeof *t->table << TABLE_BITS);
    t->cells = 0;
    for (uint32_t i = 0; i < t->count && t->cells < MOST_CELLS; i++)
        if (!add_segment(t, t->segments[order[i].value])) t->segments[order[i].value].from = PW_NONE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < t->count; i++)
        if (t->segments[i].from != PW_NONE) t->segments[kept++] = t->segments[i];
    t->count = kept;
    free(order);
}

static PwGeometry *make_level(const Thinning *t) {
    const PwMeshData *fine = &t->patch->data;
    uint32_t size = 2 * t->count;
    PwPatch level = {
        .data = {.vertex_count = size,
                 .origin = fine->origin,
                 .positions = pw_alloc(size, sizeof(vec3)),
                 .lines = {t->count, pw_alloc(t->count + 1, sizeof(uint32_t)), pw_alloc(size, sizeof(uint32_t))},
                 .colors = fine->colors ? pw_alloc(size, sizeof(PwRgba)) : NULL},
        .source_vertices = pw_alloc(size, sizeof(uint32_t))};
    for (uint32_t i = 0; i < size; i++) {
        uint32_t vertex = i % 2 ? t->segments[i / 2].to : t->segments[i / 2].from;
        glm_vec3_copy(fine->positions[vertex], level.data.positions[i]);
        if (fine->colors) level.data.colors[i] = fine->colors[vertex];
        level.source_vertices[i] = t->patch->source_vertices[vertex];
        level.data.lines.indices[i] = i;
        level.data.lines.starts[i / 2 + 1] = i + 1;
    }
    return pw_level_new(&level, t->request);
}

// Returns the size of their bounds.
static double find_places(Thinning *t) {
    const PwMeshData *data = &t->patch->data;
    PwBoxF bounds = pw_boxf_empty();
    for (uint32_t i = 0; i < data->vertex_count; i++) pw_boxf_add(&bounds, data->positions[i], data->positions[i]);
    double size = 0;
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        for (int k = 0; k < 3; k++) {
            t->places[i].v[k] = ((double)data->positions[i][k] - bounds.min[k]) * t->request->axes[k];
            size = PW_MAX(size, t->places[i].v[k]);
        }
    }
    return PW_MAX(size, 1e-100);
}

PwLevels pw_thin_lines(const PwPatch *patch, const PwLodRequest *request) {
    uint32_t count = patch->data.vertex_count / 2;
    Thinning t = {.patch = patch,
                  .request = request,
                  .places = pw_alloc(patch->data.vertex_count, sizeof(PwVec3)),
                  .segments = pw_alloc(count, sizeof(Segment)),
                  .count = count,
                  .table = pw_alloc(1U << TABLE_BITS, sizeof(uint64_t))};
    double size = find_places(&t), length = 0;
    for (uint32_t i = 0; i < count; i++) length += length_of(&t, t.segments[i] = (Segment){2 * i, 2 * i + 1});
    t.cell = PW_MAX(FIRST_CELL * length / count, size / (1 << (AXIS_BITS - 1)));
    PwLevels levels = {0};
    for (int level = 0; level < PW_LEVELS && count > FEW_SEGMENTS && t.cell <= size; t.cell *= 2) {
        straighten(&t);
        drop_covered(&t);
        if (t.count > STEP * count) continue;
        count = t.count;
        levels.errors[level] = (float)(ERROR * t.cell);
        levels.geometries[level++] = make_level(&t);
    }
    free(t.places);
    free(t.segments);
    free(t.table);
    return levels;
}
