// Joins what shows of several pieces into one patch.
#include "formats/read/named.h"
#include "formats/vtk/vtk.h"

static size_t rows_of(const PwVtkPatch *patch, PwDomain domain) {
    if (domain == PW_FACE) return patch->surface.faces.count;
    return patch->positions ? patch->positions->count : 0;
}

// The positions if there is no name.
static const PwNumbers *numbers_of(const PwVtkPatch *patch, PwDomain domain, const char *name) {
    const PwField *field = name ? pw_fields_find(patch->fields, domain, name) : NULL;
    return field ? field->numbers : name ? NULL : patch->positions;
}

// The parts of a series need not have the same arrays. Where one lacks this one, the values are NaN.
static PwNumbers *join_numbers(PwVtk *vtk, PwDomain domain, const char *name, const PwNumbers *like) {
    const PwSource *source = &vtk->reader->source;
    const PwVtkPatch *patches = vtk->patches.items, *end = patches + vtk->patches.count;
    PwScalar type = like->type;
    size_t count = 0, missing = 0;
    for (const PwVtkPatch *patch = patches; patch < end; count += rows_of(patch++, domain)) {
        const PwNumbers *numbers = numbers_of(patch, domain, name);
        if (numbers && numbers->width != like->width) {
            pw_source_fail(source, "the array '%.80s' has %zu components in one piece and %zu in another", name,
                           like->width, numbers->width);
            return NULL;
        }
        if (!numbers) missing += rows_of(patch, domain);
        if (rows_of(patch, domain)) type = pw_scalar_common(type, numbers ? numbers->type : PW_F32);
    }
    if (!pw_vtk_spend(vtk, source, missing * like->width * pw_scalar_size(type))) return NULL;
    PwNumbers *joined = pw_source_numbers(source, type, count, like->width);
    size_t row = 0;
    for (const PwVtkPatch *patch = patches; joined && patch < end; row += rows_of(patch++, domain)) {
        const PwNumbers *numbers = numbers_of(patch, domain, name);
        if (numbers && numbers->type == type)
            memcpy(pw_numbers_at(joined, row, 0), numbers->values, pw_numbers_size(numbers));
        else
            for (size_t i = 0; i < rows_of(patch, domain) * like->width; i++)
                pw_numbers_set(joined, row, i, numbers ? pw_numbers_get(numbers, 0, i) : NAN);
    }
    return joined;
}

static bool join_fields(PwVtk *vtk, const PwVtkPatch *patch, PwVtkPatch *joined) {
    for (uint32_t i = 0; i < pw_fields_count(patch->fields); i++) {
        const PwField *field = patch->fields->items[i];
        const char *name = field->name->chars;
        if (!pw_fields_find(joined->fields, field->domain, name) &&
            !pw_add_named(&vtk->reader->source, &joined->fields, field->domain, name,
                          join_numbers(vtk, field->domain, name, field->numbers)))
            return false;
    }
    return true;
}

static bool append_lists(const PwSource *source, PwListBuilder *out, const PwIndexLists *lists, uint32_t shift) {
    for (uint32_t i = 0; i < lists->count; i++) {
        uint32_t size = pw_lists_size(lists, i), *entries = pw_lists_append(source, out, size);
        if (!entries) return false;
        for (uint32_t k = 0; k < size; k++) entries[k] = lists->indices[pw_lists_start(lists, i) + k] + shift;
    }
    return true;
}

// An empty list stands for the numbers from 0.
static bool append_numbers(const PwSource *source, PwIndices *out, const PwIndices *numbers, size_t count,
                           uint32_t shift) {
    for (uint32_t i = 0; i < count; i++)
        if (!pw_source_push(source, out, (numbers->count ? numbers->items[i] : i) + shift)) return false;
    return true;
}

bool pw_vtk_join(PwVtk *vtk) {
    if (vtk->patches.count == 1) return true;
    const PwSource *source = &vtk->reader->source;
    PwVtkPatch joined = {.positions = join_numbers(vtk, PW_VERTEX, NULL, &(PwNumbers){.type = PW_F32, .width = 3})};
    PwListBuilder faces = {0}, lines = {0};
    bool ok = joined.positions != NULL;
    for (size_t i = 0; ok && i < vtk->patches.count; i++) {
        const PwVtkPatch *patch = &vtk->patches.items[i];
        const PwVtkSurface *surface = &patch->surface;
        uint32_t shift = (uint32_t)joined.vertex_points.count;
        bool has_no_cells = !surface->faces.count && !surface->lines.count && !surface->points.count;
        ok = join_fields(vtk, patch, &joined) && append_lists(source, &faces, &surface->faces, shift) &&
             append_lists(source, &lines, &surface->lines, shift) &&
             append_numbers(source, &joined.surface.points, &surface->points,
                            has_no_cells ? patch->positions->count : surface->points.count, shift) &&
             append_numbers(source, &joined.surface.face_cells, &surface->face_cells, surface->faces.count,
                            patch->first[PW_FACE]) &&
             append_numbers(source, &joined.vertex_points, &patch->vertex_points, patch->positions->count,
                            patch->first[PW_VERTEX]);
    }
    joined.surface.faces = pw_lists_take(&faces);
    joined.surface.lines = pw_lists_take(&lines);
    while (vtk->patches.count) pw_vtk_patch_free(&vtk->patches.items[--vtk->patches.count]);
    pw_array_push(&vtk->patches, joined);
    return ok;
}
