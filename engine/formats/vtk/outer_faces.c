// Two cells that share a face give it the same lowest corner. So a counting sort by that corner brings them together in
// a bucket of a few faces, and the buckets are searched side by side. Time and memory are linear in the faces.
#include "formats/vtk/outer_faces.h"

#include "base/hash.h"
#include "platform/os/jobs.h"

enum { BUCKETS_A_JOB = 4096, FEW_FACES = 64 };

typedef struct Search {
    const PwVtkPiece *piece;
    const uint8_t *visibility;
    uint64_t *ends;     // Of each point's bucket.
    PwVtkFaceId *faces; // A shared face's cell becomes PW_NONE.
} Search;

// Counts the faces into the buckets' ends or, once there is room for the faces, files them.
static void visit_faces(Search *search) {
    uint32_t room[PW_VTK_MOST_CORNERS];
    for (uint32_t number = 0; number < search->piece->counts[PW_FACE]; number++) {
        PwVtkCell cell = pw_vtk_cell(search->piece, number);
        if (!pw_vtk_has_volume(&cell) || (search->visibility && search->visibility[number] == PW_VTK_HIDDEN)) continue;
        for (uint32_t face = pw_vtk_first_face(&cell); face != PW_NONE; face = pw_vtk_next_face(&cell, face)) {
            PwVtkCorners corners = pw_vtk_corners(&cell, face, room);
            uint32_t lowest = corners.points[0];
            for (uint32_t k = 1; k < corners.count; k++) lowest = PW_MIN(lowest, corners.points[k]);
            uint64_t place = search->ends[lowest]++;
            if (search->faces) search->faces[place] = (PwVtkFaceId){number, face};
        }
    }
}

// The same for any order of the corners. A repeated corner counts once, since solvers store a wedge as a hexahedron
// that repeats two, and its neighbour may be a real wedge.
static uint64_t key_of(const PwVtkPiece *piece, PwVtkFaceId id) {
    uint32_t room[PW_VTK_MOST_CORNERS];
    PwVtkCell cell = pw_vtk_cell(piece, id.cell);
    PwVtkCorners corners = pw_vtk_corners(&cell, id.face, room);
    uint64_t key = 0;
    for (uint32_t k = 0, before = corners.points[corners.count - 1]; k < corners.count; before = corners.points[k++])
        if (corners.points[k] != before) key += pw_hash(pw_hash(0, corners.points[k]), 0);
    return key;
}

typedef struct KeyedFace {
    uint64_t key;
    PwVtkFaceId *id;
} KeyedFace;

static int compare_keys(const void *a, const void *b) {
    uint64_t left = ((const KeyedFace *)a)->key, right = ((const KeyedFace *)b)->key;
    return (left > right) - (left < right);
}

// In a sorted list, only a neighbour can be equal.
static void strike_shared(KeyedFace *faces, size_t count) {
    if (count > FEW_FACES) qsort(faces, count, sizeof *faces, compare_keys);
    for (size_t i = 1; i < count; i++)
        for (size_t k = count > FEW_FACES ? i - 1 : 0; k < i; k++)
            if (faces[k].key == faces[i].key) faces[k].id->cell = faces[i].id->cell = PW_NONE;
}

static void search_buckets(void *context, size_t begin, size_t end) {
    const Search *search = context;
    PW_ARRAY(KeyedFace) keyed = {0};
    for (size_t point = begin; point < end; point++) {
        size_t first = point ? search->ends[point - 1] : 0, count = search->ends[point] - first;
        if (!pw_array_try_reserve(&keyed, count) && !pw_source_fail_memory(search->piece->source)) break;
        for (size_t i = 0; i < count; i++)
            keyed.items[i] = (KeyedFace){key_of(search->piece, search->faces[first + i]), &search->faces[first + i]};
        strike_shared(keyed.items, count);
    }
    free(keyed.items);
}

static int compare_ids(const void *left, const void *right) {
    const PwVtkFaceId *a = left, *b = right;
    return a->cell != b->cell ? (a->cell > b->cell) - (a->cell < b->cell) : (a->face > b->face) - (a->face < b->face);
}

PwVtkFaceId *pw_vtk_outer_faces(const PwVtkPiece *piece, const uint8_t *visibility, size_t *count) {
    uint32_t points = piece->counts[PW_VERTEX];
    Search search = {piece, visibility, pw_source_alloc(piece->source, points, sizeof *search.ends), NULL};
    uint64_t total = 0;
    *count = 0;
    if (!search.ends) return NULL;
    visit_faces(&search);
    for (uint32_t i = 0; i < points; i++) { // Each bucket starts empty, at the end of the one before it.
        uint64_t size = search.ends[i];
        search.ends[i] = total;
        total += size;
    }
    search.faces = pw_source_alloc(piece->source, total, sizeof *search.faces);
    if (search.faces && total) {
        visit_faces(&search);
        pw_parallel_for(points, BUCKETS_A_JOB, search_buckets, &search);
        for (size_t i = 0; i < total; i++)
            if (search.faces[i].cell != PW_NONE) search.faces[(*count)++] = search.faces[i];
        search.faces = pw_realloc(search.faces, *count, sizeof *search.faces);
        qsort(search.faces, *count, sizeof *search.faces, compare_ids);
    }
    free(search.ends);
    return search.faces;
}
