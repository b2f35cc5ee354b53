// A point cloud that a file has as a table, with a column for each coordinate, colour channel and value.
#pragma once
#include "formats/read/missing.h"
#include "formats/read/named.h"

// The column with that name in any letter case, if it has one component; else NULL.
PwField *pw_find_column(const PwFields *columns, const char *name);
// Removes a column, and returns its numbers for the caller to release.
PwNumbers *pw_take_column(PwFields **columns, PwField *column);

// Makes the model of a whole that has only columns, as its data, and perhaps colours. Those named for a position,
// a normal or a colour become that, and the rest stay data. Uses the whole up.
bool pw_add_columns_as_cloud(PwReader *reader, PwWhole *whole);
