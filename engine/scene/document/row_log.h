// A log of writes to some rows of one field, by which they are undone and redone.
//
// A lasso can relabel millions of points in one call, so the log is packed: a bit for each row among its neighbours,
// and the row's values before and after in the field's own type.
#pragma once
#include "base/array.h"
#include "geometry/mesh.h"

enum { PW_ROW_GROUP = 32 };

typedef struct PwRowGroup {
    uint32_t first, rows; // Bit i of `rows` stands for row first + i.
} PwRowGroup;

typedef struct PwRowLog {
    PwShared shared;
    PwScalar type; // With `width`, the field's when the rows were written.
    size_t width;
    bool created;         // The field was added for these writes...
    PwScalar type_before; // ...or had this type, which may have been too narrow for them.
    bool appended;        // So it may have a row more than once.
    PW_ARRAY(PwRowGroup) groups;
    PW_ARRAY(uint8_t) values; // For each row of each group in turn, its values before and after.
} PwRowLog;

// Gives the listed rows of a field the `width` numbers in `value`. A field that the mesh lacks is added, full of zeros,
// and one whose type can't hold the value is widened; otherwise it must have that width. The caller has checked that
// there is memory for a copy of the field. If `log` is not NULL, it gets a new reference to a log of what changed.
void pw_write_field_rows(PwMesh *mesh, PwDomain domain, const char *name, const PwIndices *rows, const double *value,
                         size_t width, PwRowLog **log);
// A bound on the bytes that such a write takes, its log included.
size_t pw_write_field_rows_needs(const PwMesh *mesh, PwDomain domain, const char *name, size_t rows,
                                 const double *value, size_t width);

// Undoes or redoes the writes. Rows that the field no longer has, or has in another width, are left alone.
void pw_row_log_play(const PwRowLog *log, PwMesh *mesh, PwDomain domain, const char *name, bool forwards);

// False, with nothing changed, if the two hold different types.
bool pw_row_log_append(PwRowLog **log, const PwRowLog *later);
// Takes out the rows for which `strikes` is true.
void pw_row_log_strike(PwRowLog **log, bool (*strikes)(const void *context, uint32_t row), const void *context);
bool pw_row_log_has_effect(const PwRowLog *log);
// Gives back the room that is not in use.
void pw_row_log_shrink(PwRowLog *log);

static inline size_t pw_row_log_size(const PwRowLog *log) {
    return sizeof *log + log->groups.capacity * sizeof(PwRowGroup) + log->values.capacity;
}
