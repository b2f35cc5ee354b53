// A model's named data as PLY properties: a number for each scalar, and a list for each vector.
#pragma once
#include "formats/write/columns.h"

// The columns, in types that PLY has. free() the items.
PwColumns pw_ply_columns(const PwFlat *flat, PwDomain domain);

// Writes their lines of the header. `taken` has the names of the element's other properties, each between blanks.
void pw_ply_declare_columns(FILE *file, const PwColumns *columns, const char *taken);

void pw_ply_put_columns(PwBytes *out, const PwColumns *columns, PwColumnCursor *cursor, PwFlatElement element);
