// OBJ: named parts with their polygons, lines, points, normals, uvs and vertex colours.
#include "formats/obj/library.h"
#include "formats/write/flat.h"
#include "formats/write/number.h"
#include "formats/write/writers.h"

#include <string.h>

// Where each part's values start in the file's lists, from 1.
typedef struct Firsts {
    uint64_t uv, normal;
} Firsts;

static void write_numbers(FILE *file, const char *keyword, const double *values, int count, bool single) {
    char text[3 * (PW_NUMBER_SIZE + 1)], *end = text;
    for (int i = 0; i < count; i++) {
        *end++ = ' ';
        end = pw_format_number(end, values[i], single);
    }
    if (*keyword) fputs(keyword, file);
    fwrite(text, 1, (size_t)(end - text), file);
}

static void write_vertices(FILE *file, const PwFlat *flat) {
    for (const PwFlatElement *vertex = flat->vertices; vertex < flat->vertices + flat->vertex_count; vertex++) {
        const PwMeshData *data = vertex->part->data;
        PwVec3 position = pw_flat_position(*vertex);
        write_numbers(file, "\nv", position.v, 3, !flat->needs_doubles && pw_length(data->origin) == 0);
        if (!data->colors || data->colors_by_corner) continue;
        PwColor c = pw_color_unpack(data->colors[vertex->index]);
        write_numbers(file, "", (double[]){round(c.r * 1e4) / 1e4, round(c.g * 1e4) / 1e4, round(c.b * 1e4) / 1e4}, 3,
                      true);
    }
}

static void write_attributes(FILE *file, const PwFlatPart *part, Firsts *next) {
    const PwMeshData *data = part->data;
    uint32_t corners = pw_lists_total(&data->faces);
    for (uint32_t i = 0; corners && data->uvs && i < (data->uvs_by_corner ? corners : data->vertex_count);
         i++, next->uv++)
        write_numbers(file, "\nvt", (double[]){data->uvs[i][0], data->uvs[i][1]}, 2, true);
    for (uint32_t i = 0; corners && data->normals && i < (data->normals_by_corner ? corners : data->vertex_count);
         i++, next->normal++) {
        PwVec3 normal = pw_flat_normal(part, i);
        write_numbers(file, "\nvn", normal.v, 3, true);
    }
}

// A line break would start another statement, and a backslash at the end would join the next line to this one.
static void begin_part(FILE *file, const PwFlat *flat, const PwObjLibrary *library, const PwFlatPart *part) {
    const char *name = part->node->name;
    fputs("\no ", file);
    if (!name || !*name) fprintf(file, "part%td", part - flat->parts.items + 1);
    for (; name && *name; name++) fputc((unsigned char)*name < ' ' ? ' ' : *name == '\\' ? '/' : *name, file);
    if (*library->name) fprintf(file, "\nusemtl material%u", library->materials[part - flat->parts.items] + 1);
}

static char *format_index(char *out, char before, uint64_t number) {
    *out = before;
    return pw_format_number(out + 1, (double)number, false);
}

static void write_face(FILE *file, const PwFlat *flat, PwFlatElement face, Firsts firsts) {
    const PwMeshData *data = face.part->data;
    char text[1024] = "\nf", *end = text + 2;
    for (uint32_t k = 0, size = pw_lists_size(&data->faces, face.index); k < size; k++) {
        uint32_t corner = pw_flat_corner(face, k), vertex = data->faces.indices[corner];
        end = format_index(end, ' ', pw_flat_vertex(flat, face.part, vertex) + 1ULL);
        if (data->uvs) end = format_index(end, '/', firsts.uv + (data->uvs_by_corner ? corner : vertex));
        if (data->normals && !data->uvs) *end++ = '/';
        if (data->normals) end = format_index(end, '/', firsts.normal + (data->normals_by_corner ? corner : vertex));
        if (k + 1 < size && end < text + sizeof text / 2) continue;
        fwrite(text, 1, (size_t)(end - text), file);
        end = text;
    }
}

static void write_lines_and_points(FILE *file, const PwFlat *flat, const PwObjLibrary *library,
                                   const PwFlatPart *part) {
    const PwIndexLists *lines = &part->data->lines;
    bool cloud = pw_geometry_is_cloud(part->geometry);
    if (lines->count || cloud) begin_part(file, flat, library, part);
    for (uint32_t i = 0; i < lines->count; i++) {
        fputs("\nl", file);
        for (uint32_t k = pw_lists_start(lines, i); k < pw_lists_start(lines, i + 1); k++)
            fprintf(file, " %u", pw_flat_vertex(flat, part, lines->indices[k]) + 1);
    }
    for (uint32_t i = 0; cloud && i < part->data->vertex_count; i++)
        fprintf(file, "\np %u", pw_flat_vertex(flat, part, i) + 1);
}

static void write_parts(FILE *file, const PwFlat *flat, const PwObjLibrary *library) {
    const PwFlatPart *parts = flat->parts.items;
    Firsts *firsts = pw_alloc(flat->parts.count, sizeof *firsts), next = {1, 1};
    fputs("# Written by Pickwire", file);
    if (*library->name) fprintf(file, "\nmtllib %s", library->name);
    write_vertices(file, flat);
    for (size_t i = 0; i < flat->parts.count; i++) {
        firsts[i] = next;
        write_attributes(file, &parts[i], &next);
    }
    for (uint32_t i = 0; i < flat->face_count; i++) {
        PwFlatElement face = flat->faces[i];
        if (!i || face.part != flat->faces[i - 1].part) begin_part(file, flat, library, face.part);
        write_face(file, flat, face, firsts[face.part - parts]);
    }
    for (size_t i = 0; i < flat->parts.count; i++) write_lines_and_points(file, flat, library, &parts[i]);
    fputc('\n', file);
    free(firsts);
}

bool pw_write_obj(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    PwFlat flat;
    PwObjLibrary library = {0};
    bool ok = pw_flatten(&flat, model, err) && pw_obj_library_plan(&library, model, &flat, destination->path, err);
    if (ok) write_parts(file, &flat, &library);
    // An OBJ that could not be written, which the caller reports, leaves the old one its materials.
    if (ok && fflush(file) == 0 && !ferror(file)) ok = pw_obj_library_write(&library, err);
    memcpy(destination->materials, library.name, sizeof library.name);
    pw_obj_library_free(&library);
    pw_flat_free(&flat);
    return ok;
}
