// The header and the variable-length records of a LAS file that is being written.
#pragma once
#include "formats/las/envelope.h"
#include "formats/write/columns.h"

// Where a field's values come from.
typedef struct PwLasOrigin {
    uint32_t column;    // PW_NONE if the model has none for it.
    uint32_t component; // The first.
} PwLasOrigin;

typedef struct PwLasHead {
    PwBytes bytes;
    PwLasLayout layout;
    const uint8_t *tail; // What follows the points. It is the envelope's.
    size_t tail_size;
    uint64_t old_end;    // Where the points ended in the loaded file.
    PwLasSummary loaded; // Zeroed for a new file.
    bool is_new;
    PW_ARRAY(PwLasOrigin) origins; // For each field.
} PwLasHead;

// Starts from the file that a mesh was loaded from or, if `envelope` is NULL, from an empty one of version 1.4.
// Free it whatever happens.
bool pw_las_open_head(PwLasHead *head, const PwString *envelope, bool has_colors, PwError *err);
void pw_las_free_head(PwLasHead *head);

// Describes extra bytes for a column, after all that the records have.
bool pw_las_add_extra(PwLasHead *head, const PwColumn *column, uint32_t number, PwError *err);
// Keeps the scale and the offset if the box fits them. False if it had to choose another scale for a loaded file.
bool pw_las_fit_grid(PwLasHead *head, PwBox box);
// Brings the counts and the bounds up to date, where the points no longer come to what they did.
void pw_las_close_head(PwLasHead *head, const PwLasSummary *summary, uint32_t count);
