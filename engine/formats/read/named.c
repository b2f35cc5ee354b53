#include "formats/read/named.h"

#include <stdio.h>

PwNumbers *pw_source_numbers(const PwSource *source, PwScalar type, size_t count, size_t width) {
    PwNumbers *numbers = pw_numbers_new(type, count, width);
    if (!numbers) pw_source_fail_memory(source);
    return numbers;
}

PwField *pw_add_named(const PwSource *source, PwFields **fields, PwDomain domain, const char *name,
                      PwNumbers *numbers) {
    if (!numbers || pw_fields_count(*fields) == PW_MAX_NAMED_ARRAYS) {
        pw_source_fail(source, "it has over %d arrays", PW_MAX_NAMED_ARRAYS); // Kept only if there is no other cause.
        pw_release(numbers);
        return NULL;
    }
    char numbered[256];
    const char *stem = *name ? name : "data";
    name = stem;
    for (uint32_t n = 2; pw_fields_find(*fields, domain, name); n++) {
        snprintf(numbered, sizeof numbered, "%.200s (%u)", stem, n);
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
