// The arrays that a file has on its vertices or faces, on their way to becoming a mesh's named data.
#pragma once
#include "formats/read/source.h"

enum { PW_MAX_NAMED_ARRAYS = 1024, PW_MAX_COMPONENTS = 1 << 16 };

// Zeroed numbers whose count the file dictates, or NULL with a failure recorded.
PwNumbers *pw_source_numbers(const PwSource *source, PwScalar type, size_t count, size_t width);

// Adds an array, and takes `numbers` over whatever happens. No array may hide another, so one whose name is empty or
// taken gets a name such as "data" or "T (2)". NULL with a failure recorded.
PwField *pw_add_named(const PwSource *source, PwFields **fields, PwDomain domain, const char *name, PwNumbers *numbers);

// Frees numbers that nobody else holds, all but their values, which are then the caller's to free().
void *pw_take_values(PwNumbers *numbers);
// The same for floats, of which any that is not finite becomes zero. Takes NULL.
void *pw_take_tame_floats(PwNumbers *numbers);

// Copies `size` bytes out of each of `count` records, which are `stride` bytes apart, and puts them side by side.
void pw_copy_strided(void *out, const void *records, size_t size, size_t stride, size_t count);
