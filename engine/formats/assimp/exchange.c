// How a model gets from the child to the parent. The answer is a list of notes, each a kind and a text with a zero
// byte after it. If the file was read, the letter MODEL, a Declared and a saved scene follow.
#include "formats/assimp/exchange.h"

#include "formats/read/lines.h"
#include "formats/write/writers.h"
#include "platform/os/child.h"
#include "platform/os/file.h"

// What Assimp may take: a base, and more for each megabyte of the file. FBX files are compressed.
enum { BASE_SECONDS = 10, SECONDS_A_MEGABYTE = 5, BASE_MEGABYTES = 1024, MEGABYTES_A_MEGABYTE = 400 };

enum { SIDE_FILE = 'F', WARNING = 'W', LEFT_OUT = 'L', PROBLEM = 'E', MODEL = 'M' };

typedef struct Declared {
    double meters_per_unit;
    PwVec3 up;
} Declared;

static void send_note(FILE *channel, char kind, const char *text) {
    fputc(kind, channel);
    fwrite(text, 1, strlen(text) + 1, channel);
}

void pw_answer_with_model(const char *path, bool ignore_material_colors) {
    double megabytes = (double)pw_file_stamp(path).size / (1 << 20);
    FILE *channel = pw_child_begin(BASE_SECONDS + SECONDS_A_MEGABYTE * megabytes,
                                   BASE_MEGABYTES + MEGABYTES_A_MEGABYTE * megabytes);
    PwModel model;
    PwError err;
    PwReadOptions options = {.ignore_material_colors = ignore_material_colors};
    bool ok = pw_reader_run(pw_read_with_assimp, &model, path, &options, &err);
    for (size_t i = 0; i < model.side_files.count; i++) send_note(channel, SIDE_FILE, model.side_files.items[i]);
    for (size_t i = 0; i < model.warnings.count; i++) send_note(channel, WARNING, model.warnings.items[i]);
    if (ok) {
        const char *left_out = model.geometries.items[0]->data.left_out;
        if (left_out) send_note(channel, LEFT_OUT, left_out);
        fputc(MODEL, channel);
        fwrite(&(Declared){model.meters_per_unit, model.up}, sizeof(Declared), 1, channel);
        if (!pw_write_glb(channel, &model, NULL, &err)) _Exit(EXIT_FAILURE);
    } else {
        send_note(channel, PROBLEM, err.message);
    }
    pw_child_end(channel);
}

// Returns how many bytes the notes take.
static size_t read_notes(PwReader *reader, const PwAnswer *answer) {
    const char *at = answer->items, *end = at + answer->count, *zero;
    for (; at < end && *at != MODEL && (zero = memchr(at + 1, 0, (size_t)(end - at - 1))); at = zero + 1) {
        if (*at == PROBLEM && !atomic_exchange(&reader->source.failure->failed, true))
            pw_fail(&reader->source.failure->error, "%s", at + 1);
        for (const char *c = at + 1; *at == LEFT_OUT && c < zero; c++) pw_array_push(&reader->left_out, *c);
        PwStrings *list = *at == SIDE_FILE ? &reader->model->side_files : &reader->model->warnings;
        if (*at != LEFT_OUT) pw_array_push(list, pw_text_copy(at + 1, (size_t)(zero - at - 1)));
    }
    return (size_t)(at - answer->items);
}

static bool read_answer(PwReader *reader, const PwAnswer *answer) {
    Declared declared;
    size_t scene = read_notes(reader, answer) + 1 + sizeof declared;
    if (scene > answer->count) return false;
    memcpy(&declared, answer->items + scene - sizeof declared, sizeof declared);
    reader->source.bytes = (const uint8_t *)answer->items + scene;
    reader->source.size = answer->count - scene;
    bool ok = pw_read_gltf(reader);
    reader->source.bytes = NULL;
    reader->model->saved = false;
    reader->model->meters_per_unit = declared.meters_per_unit;
    reader->model->up = declared.up;
    return ok;
}

bool pw_read_imported(PwReader *reader) {
    const PwSource *source = &reader->source;
    if (pw_text_start(source) < 0) return false;
    PwChildJob job = {.arguments = {PW_IMPORT_MODEL_OPTION, source->path,
                                    reader->options.ignore_material_colors ? "ignore-material-colors" : NULL},
                      .cancelled = &source->progress->cancelled};
    PwAnswer answer = {0};
    PwError err;
    bool ok =
        pw_child_run(&job, &answer, &err) ? read_answer(reader, &answer) : pw_source_fail(source, "%s", err.message);
    free(answer.items);
    return ok;
}
