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
    PwLook *look; // NULL while the material is one that the model does not use.
    PwObjMapping *mapping;
    bool has_opacity;
    char *texture;       // The file of the material's map_Kd, or NULL.
    char *twins[2];      // Those of its map_d and map_Ka, which lose nothing if they are that same file.
    PwNameList left_out; // Keywords.
} Library;

static const char *const twin_keywords[] = {"map_d", "map_Ka"};

static void end_material(Library *library) {
    for (size_t i = 0; i < PW_COUNT(library->twins); i++) {
        if (library->twins[i] && (!library->texture || strcasecmp(library->twins[i], library->texture) != 0))
            pw_name_list_add_text(&library->left_out, twin_keywords[i]);
        free(library->twins[i]);
        library->twins[i] = NULL;
    }
    free(library->texture);
    library->texture = NULL;
    library->look = NULL;
}

static void begin_material(Library *library) {
    end_material(library);
    char *name = pw_lines_rest(&library->lines, 0);
    uint32_t number = pw_interner_find(library->used, name, strlen(name) + 1);
    free(name);
    library->look = number == PW_NONE ? NULL : &library->materials[number].look;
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
    PwObjMap map = pw_obj_read_map(lines);
    char **place = pw_lines_is(lines, 0, "map_kd")   ? &library->texture
                   : pw_lines_is(lines, 0, "map_d")  ? &library->twins[0]
                   : pw_lines_is(lines, 0, "map_ka") ? &library->twins[1]
                                                     : NULL;
    if (!map.file) return;
    if (!place) {
        leave_out(library);
        free(map.file);
        return;
    }
    free(*place);
    *place = map.file;
    if (place != &library->texture) return;
    *library->mapping = map.mapping;
    library->look->image =
        pw_reader_image_file(library->reader, lines->source->path, map.file, (PwWrap[]){map.wrap, map.wrap});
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
        if (!pw_lines_number(lines, PW_MIN(1 + k, lines->count - 1), &value)) return; // One stands for all three.
        c[k] = pw_tame(value);
    }
    // One colour is little to judge a range by, and a white of 2 is a bright one rather than a nearly black one.
    float full = PW_MAX(c[0], PW_MAX(c[1], c[2])) > 4 ? pw_colors_full_value(c, 3) : 1;
    for (int k = 0; k < 3; k++) c[k] = PW_CLAMP(c[k] / full, 0, 1);
    library->look->color = (PwColor){c[0], c[1], c[2], library->look->color.a};
    library->look->colored = true;
}

// `d` is the opacity and `Tr` its opposite. Exporters disagree on `Tr`, so `d` decides wherever it stands.
static void read_opacity(Library *library, bool is_d) {
    const PwLines *lines = &library->lines;
    double value;
    if ((!is_d && library->has_opacity) || !pw_lines_number(lines, lines->count - 1, &value)) return;
    float alpha = (float)PW_CLAMP(is_d ? value : 1 - value, 0, 1);
    library->look->color.a = alpha > 0 ? alpha : 1; // No exporter means a material that cannot be seen.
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
    if (!library->look) return;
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
        materials[i] = (PwFileMaterial){pw_interner_key(used, i), pw_look_default()};
        mappings[i] = (PwObjMapping){.scale = {1, 1}};
    }
    for (uint32_t i = 0; i < libraries->count; i++) read_files(&library, pw_interner_key(libraries, i));
    for (uint32_t i = 0; i < used->count; i++) {
        PwLook *look = &materials[i].look;
        look->colored |= look->color.a < 1;
        // Some exporters write black where a texture takes the colour's place.
        if (look->image != PW_NONE && look->color.r + look->color.g + look->color.b == 0)
            look->color = (PwColor){1, 1, 1, look->color.a};
        if (library.complete && !library.defined[i])
            pw_reader_warn(reader, "material '%.80s' is in none of its MTL files", materials[i].name);
    }
    pw_reader_leave_out(reader, "MTL maps and settings", &library.left_out);
    free(library.defined);
}
