#include "base/shared.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void *pw_shared_new(size_t size, void (*destroy)(void *value)) {
    PwShared *shared = pw_alloc(1, size);
    static atomic_uint last_serial;
    *shared = (PwShared){1, ++last_serial, destroy};
    return shared;
}

void pw_shared_destroy(PwShared *shared) {
    if (shared->destroy) shared->destroy(shared);
    free(shared);
}

PwString *pw_string_new(const char *chars, size_t length) {
    PwString *string = pw_shared_new(sizeof *string + length + 1, NULL);
    string->length = length;
    memcpy(string->chars, chars, length);
    return string;
}
