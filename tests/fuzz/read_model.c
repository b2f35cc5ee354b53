// A libFuzzer target for the reader of the format that ENDING names. What it reads must also survive every writer, and
// come back from a saved scene with as many nodes.
//
// What follows SEPARATOR in an input is the one side file that every name leads to, so no other file is ever opened.
#include "formats/read/reader.h"
#include "formats/write/writers.h"

#include <unistd.h>

#ifndef ENDING
#define ENDING "obj"
#endif
#define SEPARATOR "\n--side file--\n"

enum { LARGEST_WRITTEN = 20000 };

static char folder[] = "/tmp/pickwire-fuzz-XXXXXX", side_file[sizeof folder + 16];

// These two stand in for the engine's own: images have a library's decoder, which is not what is tested here.
char *pw_side_path(const char *owner, const char *name) {
    (void)owner;
    const char *path = strcmp(name, ".") == 0 ? folder : side_file;
    return pw_text_copy(path, strlen(path));
}

bool pw_bitmap_decode(PwBitmap *out, const void *bytes, size_t size, bool upright, PwError *err) {
    (void)bytes, (void)upright;
    *out = (PwBitmap){0};
    return pw_fail(err, "%zu bytes are not decoded", size);
}

static void remove_folder(void) {
    remove(side_file);
    rmdir(folder);
}

// Returns the size of the model itself.
static size_t split_off_side_file(const uint8_t *bytes, size_t size) {
    if (!*side_file) {
        if (!mkdtemp(folder) || atexit(remove_folder)) abort();
        snprintf(side_file, sizeof side_file, "%s/side.bin", folder);
    }
    remove(side_file);
    for (size_t at = 0, length = strlen(SEPARATOR); at + length <= size; at++) {
        if (bytes[at] != '\n' || memcmp(bytes + at, SEPARATOR, length) != 0) continue;
        FILE *file = fopen(side_file, "wb");
        if (!file) abort();
        fwrite(bytes + at + length, 1, size - at - length, file);
        fclose(file);
        return at;
    }
    return size;
}

static uint64_t weight_of(const PwModel *model) {
    uint64_t weight = model->triangles;
    for (size_t i = 0; i < model->nodes.count; i++) {
        uint32_t geometry = model->nodes.items[i].geometry;
        weight += 1 + (geometry == PW_NONE ? 0 : model->geometries.items[geometry]->data.vertex_count);
    }
    return weight;
}

// A writer is only ever given JSON that the engine has encoded itself, never a file's own unchecked text.
static void drop_extras(PwModel *model) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        free(model->nodes.items[i].extras);
        model->nodes.items[i].extras = NULL;
    }
}

typedef bool (*Writer)(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);

static void write_and_read(const PwModel *model, Writer write, const char *name) {
    char path[sizeof folder + PW_SIDE_NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    PwDestination destination = {.path = path};
    char *bytes = NULL;
    size_t size = 0;
    PwError err;
    FILE *file = open_memstream(&bytes, &size);
    bool written = write(file, model, &destination, &err);
    fclose(file);
    pw_strings_free(&destination.warnings);
    snprintf(path, sizeof path, "%s/%s", folder, destination.materials);
    if (*destination.materials) remove(path);
    PwModel again = {0};
    if (written && !pw_model_read(&again, name, &(PwReadOptions){.bytes = bytes, .size = size}, &err)) {
        fprintf(stderr, "what was written does not load: %s\n", err.message);
        abort();
    }
    if (write == pw_write_glb && again.nodes.count != model->nodes.count) abort();
    pw_model_free(&again);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    PwModel model;
    PwError err;
    PwReadOptions options = {.bytes = bytes, .size = split_off_side_file(bytes, size)};
    if (pw_model_read(&model, "model." ENDING, &options, &err) && weight_of(&model) < LARGEST_WRITTEN) {
        drop_extras(&model);
        for (size_t i = 0; i < model.nodes.count; i++)
            model.nodes.items[i].crease_angle = 30; // So normals are written.
        write_and_read(&model, pw_write_glb, "again.glb");
        write_and_read(&model, pw_write_obj, "again.obj");
        write_and_read(&model, pw_write_ply, "again.ply");
        write_and_read(&model, pw_write_stl, "again.stl");
        write_and_read(&model, pw_write_vtp, "again.vtp");
        write_and_read(&model, pw_write_las, "again.las");
    }
    pw_model_free(&model);
    return 0;
}
