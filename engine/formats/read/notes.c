// What a reader has to tell besides the model: warnings, what it left out, and the file's comments.
#include "formats/declaration.h"
#include "formats/read/reader.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 100 };

// `offset` is NULL for a warning that names no line.
static void warn(PwReader *reader, const uint64_t *offset, const char *format, va_list arguments) {
    if (reader->model->warnings.count >= MOST_WARNINGS) return;
    char cause[sizeof(PwError)];
    vsnprintf(cause, sizeof cause, format, arguments);
    PwFailure note = {0};
    PwSource source = reader->source;
    source.failure = &note;
    if (offset)
        pw_source_fail_line(&source, *offset, "%s", cause);
    else
        pw_source_fail(&source, "%s", cause);
    pw_array_push(&reader->model->warnings, pw_text_copy(note.error.message, strlen(note.error.message)));
}

void pw_reader_warn(PwReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(reader, NULL, format, arguments);
    va_end(arguments);
}

void pw_reader_warn_line(PwReader *reader, uint64_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(reader, &offset, format, arguments);
    va_end(arguments);
}

void pw_reader_warn_lines(PwReader *reader, PwLineTally tally, const char *what) {
    if (tally.count == 1) pw_reader_warn_line(reader, tally.first, "%s", what);
    if (tally.count > 1)
        pw_reader_warn_line(reader, tally.first, "%s (the first of %llu)", what, (unsigned long long)tally.count);
}

void pw_reader_warn_short_faces(PwReader *reader, uint32_t count) {
    if (count)
        pw_reader_warn(reader, "faces with fewer than 3 vertices keep their numbers, but show nothing: %u", count);
}

static void append(PwNoteText *text, const char *const *pieces, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (const char *c = pieces[i]; *c; c++) pw_array_push(text, *c);
}

void pw_reader_note_unshown(PwReader *reader, const char *what) {
    append(&reader->left_out, (const char *[]){reader->left_out.count ? "; " : "", what}, 2);
}

void pw_reader_leave_out(PwReader *reader, const char *what, const PwNameList *names) {
    if (!*names->text) return;
    pw_reader_warn(reader, "%s are left out: %s", what, names->text);
    pw_reader_note_unshown(reader, what);
    append(&reader->left_out, (const char *[]){" ", names->text}, 2);
}

bool pw_reader_heed_comment(PwReader *reader, const char *comment) {
    PwModel *model = reader->model;
    PwDeclaration declared;
    if (!pw_declaration_read(comment, &declared)) return false;
    bool has_unit = declared.meters_per_unit > 0 && model->meters_per_unit == 0,
         has_axis = pw_length(declared.up) > 0 && pw_length(model->up) == 0;
    if (has_unit) model->meters_per_unit = declared.meters_per_unit;
    if (has_axis) model->up = declared.up;
    return has_unit || has_axis;
}

void pw_reader_keep_comment(PwReader *reader, const char *keyword, const char *text) {
    append(&reader->comments, (const char *[]){keyword, *text ? " " : "", text, "\n"}, 4);
}

static char *text_of(const PwNoteText *text) { return text->count ? pw_text_copy(text->items, text->count) : NULL; }

void pw_reader_attach_notes(PwReader *reader) {
    if (!reader->model->geometries.count) return;
    PwMeshData *data = &reader->model->geometries.items[0]->data;
    data->comments = text_of(&reader->comments);
    data->left_out = text_of(&reader->left_out);
}
