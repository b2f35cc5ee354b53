#include "formats/write/comments.h"

#include "formats/declaration.h"
#include "formats/interner.h"

static bool is_near(double a, double b) { return fabs(a - b) < 1e-6; }

static bool is_still_true(const char *line, const PwTransform *transform) {
    PwDeclaration declared;
    if (!pw_declaration_read(line, &declared)) return true;
    for (int axis = 0; axis < 3; axis++) {
        PwVec3 row = transform->rows[axis];
        if (declared.meters_per_unit > 0 && !is_near(pw_length(row), 1)) return false;
        if (!is_near(pw_dot(pw_normalize(row), declared.up), declared.up.v[axis])) return false;
    }
    return true;
}

void pw_write_comments(FILE *file, const PwFlat *flat, PwDestination *destination,
                       void (*write)(FILE *file, const char *line, size_t length)) {
    PwInterner seen = {0};
    size_t total = 0;
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        uint32_t known = seen.count;
        if (!part->data->comments || pw_intern_text(&seen, part->data->comments) < known) continue;
        for (const char *line = part->data->comments, *end; (end = strchr(line, '\n')); line = end + 1) {
            int length = (int)(end - line);
            total += (size_t)length + 1;
            if (total > PW_MAX_SAVED_COMMENTS) break;
            if (is_still_true(line, &part->transform))
                write(file, line, (size_t)length);
            else
                pw_destination_warn(destination, "'%.*s' is left out, as the model has been scaled or turned",
                                    PW_MIN(length, 80), line);
        }
    }
    if (total > PW_MAX_SAVED_COMMENTS)
        pw_destination_warn(destination, "the comments after the first %u bytes are left out", PW_MAX_SAVED_COMMENTS);
    pw_interner_free(&seen);
}
