#include "formats/obj/materials.h"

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
} Library;

static void begin_material(Library *library) {
    char *name = pw_lines_rest(&library->lines, 0);
    uint32_t number = pw_interner_find(library->used, name, strlen(name) + 1);
    free(name);
    library->look = number == PW_NONE ? NULL : &library->materials[number].look;
    library->has_opacity = false;
    if (number == PW_NONE) return;
    library->defined[number] = true;
    library->mapping = &library->mappings[number];
}

static float channel(const PwLines *lines, uint32_t i) {
    double value = lines->tokens[PW_MIN(i, lines->count - 1)].number; // One value stands for all three.
    return (float)PW_CLAMP(value, 0, 1);
}

// Options come first, each a dash and a word with its values; the rest of the line is the file's name.
static void read_texture(Library *library) {
    const PwLines *lines = &library->lines;
    PwWrap wrap = PW_WRAP_REPEAT;
    uint32_t last = 0;
    while (last + 3 < lines->count && *pw_lines_text(lines, last + 1) == '-') {
        if (pw_lines_is(lines, last + 1, "-clamp") && pw_lines_is(lines, last + 2, "on")) wrap = PW_WRAP_CLAMP;
        uint32_t option = last + 1;
        for (last += 2; last + 2 < lines->count && lines->tokens[last + 1].kind != PW_TOKEN_WORD;) last++;
        double *values = pw_lines_is(lines, option, "-s")   ? library->mapping->scale
                         : pw_lines_is(lines, option, "-o") ? library->mapping->offset
                                                            : NULL;
        for (uint32_t i = 0; values && i < 2 && option + i < last; i++)
            pw_lines_number(lines, option + 1 + i, &values[i]);
    }
    char *text = pw_lines_rest(lines, last), *name = text;
    size_t length = strlen(name);
    if (length > 2 && name[0] == '"' && name[length - 1] == '"') name++ [length - 1] = 0;
    if (length)
        library->look->image = pw_reader_image_file(library->reader, lines->source->path, name, (PwWrap[]){wrap, wrap});
    free(text);
}

static void read_line(Library *library) {
    const PwLines *lines = &library->lines;
    if (pw_lines_is(lines, 0, "newmtl")) begin_material(library);
    PwLook *look = library->look;
    if (!look || lines->count < 2) return;
    bool opacity = pw_lines_is(lines, 0, "d"), color = pw_lines_is(lines, 0, "kd");
    if (pw_lines_is(lines, 0, "map_kd")) {
        read_texture(library);
    } else if (lines->tokens[lines->count - 1].kind == PW_TOKEN_WORD) {
        if (color || opacity) pw_lines_expected(lines, lines->count - 1, "a number");
    } else if (color) {
        look->color = (PwColor){channel(lines, 1), channel(lines, 2), channel(lines, 3), look->color.a};
        look->colored = true;
    } else if (opacity || (pw_lines_is(lines, 0, "tr") && !library->has_opacity)) {
        float value = channel(lines, lines->count - 1), alpha = opacity ? value : 1 - value;
        // Exporters disagree on which end means opaque, and none means a material that cannot be seen.
        look->color.a = alpha > 0 ? alpha : 1;
        look->colored |= look->color.a < 1;
        library->has_opacity = opacity;
    }
}

static void read_file(Library *library, const char *name) {
    PwReader *reader = library->reader;
    PwFailure failure = {0};
    PwSource source = {.path = pw_reader_depend(reader, pw_side_path(reader->source.path, name)),
                       .progress = reader->source.progress,
                       .failure = &failure};
    library->look = NULL;
    if (pw_source_open(&source) && pw_lines_open(&library->lines, &source, 0))
        while (pw_lines_next(&library->lines)) read_line(library);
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
        // Some exporters write black where a texture takes the colour's place.
        if (look->image != PW_NONE && look->color.r + look->color.g + look->color.b == 0)
            look->color = (PwColor){1, 1, 1, look->color.a};
        if (library.complete && !library.defined[i])
            pw_reader_warn(reader, "material '%.80s' is in none of its MTL files", materials[i].name);
    }
    free(library.defined);
}
