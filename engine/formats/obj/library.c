#include "formats/obj/library.h"

#include "base/file.h"
#include "base/hash.h"
#include "formats/interner.h"
#include "formats/write/number.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>

// An MTL file's first line. Its fingerprint covers the OBJ's name and the rest of the file, so an edit shows.
#define SEAL "# Written by Pickwire %016" PRIx64 "\n"
enum { SEAL_LENGTH = 39, MAX_STEM = 200, MAX_ATTEMPTS = 1000 };

typedef struct Bytes {
    const char *begin;
    size_t size;
} Bytes;

static const char *obj_name(const PwObjLibrary *library) {
    const char *slash = strrchr(library->path, '/');
    return slash ? slash + 1 : library->path;
}

static void path_beside(const PwObjLibrary *library, const char *name, char path[PATH_MAX + PW_SIDE_NAME_SIZE]) {
    snprintf(path, PATH_MAX + PW_SIDE_NAME_SIZE, "%.*s%s", (int)(obj_name(library) - library->path), library->path,
             name);
}

// The format has no quoting: readers split names at blanks, cut them at '#' and take a leading dash for an option.
static void make_name(const PwObjLibrary *library, int attempt, const char *ending, char name[PW_SIDE_NAME_SIZE]) {
    const char *own = obj_name(library);
    size_t length = PW_MIN(strlen(own) - strlen(".obj"), (size_t)MAX_STEM);
    while (length && ((uint8_t)own[length] & 0xC0) == 0x80) length--; // Not within a character.
    for (size_t i = 0; i < length; i++) {
        bool unsafe = (uint8_t)own[i] <= ' ' || strchr("\"'#%:\\", own[i]) || (!i && own[i] == '-');
        name[i] = (char)(unsafe ? '_' : own[i]);
    }
    if (attempt > 1) length += (size_t)snprintf(name + length, PW_SIDE_NAME_SIZE - length, "-%d", attempt);
    snprintf(name + length, PW_SIDE_NAME_SIZE - length, "%s", ending);
}

static void make_seal(const PwObjLibrary *library, Bytes body, char seal[SEAL_LENGTH + 1]) {
    const char *name = obj_name(library);
    snprintf(seal, SEAL_LENGTH + 1, SEAL, pw_hash_bytes(pw_hash_bytes(0, name, strlen(name)), body.begin, body.size));
}

static bool is_sealed(const PwObjLibrary *library, const char *path) {
    size_t size = 0;
    char seal[SEAL_LENGTH + 1], *text = pw_file_read(path, &size, &(PwError){0});
    bool sealed = text && size >= SEAL_LENGTH;
    if (sealed) make_seal(library, (Bytes){text + SEAL_LENGTH, size - SEAL_LENGTH}, seal);
    sealed = sealed && memcmp(text, seal, SEAL_LENGTH) == 0;
    free(text);
    return sealed;
}

static bool holds(const char *path, Bytes bytes) {
    size_t size = 0;
    char *found = pw_file_stamp(path).size == bytes.size ? pw_file_read(path, &size, &(PwError){0}) : NULL;
    bool same = found && size == bytes.size && memcmp(found, bytes.begin, size) == 0;
    free(found);
    return same;
}

// The first name that is free, or whose file holds `image` already or, with no image, this OBJ's untouched materials.
static bool choose_name(const PwObjLibrary *library, const char *ending, const Bytes *image,
                        char name[PW_SIDE_NAME_SIZE], PwError *err) {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        char path[PATH_MAX + PW_SIDE_NAME_SIZE];
        struct stat status;
        make_name(library, attempt, ending, name);
        path_beside(library, name, path);
        if (lstat(path, &status) != 0) return true;
        if (S_ISREG(status.st_mode) && (image ? holds(path, *image) : is_sealed(library, path))) return true;
    }
    return pw_fail(err, "other files have all the names up to '%s'", name);
}

static bool put_beside(const PwObjLibrary *library, const char *name, Bytes bytes, PwError *err) {
    char path[PATH_MAX + PW_SIDE_NAME_SIZE];
    path_beside(library, name, path);
    return holds(path, bytes) || pw_file_write(path, bytes.begin, bytes.size, err);
}

static const char *ending_of(Bytes image) {
    static const char *const kinds[][2] = {{"\x89PNG", "png"}, {"\xFF\xD8", "jpg"}, {"BM", "bmp"}, {"GIF8", "gif"},
                                           {"8BPS", "psd"},    {"P5", "pgm"},       {"P6", "ppm"}, {"#?", "hdr"}};
    for (size_t i = 0; i < PW_COUNT(kinds); i++)
        if (strncmp(image.begin, kinds[i][0], strlen(kinds[i][0])) == 0) return kinds[i][1];
    return "tga"; // The one kind with no signature.
}

// An image is named after its contents, so that no save has to replace one.
static bool write_image(PwObjLibrary *library, uint32_t index, PwError *err) {
    if (index == PW_NONE || *library->images[index]) return true;
    const PwString *encoded = library->model->images.items[index]->encoded;
    if (!encoded) return pw_fail(err, "a texture that came from no file cannot be written");
    Bytes bytes = {encoded->chars, encoded->length};
    char ending[16], *name = library->images[index];
    snprintf(ending, sizeof ending, "-%08x.%s", (unsigned)pw_hash_bytes(0, bytes.begin, bytes.size), ending_of(bytes));
    return choose_name(library, ending, &bytes, name, err) && put_beside(library, name, bytes, err);
}

// Readers take an opacity of 0, and black under a texture, for values that were left unset: hence `least`.
static void write_channel(FILE *file, float value, float least) {
    char text[PW_NUMBER_SIZE];
    const char *end = pw_format_number(text, PW_CLAMP(value, least, 1), true);
    fprintf(file, " %.*s", (int)(end - text), text);
}

static void write_material(FILE *file, const PwObjLibrary *library, size_t number) {
    const float nearly_zero = 1e-4F;
    const PwLook *look = library->looks.items[number];
    const PwImage *image = look->image == PW_NONE ? NULL : library->model->images.items[look->image];
    PwColor color = look->colored ? look->color : (PwColor){1, 1, 1, 1};
    fprintf(file, "\nnewmtl material%zu", number + 1);
    if (look->colored || image) {
        fputs("\nKd", file);
        write_channel(file, color.r, image && color.g + color.b == 0 ? nearly_zero : 0);
        write_channel(file, color.g, 0);
        write_channel(file, color.b, 0);
        fputs("\nd", file);
        write_channel(file, color.a, nearly_zero);
    }
    if (image) {
        bool clamped = image->wrap[0] == PW_WRAP_CLAMP && image->wrap[1] == PW_WRAP_CLAMP;
        fprintf(file, "\nmap_Kd %s%s", clamped ? "-clamp on " : "", library->images[look->image]);
    }
    fputc('\n', file);
}

bool pw_obj_library_plan(PwObjLibrary *library, const PwModel *model, const PwFlat *flat, const char *path,
                         PwError *err) {
    *library = (PwObjLibrary){.model = model, .path = path};
    library->materials = pw_alloc(flat->parts.count, sizeof *library->materials);
    library->images = pw_alloc(model->images.count, sizeof *library->images);
    PwInterner distinct = {0};
    bool needed = false, ok = true;
    for (size_t i = 0; ok && i < flat->parts.count; i++) {
        const PwLook *look = &flat->parts.items[i].node->look;
        uint32_t key[] = {look->image, look->colored, look->colored ? pw_color_pack(look->color) : 0};
        library->materials[i] = pw_intern(&distinct, key, sizeof key);
        if (library->materials[i] == library->looks.count) pw_array_push(&library->looks, look);
        ok = library->materials[i] != PW_NONE || pw_fail(err, "not enough memory for the materials");
        needed |= look->colored || look->image != PW_NONE;
    }
    pw_interner_free(&distinct);
    return ok && (!needed || choose_name(library, ".mtl", NULL, library->name, err));
}

bool pw_obj_library_write(PwObjLibrary *library, PwError *err) {
    if (!*library->name) return true;
    for (size_t i = 0; i < library->looks.count; i++)
        if (!write_image(library, library->looks.items[i]->image, err)) return false;
    char *text = NULL, seal[SEAL_LENGTH + 1];
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file) return pw_fail(err, "not enough memory for the materials");
    fprintf(file, SEAL, (uint64_t)0);
    for (size_t i = 0; i < library->looks.count; i++) write_material(file, library, i);
    bool ok = !ferror(file);
    if (fclose(file) == 0 && ok && text) {
        make_seal(library, (Bytes){text + SEAL_LENGTH, size - SEAL_LENGTH}, seal);
        memcpy(text, seal, SEAL_LENGTH);
        ok = put_beside(library, library->name, (Bytes){text, size}, err);
    } else {
        ok = pw_fail(err, "not enough memory for the materials");
    }
    free(text);
    return ok;
}

void pw_obj_library_free(PwObjLibrary *library) {
    free((void *)library->looks.items);
    free(library->materials);
    free(library->images);
}
