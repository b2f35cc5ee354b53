// NumPy's .npy files, as numpy.lib.format describes them.
#pragma once
#include "base/numbers.h"
#include "base/shape.h"
#include "formats/read/source.h"

// Reads versions 1 to 3, in either byte order and in C or Fortran order. Returns a new reference, always in C order; or
// NULL with a failure recorded. Booleans become u8, half floats f32, and unsigned 64-bit integers i64.
PwNumbers *pw_npy_read(const PwSource *source, PwShape *shape);
// Atomic. It writes version 1.
bool pw_npy_write(const char *path, PwScalar type, const PwShape *shape, const void *values, PwError *err);
