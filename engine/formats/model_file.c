#include "formats/model_file.h"

#include "formats/read/reader.h"
#include "formats/write/writers.h"
#include "platform/os/file.h"

#include <stdarg.h>
#include <strings.h>

enum { MOST_WARNINGS = 100 };

typedef struct Format {
    const char *ending;
    bool (*read)(PwReader *reader);
    bool (*write)(FILE *file, const PwModel *model, PwDestination *destination, PwError *err);
} Format;

static const Format formats[] = {
    {".glb", pw_read_gltf, pw_write_glb}, {".obj", pw_read_obj, pw_write_obj}, {".ply", pw_read_ply, pw_write_ply},
    {".stl", pw_read_stl, pw_write_stl},  {".vtp", pw_read_vtk, pw_write_vtp}, {".las", pw_read_las, pw_write_las},
    {".gltf", pw_read_gltf, NULL},        {".off", pw_read_off, NULL},         {".3mf", pw_read_3mf, NULL},
    {".dae", pw_read_imported, NULL},     {".fbx", pw_read_imported, NULL},    {".vtk", pw_read_vtk, NULL},
    {".vtu", pw_read_vtk, NULL},          {".vts", pw_read_vtk, NULL},         {".vtr", pw_read_vtk, NULL},
    {".vti", pw_read_vtk, NULL},          {".pvtp", pw_read_vtk, NULL},        {".pvtu", pw_read_vtk, NULL},
    {".pvd", pw_read_vtk, NULL},          {".laz", pw_read_las, NULL},         {".pcd", pw_read_pcd, NULL},
    {".xyz", pw_read_xyz, NULL},          {".pts", pw_read_xyz, NULL},
};

const char *pw_model_ending(size_t index) { return index < PW_COUNT(formats) ? formats[index].ending : NULL; }

static const Format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < PW_COUNT(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0) return &formats[i];
    return NULL;
}

static bool fail_ending(const char *path, bool writing, PwError *err) {
    char endings[256];
    int length = 0;
    for (size_t i = 0; i < PW_COUNT(formats); i++)
        if (formats[i].write || !writing)
            length +=
                snprintf(endings + length, sizeof endings - (size_t)length, "%s%s", i ? ", " : "", formats[i].ending);
    return pw_fail(err, "%s: this format is not supported; the name must end in one of %s", path, endings);
}

bool pw_model_read(PwModel *model, const char *path, const PwReadOptions *options, PwError *err) {
    const Format *format = format_of(path);
    *model = (PwModel){0};
    return format ? pw_reader_run(format->read, model, path, options, err) : fail_ending(path, false, err);
}

void pw_destination_warn(PwDestination *destination, const char *format, ...) {
    char cause[sizeof(PwError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    PwError note;
    pw_fail(&note, "%s: %s", destination->path, cause);
    PwStrings *warnings = &destination->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], note.message) == 0) return;
    if (warnings->count < MOST_WARNINGS) pw_array_push(warnings, pw_text_copy(note.message, strlen(note.message)));
}

// A user who saves a model may take the new file for a copy of the old one.
static void warn_of_source_files(const Format *format, const PwModel *model, PwDestination *destination) {
    bool has_comments = format->write == pw_write_ply || format->write == pw_write_obj;
    for (size_t i = 0; i < model->geometries.count; i++) {
        const PwMeshData *data = &model->geometries.items[i]->data;
        if (data->left_out)
            pw_destination_warn(destination, "what the load left out is not saved either: %s", data->left_out);
        if (data->comments && !has_comments)
            pw_destination_warn(destination, "this format cannot hold the comments of the file that was loaded");
        if (data->las_envelope && format->write != pw_write_las && format->write != pw_write_glb)
            pw_destination_warn(destination, "this format cannot hold a LAS file's header, with its coordinate system");
    }
}

typedef struct Writing {
    const Format *format;
    const PwModel *model;
    PwDestination *destination;
} Writing;

static bool write_model(FILE *file, void *context, PwError *err) {
    const Writing *writing = context;
    PwError cause;
    return writing->format->write(file, writing->model, writing->destination, &cause) ||
           pw_fail(err, "%s: %s", writing->destination->path, cause.message);
}

bool pw_model_write(const PwModel *model, PwDestination *destination, PwError *err) {
    const char *path = destination->path;
    Writing writing = {format_of(path), model, destination};
    if (!writing.format || !writing.format->write) return fail_ending(path, true, err);
    warn_of_source_files(writing.format, model, destination);
    return pw_file_replace(path, write_model, &writing, err);
}
