#include "base/shape.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

size_t pw_shape_width(const PwShape *shape) {
    size_t width = 1;
    for (uint32_t i = 1; i < shape->rank; i++) width = PW_MIN(width * shape->sizes[i], PW_MAX_NUMBERS + 1);
    return width;
}

// Empty dimensions count as 1, or going through the rows of an array with no numbers could take for ever.
bool pw_shape_fits(const PwShape *shape) {
    size_t total = 1;
    for (uint32_t i = 0; i < shape->rank && total <= PW_MAX_NUMBERS; i++) total *= PW_MAX(shape->sizes[i], 1);
    return total <= PW_MAX_NUMBERS;
}

bool pw_shape_equal(const PwShape *a, const PwShape *b) {
    return a->rank == b->rank && memcmp(a->sizes, b->sizes, a->rank * sizeof *a->sizes) == 0;
}

PwShape pw_shape_of_row(const PwShape *shape) {
    PwShape row = {.rank = shape->rank - 1};
    memcpy(row.sizes, shape->sizes + 1, row.rank * sizeof *row.sizes);
    return row;
}

PwShapeText pw_shape_text(const PwShape *shape) {
    PwShapeText out = {{0}};
    for (size_t i = 0, length = 0; i < shape->rank; i++)
        length +=
            (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%u", i ? " x " : "", shape->sizes[i]);
    return out;
}
