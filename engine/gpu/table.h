// A long array of words that shaders index. A word has four bytes, or one.
//
// OpenGL 3.3 promises only 65,536 texels of a buffer texture, but 256 layers of 1,024 x 1,024 of an array texture. So
// word i lies at (i % 1024, i / 1024 % 1024) in layer i / 1024 / 1024 of one of those.
#pragma once
#include "gpu/texture.h"

#include <stddef.h>

#define PW_TABLE_SIDE 1024
#define PW_MAX_TABLE_WORDS ((size_t)256 * PW_TABLE_SIDE * PW_TABLE_SIDE)

// It is freed as any texture is. It has no name if it is too long, or if the driver has no memory for it.
PwTexture pw_word_table_new(size_t count, size_t word_size);
// `first` is a multiple of PW_TABLE_SIDE.
void pw_word_table_write(const PwTexture *table, size_t first, size_t count, size_t word_size, const void *words);
void pw_word_table_bind(const PwTexture *table, PwUnit unit);
