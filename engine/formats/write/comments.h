// The comments that meshes brought from their files, for the formats that can have them again.
#pragma once
#include "formats/model_file.h"
#include "formats/write/flat.h"

#include <stdio.h>

#define PW_MAX_SAVED_COMMENTS (1U << 17) // Bytes. A PLY header has room for these beside its data and textures.

// Writes the comments of each file once, calling `write` for each line: its keyword and text, without its end.
// A line that declares a unit or an up axis is left out, with a warning, if its mesh has since been scaled or turned.
void pw_write_comments(FILE *file, const PwFlat *flat, PwDestination *destination,
                       void (*write)(FILE *file, const char *line, size_t length));
