// The dimensions of an array of numbers. The last one varies fastest in memory.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PW_MAX_RANK 8
#define PW_MAX_NUMBERS ((size_t)UINT32_MAX) // In one array, and along one dimension.

typedef struct PwShape {
    uint32_t rank; // At least 1.
    uint32_t sizes[PW_MAX_RANK];
} PwShape;

// How many numbers a row has. The result stops growing once it is above PW_MAX_NUMBERS.
size_t pw_shape_width(const PwShape *shape);
static inline size_t pw_shape_total(const PwShape *shape) { return shape->sizes[0] * pw_shape_width(shape); }
// Whether it stays within PW_MAX_NUMBERS.
bool pw_shape_fits(const PwShape *shape);
bool pw_shape_equal(const PwShape *a, const PwShape *b);
// The shape of one row. Its rank is 0 if that is a single number.
PwShape pw_shape_of_row(const PwShape *shape);

// For messages, such as "100 x 3".
typedef struct PwShapeText {
    char text[PW_MAX_RANK * 14];
} PwShapeText;
PwShapeText pw_shape_text(const PwShape *shape);
