#include "formats/write/beside.h"

#include "base/hash.h"
#include "formats/write/png.h"
#include "platform/os/file.h"
#include "platform/os/folder.h"

#include <inttypes.h>

// A text file's first line. Its fingerprint covers the model's name and the rest of the file, so an edit shows.
#define SEAL "# Written by Pickwire %016" PRIx64 "\n"
enum { SEAL_LENGTH = 39, MAX_STEM = 200, MAX_ATTEMPTS = 1000 };

typedef struct Bytes {
    const char *begin;
    size_t size;
} Bytes;

static const char *own_name(const char *model) { return model + pw_folder_length(model); }

static void path_beside(const char *model, const char *name, char path[PW_PATH_SIZE + PW_SIDE_NAME_SIZE]) {
    snprintf(path, PW_PATH_SIZE + PW_SIDE_NAME_SIZE, "%.*s%s", (int)(own_name(model) - model), model, name);
}

// The formats have no quoting: readers split names at blanks, cut them at '#' and take a leading dash for an option.
static void make_name(const char *model, int attempt, const char *ending, char name[PW_SIDE_NAME_SIZE]) {
    const char *own = own_name(model);
    size_t length = PW_MIN((size_t)(strrchr(own, '.') - own), (size_t)MAX_STEM);
    while (length && ((uint8_t)own[length] & 0xC0) == 0x80) length--; // Not within a character.
    for (size_t i = 0; i < length; i++) {
        bool unsafe = (uint8_t)own[i] <= ' ' || strchr("\"'#%:\\", own[i]) || (!i && own[i] == '-');
        name[i] = (char)(unsafe ? '_' : own[i]);
    }
    if (attempt > 1) length += (size_t)snprintf(name + length, PW_SIDE_NAME_SIZE - length, "-%d", attempt);
    snprintf(name + length, PW_SIDE_NAME_SIZE - length, "%s", ending);
}

static void make_seal(const char *model, Bytes body, char seal[SEAL_LENGTH + 1]) {
    const char *name = own_name(model);
    snprintf(seal, SEAL_LENGTH + 1, SEAL, pw_hash_bytes(pw_hash_bytes(0, name, strlen(name)), body.begin, body.size));
}

static bool is_sealed(const char *model, const char *path) {
    size_t size = 0;
    char seal[SEAL_LENGTH + 1], *text = pw_file_read(path, &size, &(PwError){0});
    bool sealed = text && size >= SEAL_LENGTH;
    if (sealed) make_seal(model, (Bytes){text + SEAL_LENGTH, size - SEAL_LENGTH}, seal);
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

// The first name that is free, or whose file holds `image` already or, with no image, this model's untouched text.
static bool choose_name(const char *model, const char *ending, const Bytes *image, char name[PW_SIDE_NAME_SIZE],
                        PwError *err) {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        char path[PW_PATH_SIZE + PW_SIDE_NAME_SIZE];
        make_name(model, attempt, ending, name);
        path_beside(model, name, path);
        PwFileInfo found = pw_file_info(path, false);
        if (found.kind == PW_FILE_MISSING) return true;
        if (found.kind == PW_FILE_REGULAR && (image ? holds(path, *image) : is_sealed(model, path))) return true;
    }
    return pw_fail(err, "other files have all the names up to '%s'", name);
}

static bool put_beside(const char *model, const char *name, Bytes bytes, PwError *err) {
    char path[PW_PATH_SIZE + PW_SIDE_NAME_SIZE];
    path_beside(model, name, path);
    return holds(path, bytes) || pw_file_write(path, bytes.begin, bytes.size, err);
}

static const char *ending_of(Bytes image) {
    static const char *const kinds[][2] = {{"\x89PNG", "png"}, {"\xFF\xD8", "jpg"}, {"BM", "bmp"},
                                           {"GIF8", "gif"},    {"8BPS", "psd"},     {"P5", "pgm"},
                                           {"P6", "ppm"},      {"#?", "hdr"},       {"RIFF", "webp"}};
    for (size_t i = 0; i < PW_COUNT(kinds); i++)
        if (strncmp(image.begin, kinds[i][0], strlen(kinds[i][0])) == 0) return kinds[i][1];
    return "tga"; // The one kind with no signature.
}

static bool put_image(const char *model, Bytes bytes, char name[PW_SIDE_NAME_SIZE], PwError *err) {
    char ending[16];
    snprintf(ending, sizeof ending, "-%08x.%s", (unsigned)pw_hash_bytes(0, bytes.begin, bytes.size), ending_of(bytes));
    return choose_name(model, ending, &bytes, name, err) && put_beside(model, name, bytes, err);
}

bool pw_write_image_beside(const char *model, const PwImage *image, char name[PW_SIDE_NAME_SIZE], PwError *err) {
    if (image->encoded) return put_image(model, (Bytes){image->encoded->chars, image->encoded->length}, name, err);
    PwBytes png = {0};
    pw_put_png(&png, image->pixels, image->width, image->height, true);
    bool ok = png.exhausted ? pw_fail(err, "not enough memory to write a texture")
                            : put_image(model, (Bytes){(const char *)png.items, png.count}, name, err);
    free(png.items);
    return ok;
}

bool pw_name_text_beside(const char *model, const char *ending, char name[PW_SIDE_NAME_SIZE], PwError *err) {
    return choose_name(model, ending, NULL, name, err);
}

bool pw_write_text_beside(const char *model, const char *name, const char *text, size_t size, PwError *err) {
    char *sealed = pw_try_alloc(SEAL_LENGTH + size + 1, 1);
    if (!sealed) return pw_fail(err, "not enough memory to write '%s'", name);
    make_seal(model, (Bytes){text, size}, sealed);
    memcpy(sealed + SEAL_LENGTH, text, size);
    bool ok = put_beside(model, name, (Bytes){sealed, SEAL_LENGTH + size}, err);
    free(sealed);
    return ok;
}
