#include "formats/obj/materials.h"

#include "formats/obj/map.h"
#include "formats/read/colors.h"
#include "formats/read/lines.h"

#include <strings.h>

typedef struct Library {
    PwReader *reader;
    const PwInterner *used;
    PwFileMaterial *materials;
    PwObjMapping *mappings;
    bool *defined;
    bool complete; // Every MTL file could be read.

    PwLines lines;
    PwMaterial *material; // NULL while the material is one that the model does not use.
    PwObjMapping *mapping;
    bool has_opacity;
    PwObjMap texture, mask, ambient; // The material's map_Kd, map_d and map_Ka.
    PwNameList left_out;             // Keywords.
} Library;

// Exporters often name the texture again, for its alpha or as the ambient colour.
static bool adds_to_texture(const Library *library, const PwObjMap *map) {
    return map->file && (!library->texture.file || strcasecmp(map->file, library->texture.file) != 0);
}

static bool is_same_mapping(const PwObjMapping *a, const PwObjMapping *b) {
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->offset[0] == b->offset[0] &&
           a->offset[1] == b->offset[1];
}

// The mask becomes the texture's alpha, so the two must lie on the faces in the same way.
static void end_material(Library *library) {
    const PwObjMap *first = library->texture.file ? &library->texture : &library->mask;
    bool has_mask = adds_to_texture(library, &library->mask),
         mask_fits = is_same_mapping(&first->mapping, &library->mask.mapping);
    if (has_mask && !mask_fits) pw_name_list_add_text(&library->left_out, "map_d");
    if (adds_to_texture(library, &library->ambient)) pw_name_list_add_text(&library->left_out, "map_Ka");
    if (library->material && first->file) {
        *library->mapping = first->mapping;
        library->material->image = pw_reader_masked_image(
            library->reader, library->lines.source->path, library->texture.file,
            has_mask && mask_fits ? library->mask.file : NULL, (PwWrap[]){first->wrap, first->wrap});
    }
    free(library->texture.file);
    free(library->mask.file);
    free(library->ambient.file);
    library->texture = library->mask = library->ambient = (PwObjMap){0};
    library->material = NULL;
}

static void begin_material(Library *library) {
    end_material(library);
    char *name = pw_lines_rest(&library->lines, 0);
    uint32_t number = pw_interner_find(library->used, name, strlen(name) + 1);
    free(name);
    library->material = number == PW_NONE ? NULL : &library->materials[number].material;
    library->has_opacity = false;
    if (number == PW_NONE) return;
    library->defined[number] = true;
    library->mapping = &library->mappings[number];
}

static void leave_out(Library *library) {
    const char *keyword = pw_lines_text(&library->lines, 0);
    pw_name_list_add(&library->left_out, keyword, strcspn(keyword, " \t\r\n"));
}

static bool is_map(const PwLines *lines) {
    static const char *const others[] = {"bump", "disp", "decal", "refl", "norm"};
    for (size_t i = 0; i < PW_COUNT(others); i++)
        if (pw_lines_is(lines, 0, others[i])) return true;
    return strncasecmp(pw_lines_text(lines, 0), "map_", 4) == 0;
}

static void read_map(Library *library) {
    const PwLines *lines = &library->lines;
    PwObjMap *place = pw_lines_is(lines, 0, "map_kd")   ? &library->texture
                      : pw_lines_is(lines, 0, "map_d")  ? &library->mask
                      : pw_lines_is(lines, 0, "map_ka") ? &library->ambient
                                                        : NULL;
    if (place) {
        free(place->file);
        *place = pw_obj_read_map(lines);
    } else if (lines->count > 1) {
        leave_out(library);
    }
}

static void read_color(Library *library) {
    const PwLines *lines = &library->lines;
    if (pw_lines_is(lines, 1, "spectral") || pw_lines_is(lines, 1, "xyz")) {
        pw_name_list_add_text(&library->left_out, "Kd that is not RGB");
        return;
    }
    float c[3];
    for (uint32_t k = 0; k < 3; k++) {
        double value;
        if (!pw_lines_number(lines, PW_MIN(1 + k, lines->count - 1), &value)) return; // A single value is a grey.
        c[k] = pw_tame(value);
    }
    // One colour says little about its range, so a value such as 2 is taken as too bright, not as 2 out of 255.
    float full = PW_MAX(c[0], PW_MAX(c[1], c[2])) > 4 ? pw_colors_full_value(c, 3) : 1;
    for (int k = 0; k < 3; k++) c[k] = PW_CLAMP(c[k] / full, 0, 1);
    library->material->color = (PwColor){c[0], c[1], c[2], library->material->color.a};
    library->material->colored = true;
}

// `d` is the opacity and `Tr` its opposite. Exporters disagree on `Tr`, so `d` decides wherever it stands.
static void read_opacity(Library *library, bool is_d) {
    const PwLines *lines = &library->lines;
    double value;
    if ((!is_d && library->has_opacity) || !pw_lines_number(lines, lines->count - 1, &value)) return;
    float alpha = (float)PW_CLAMP(is_d ? value : 1 - value, 0, 1);
    library->material->color.a = alpha > 0 ? alpha : 1; // Exporters write zero when they mean opaque.
    library->has_opacity = is_d;
}

static bool is_zero(const PwLines *lines) {
    for (uint32_t i = 1; i < lines->count; i++)
        if (lines->tokens[i].number != 0) return false;
    return true;
}

static void read_line(Library *library) {
    const PwLines *lines = &library->lines;
    if (pw_lines_is(lines, 0, "newmtl")) begin_material(library);
    if (!library->material) return;
    if (is_map(lines)) read_map(library);
    if (lines->count < 2) return;
    if (pw_lines_is(lines, 0, "kd")) read_color(library);
    if (pw_lines_is(lines, 0, "d") || pw_lines_is(lines, 0, "tr")) read_opacity(library, pw_lines_is(lines, 0, "d"));
    if ((pw_lines_is(lines, 0, "ke") || pw_lines_is(lines, 0, "pm")) && !is_zero(lines)) leave_out(library);
}

static void read_file(Library *library, const char *name) {
    PwReader *reader = library->reader;
    PwFailure failure = {0};
    PwSource source = {.path = pw_reader_depend(reader, pw_side_path(reader->source.path, name)),
                       .progress = reader->source.progress,
                       .failure = &failure};
    if (pw_source_open(&source) && pw_lines_open(&library->lines, &source, 0))
        while (pw_lines_next(&library->lines)) read_line(library);
    end_material(library);
    pw_lines_close(&library->lines);
    pw_source_close(&source);
    if (!failure.failed) return;
    library->complete = false;
    pw_reader_warn(reader, "materials are left out: %s", failure.error.message);
}

// Names may hold spaces, so the line is split only after ".mtl".
static void read_files(Library *library, const char *names) {
    while (*names) {
        const char *end = names;
        while (*end && !(end - names > 4 && pw_is_blank(*end) && strncasecmp(end - 4, ".mtl", 4) == 0)) end++;
        bool quoted = end - names > 2 && *names == '"' && end[-1] == '"';
        char *name = pw_text_copy(names + quoted, (size_t)(end - names) - 2 * (size_t)quoted);
        read_file(library, name);
        free(name);
        names = end + strspn(end, " \t");
    }
}

void pw_obj_read_materials(PwReader *reader, const PwInterner *libraries, const PwInterner *used,
                           PwFileMaterial *materials, PwObjMapping *mappings) {
    if (!used->count) return;
    Library library = {
        .reader = reader, .used = used, .materials = materials, .mappings = mappings, .complete = libraries->count > 0};
    library.defined = pw_alloc(used->count, sizeof(bool));
    for (uint32_t i = 0; i < used->count; i++) {
        materials[i] = (PwFileMaterial){pw_interner_key(used, i), pw_material_default()};
        mappings[i] = (PwObjMapping){.scale = {1, 1}};
    }
    for (uint32_t i = 0; i < libraries->count; i++) read_files(&library, pw_interner_key(libraries, i));
    for (uint32_t i = 0; i < used->count; i++) {
        PwMaterial *material = &materials[i].material;
        material->colored |= material->color.a < 1;
        // Some exporters write black where a texture takes the colour's place.
        if (material->image != PW_NONE && material->color.r + material->color.g + material->color.b == 0)
            material->color = (PwColor){1, 1, 1, material->color.a};
        if (library.complete && !library.defined[i])
            pw_reader_warn(reader, "material '%.80s' is in none of its MTL files", materials[i].name);
    }
    pw_reader_leave_out(reader, "MTL maps and settings", &library.left_out);
    free(library.defined);
}
