#include "formats/read/named.h"

#include "formats/read/reader.h"

#include <stdio.h>

PwNumbers *pw_source_numbers(const PwSource *source, PwScalar type, size_t count, size_t width) {
    PwNumbers *numbers = pw_numbers_new(type, count, width);
    if (!numbers) pw_source_fail_memory(source);
    return numbers;
}

enum { LONGEST_STEM = 200 };

// Those that have the name, with or without a number. Counting on from there finds a free number at once.
static uint32_t count_namesakes(const PwFields *fields, PwDomain domain, const char *name) {
    size_t length = strnlen(name, LONGEST_STEM);
    uint32_t count = 0;
    for (uint32_t i = 0; i < pw_fields_count(fields); i++) {
        const char *other = fields->items[i]->name->chars;
        count += fields->items[i]->domain == domain && strncmp(other, name, length) == 0 &&
                 (strcmp(other, name) == 0 || strncmp(other + length, " (", 2) == 0);
    }
    return count;
}

PwField *pw_add_named(const PwSource *source, PwFields **fields, PwDomain domain, const char *name,
                      PwNumbers *numbers) {
    if (!numbers || pw_fields_count(*fields) == PW_MAX_NAMED_ARRAYS) {
        pw_source_fail(source, "it has over %d arrays", PW_MAX_NAMED_ARRAYS); // Kept only if there is no other cause.
        pw_release(numbers);
        return NULL;
    }
    char numbered[LONGEST_STEM + 16];
    const char *stem = *name ? name : "data";
    name = stem;
    for (uint32_t n = PW_MAX(count_namesakes(*fields, domain, stem), 1) + 1; pw_fields_find(*fields, domain, name);
         n++) {
        snprintf(numbered, sizeof numbered, "%.*s (%u)", LONGEST_STEM, stem, n);
        name = numbered;
    }
    pw_fields_put(fields, domain, name, numbers);
    return pw_fields_find(*fields, domain, name);
}

void *pw_take_values(PwNumbers *numbers) {
    assert(numbers->shared.references == 1);
    void *values = numbers->values;
    numbers->values = NULL;
    pw_release(numbers);
    return values;
}

void *pw_take_tame_floats(PwNumbers *numbers) {
    size_t count = numbers ? numbers->count * numbers->width : 0;
    float *values = numbers ? pw_take_values(numbers) : NULL;
    for (size_t i = 0; i < count; i++) values[i] = pw_tame(values[i]);
    return values;
}

static inline void copy_strided(char *out, const char *in, size_t size, size_t stride, size_t count) {
    for (size_t i = 0; i < count; i++) memcpy(out + i * size, in + i * stride, size);
}

void pw_copy_strided(void *out, const void *records, size_t size, size_t stride, size_t count) {
    switch (size) { // With a constant size, each copy compiles to a move or two.
    case 1: copy_strided(out, records, 1, stride, count); break;
    case 2: copy_strided(out, records, 2, stride, count); break;
    case 4: copy_strided(out, records, 4, stride, count); break;
    case 8: copy_strided(out, records, 8, stride, count); break;
    case 12: copy_strided(out, records, 12, stride, count); break;
    default: copy_strided(out, records, size, stride, count);
    }
}
