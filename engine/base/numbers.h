// A typed, reference-counted array of numbers: what a script's Array and a mesh's named data hold.
//
// It has `count` rows of `width` numbers each, row after row. Holders share it freely and treat it as a value: one that
// wants to write calls pw_numbers_unshare first (copy on write).
#pragma once
#include "base/scalar.h"
#include "base/shared.h"

typedef struct PwNumbers {
    PwShared shared;
    PwScalar type;
    size_t count, width;
    void *values; // Never NULL.
} PwNumbers;

// Each of these returns a new reference, or NULL if the memory is not to be had.
// All zeros.
PwNumbers *pw_numbers_new(PwScalar type, size_t count, size_t width);
// Takes over `values`, which came from base/memory.h. NULL if that is NULL, so an allocation can be passed unchecked.
PwNumbers *pw_numbers_adopt(PwScalar type, size_t count, size_t width, void *values);
// A copy of `values`, which need not be aligned.
PwNumbers *pw_numbers_from(PwScalar type, size_t count, size_t width, const void *values);
// A copy in another type, by the rule of pw_scalar_put.
PwNumbers *pw_numbers_convert(const PwNumbers *numbers, PwScalar type);
// The listed rows, in that order.
PwNumbers *pw_numbers_gather(const PwNumbers *numbers, const uint32_t *rows, size_t count);

// Exchanges *numbers for a copy if anyone else holds it. False, with nothing changed, if memory is short.
bool pw_numbers_unshare(PwNumbers **numbers);

static inline size_t pw_numbers_row_size(const PwNumbers *numbers) {
    return numbers->width * pw_scalar_size(numbers->type);
}
static inline size_t pw_numbers_size(const PwNumbers *numbers) { return numbers->count * pw_numbers_row_size(numbers); }

static inline void *pw_numbers_at(const PwNumbers *numbers, size_t row, size_t column) {
    return (char *)numbers->values + (row * numbers->width + column) * pw_scalar_size(numbers->type);
}
static inline double pw_numbers_get(const PwNumbers *numbers, size_t row, size_t column) {
    return pw_scalar_at(pw_numbers_at(numbers, row, column), numbers->type);
}
static inline void pw_numbers_set(PwNumbers *numbers, size_t row, size_t column, double value) {
    pw_scalar_put(pw_numbers_at(numbers, row, column), numbers->type, value);
}

uint64_t pw_numbers_fingerprint(const PwNumbers *numbers);
