#include "base/numbers.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

static void destroy(void *numbers) { free(((PwNumbers *)numbers)->values); }

PwNumbers *pw_numbers_adopt(PwScalar type, size_t count, size_t width, void *values) {
    if (!values) return NULL;
    PwNumbers *numbers = pw_shared_new(sizeof *numbers, destroy);
    *numbers = (PwNumbers){numbers->shared, type, count, width, values};
    return numbers;
}

static bool overflows(size_t count, size_t width) { return width && count > SIZE_MAX / width; }

static PwNumbers *new_unfilled(PwScalar type, size_t count, size_t width) {
    if (overflows(count, width)) return NULL;
    return pw_numbers_adopt(type, count, width, pw_try_realloc(NULL, count * width, pw_scalar_size(type)));
}

PwNumbers *pw_numbers_new(PwScalar type, size_t count, size_t width) {
    if (overflows(count, width)) return NULL;
    return pw_numbers_adopt(type, count, width, pw_try_alloc(count * width, pw_scalar_size(type)));
}

PwNumbers *pw_numbers_from(PwScalar type, size_t count, size_t width, const void *values) {
    PwNumbers *numbers = new_unfilled(type, count, width);
    if (numbers && pw_numbers_size(numbers)) memcpy(numbers->values, values, pw_numbers_size(numbers));
    return numbers;
}

PwNumbers *pw_numbers_convert(const PwNumbers *numbers, PwScalar type) {
    if (type == numbers->type) return pw_numbers_from(type, numbers->count, numbers->width, numbers->values);
    PwNumbers *out = new_unfilled(type, numbers->count, numbers->width);
    for (size_t i = 0; out && i < numbers->count * numbers->width; i++)
        pw_numbers_set(out, 0, i, pw_numbers_get(numbers, 0, i));
    return out;
}

static inline void gather(char *out, const char *in, size_t size, const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++) memcpy(out + i * size, in + rows[i] * size, size);
}

PwNumbers *pw_numbers_gather(const PwNumbers *numbers, const uint32_t *rows, size_t count) {
    PwNumbers *out = new_unfilled(numbers->type, count, numbers->width);
    if (!out) return NULL;
    // With a constant size, each copy compiles to one move.
    switch (pw_numbers_row_size(numbers)) {
    case 1: gather(out->values, numbers->values, 1, rows, count); break;
    case 4: gather(out->values, numbers->values, 4, rows, count); break;
    case 8: gather(out->values, numbers->values, 8, rows, count); break;
    default: gather(out->values, numbers->values, pw_numbers_row_size(numbers), rows, count);
    }
    return out;
}

bool pw_numbers_unshare(PwNumbers **numbers) {
    if ((*numbers)->shared.references == 1) return true;
    PwNumbers *own = pw_numbers_convert(*numbers, (*numbers)->type);
    if (!own) return false;
    pw_release(*numbers);
    *numbers = own;
    return true;
}

uint64_t pw_numbers_fingerprint(const PwNumbers *numbers) {
    return pw_hash_array(pw_hash(numbers->type, numbers->width), numbers->values, pw_numbers_size(numbers), 1);
}
