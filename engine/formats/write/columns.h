// The named data of a flattened model as one table: a column for each name that any of its parts has.
#pragma once
#include "formats/interner.h"
#include "formats/write/bytes.h"
#include "formats/write/flat.h"

typedef struct PwColumn {
    const char *name;
    PwScalar type; // It holds the values of every part,
    size_t width;  // and is as wide as the widest.
} PwColumn;

typedef struct PwColumns {
    PwDomain domain;
    PwColumn *items;
    size_t count, capacity;
} PwColumns;

// free() the items. The names are the model's.
PwColumns pw_flat_columns(const PwFlat *flat, PwDomain domain);

// Finds the columns' numbers for elements that mostly come part by part. Start with a zeroed one, and free() `numbers`.
typedef struct PwColumnCursor {
    const PwFlatPart *part;
    const PwNumbers **numbers; // NULL where the part lacks the column.
} PwColumnCursor;

void pw_column_cursor_move(PwColumnCursor *cursor, const PwColumns *columns, const PwFlatPart *part);

// Puts one row in the column's type and width. What `numbers` lacks, or all if it is NULL, is written as zeros.
static inline void pw_put_column_row(PwBytes *out, const PwColumn *column, const PwNumbers *numbers, uint32_t row) {
    size_t size = pw_scalar_size(column->type);
    if (!pw_bytes_have_room(out, column->width * size)) return;
    for (size_t k = 0; k < column->width; k++, out->count += size) {
        bool has = numbers && k < numbers->width;
        if (has && numbers->type == column->type)
            memcpy(out->items + out->count, pw_numbers_at(numbers, row, k), size);
        else
            pw_scalar_put(out->items + out->count, column->type, has ? pw_numbers_get(numbers, row, k) : 0);
    }
}
