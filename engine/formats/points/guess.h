// Names the columns of a cloud whose file does not, from the values in them.
#pragma once
#include "formats/read/reader.h"

// Appends a name for each column, as points/columns.h knows them. `is_pts` says that the file counts its points, as
// Leica's do, which have an intensity first and then the colour. It warns where other columns could be the colour as
// well.
void pw_guess_column_names(PwReader *reader, PwStrings *out, PwNumbers *const *columns, size_t count, bool is_pts);
