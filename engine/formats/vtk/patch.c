// Cuts a piece down to the points and the data of what shows.
#include "formats/read/named.h"
#include "formats/vtk/vtk.h"

void pw_vtk_patch_free(PwVtkPatch *patch) {
    pw_vtk_surface_free(&patch->surface);
    pw_release(patch->positions);
    pw_release(patch->fields);
    free(patch->vertex_points.items);
    *patch = (PwVtkPatch){0};
}

// A set of points, as a bit for each and a count for each word, which tell a member's place in the set at once. That is
// a sixteenth of what a table of places would take, and nearly all points of a volume are not members.
typedef struct PointWord {
    uint64_t bits;
    uint32_t before;
} PointWord;

static bool keep_used_points(const PwVtkPiece *piece, PwVtkPatch *patch) {
    PwVtkSurface *surface = &patch->surface;
    uint32_t *lists[] = {surface->faces.indices, surface->lines.indices, surface->points.items};
    size_t sizes[] = {pw_lists_total(&surface->faces), pw_lists_total(&surface->lines), surface->points.count};
    uint32_t word_count = piece->counts[PW_VERTEX] / 64 + 1;
    PointWord *words = pw_source_alloc(piece->source, word_count, sizeof *words);
    bool ok = words != NULL;
    for (size_t list = 0; ok && list < PW_COUNT(lists); list++)
        for (size_t i = 0; i < sizes[list]; i++) words[lists[list][i] / 64].bits |= 1ULL << lists[list][i] % 64;
    for (uint32_t i = 0; ok && i < word_count; i++) {
        if (words[i].bits) words[i].before = (uint32_t)patch->vertex_points.count;
        for (uint64_t bits = words[i].bits; ok && bits; bits &= bits - 1)
            ok = pw_source_push(piece->source, &patch->vertex_points, 64 * i + (uint32_t)__builtin_ctzll(bits));
    }
    for (size_t list = 0; ok && list < PW_COUNT(lists); list++) {
        for (uint32_t *point = lists[list], i = 0; i < sizes[list]; i++) {
            PointWord word = words[point[i] / 64];
            point[i] = word.before + (uint32_t)__builtin_popcountll(word.bits & ((1ULL << point[i] % 64) - 1));
        }
    }
    free(words);
    return ok;
}

static PwNumbers *positions_of(const PwVtkPiece *piece, const PwIndices *points) {
    if (piece->points) return pw_numbers_gather(piece->points, points->items, points->count);
    PwNumbers *positions = pw_numbers_new(PW_F64, points->count, 3);
    for (size_t i = 0; positions && i < points->count; i++)
        ((PwVec3 *)positions->values)[i] = pw_vtk_point(piece, points->items[i]);
    return positions;
}

static void share_fields(PwVtkPatch *patch, const PwVtkPiece *piece, PwDomain domain) {
    for (uint32_t i = 0; i < pw_fields_count(piece->fields); i++) {
        const PwField *field = piece->fields->items[i];
        if (field->domain == domain)
            pw_fields_put(&patch->fields, domain, field->name->chars, pw_retain(field->numbers));
    }
}

// Polydata keeps the points that no cell uses, as the other mesh formats do; and points with no cells are a cloud.
static bool take_vertices(PwVtk *vtk, PwVtkPiece *piece, PwVtkPatch *patch) {
    PwIndices *kept = &patch->vertex_points;
    bool keeps_all = piece->kind == PW_VTK_POLYDATA || !piece->counts[PW_FACE];
    if (!keeps_all && !keep_used_points(piece, patch)) return false;
    if (piece->points && (keeps_all || kept->count == piece->counts[PW_VERTEX])) {
        pw_array_free(kept);
        patch->positions = pw_retain(piece->points);
        share_fields(patch, piece, PW_VERTEX);
        return true;
    }
    vtk->omissions.has_inside |= kept->count < piece->counts[PW_VERTEX];
    patch->positions = positions_of(piece, kept);
    return (patch->positions && pw_fields_gather(&patch->fields, piece->fields, PW_VERTEX, kept->items, kept->count)) ||
           pw_source_fail_memory(piece->source);
}

// Particles are a cell each, and some codes put their data on the cells. Returns the cell of each vertex, to free(); or
// NULL unless each has exactly one.
static uint32_t *cells_of_particles(const PwVtkPatch *patch) {
    const PwVtkSurface *surface = &patch->surface;
    size_t count = patch->positions->count;
    if (surface->faces.count || surface->lines.count || surface->points.count != count) return NULL;
    uint32_t *cells = pw_try_alloc(count, sizeof *cells);
    if (cells) memset(cells, UINT8_MAX, count * sizeof *cells);
    for (size_t i = 0; cells && i < count; i++) {
        if (cells[surface->points.items[i]] != PW_NONE) {
            free(cells);
            return NULL;
        }
        cells[surface->points.items[i]] = surface->point_cells.items[i];
    }
    return cells;
}

static bool take_cell_data(PwVtk *vtk, const PwVtkPiece *piece, PwVtkPatch *patch) {
    const PwVtkSurface *surface = &patch->surface;
    if (!pw_fields_any(piece->fields, PW_FACE)) return true;
    uint32_t *particles = cells_of_particles(patch);
    bool ok = true;
    for (uint32_t i = 0; ok && i < pw_fields_count(piece->fields); i++) {
        const PwField *field = piece->fields->items[i];
        if (field->domain != PW_FACE) continue;
        PwNumbers *numbers = particles ? pw_numbers_gather(field->numbers, particles, patch->positions->count) : NULL;
        if (particles)
            ok = (numbers || pw_source_fail_memory(piece->source)) &&
                 pw_add_named(piece->source, &patch->fields, PW_VERTEX, field->name->chars, numbers);
        else if (surface->lines.count || surface->points.count)
            pw_name_list_add_text(&vtk->line_data, field->name->chars);
    }
    free(particles);
    if (surface->faces.count && !surface->face_cells.count) share_fields(patch, piece, PW_FACE);
    const PwIndices *cells = &surface->face_cells;
    return ok && (pw_fields_gather(&patch->fields, piece->fields, PW_FACE, cells->items, cells->count) ||
                  pw_source_fail_memory(piece->source));
}

// A few numbers can describe an image of any size, so its surface counts as unpacked.
static bool check_size(PwVtk *vtk, const PwVtkPiece *piece) {
    enum { BYTES_A_FACE = 64 };
    for (int domain = 0; domain < PW_DOMAINS; domain++)
        if (piece->counts[domain] > PW_VTK_MAX_ELEMENTS - vtk->counts[domain])
            return pw_source_fail(piece->source, "it has over %u points or cells", PW_VTK_MAX_ELEMENTS);
    const uint32_t *size = piece->grid.size;
    uint64_t sides = (uint64_t)size[0] * size[1] + (uint64_t)size[1] * size[2] + (uint64_t)size[2] * size[0];
    return piece->points || pw_vtk_spend(vtk, piece->source, sides * BYTES_A_FACE);
}

bool pw_vtk_add_piece(PwVtk *vtk, PwVtkPiece *piece) {
    if (!piece->counts[PW_VERTEX] && !piece->counts[PW_FACE]) return true;
    PwVtkPatch patch = {.first = {vtk->counts[PW_VERTEX], vtk->counts[PW_FACE]}};
    bool ok = check_size(vtk, piece) && pw_vtk_find_surface(piece, &patch.surface, &vtk->omissions) &&
              take_vertices(vtk, piece, &patch) && take_cell_data(vtk, piece, &patch) &&
              pw_source_push(piece->source, &vtk->patches, patch);
    if (!ok) pw_vtk_patch_free(&patch);
    for (int domain = 0; domain < PW_DOMAINS; domain++) vtk->counts[domain] += piece->counts[domain];
    for (int role = 0; role < PW_VTK_ROLES; role++)
        if (!vtk->roles[role] && piece->roles[role])
            vtk->roles[role] = pw_text_copy(piece->roles[role], strlen(piece->roles[role]));
    return ok;
}
