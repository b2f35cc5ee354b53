// Reference counting for values that objects, the undo history and Lua hold at once. On their engine's thread only.
#pragma once
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The first member of every shared value.
typedef struct PwShared {
    uint32_t references;
    uint32_t serial;              // Tells it from an earlier value that had the same address.
    void (*destroy)(void *value); // Frees what the value owns, not the value itself. May be NULL.
} PwShared;

// A zeroed value of `size` bytes with one reference.
void *pw_shared_new(size_t size, void (*destroy)(void *value)) __attribute__((returns_nonnull));
// For pw_release.
void pw_shared_destroy(PwShared *shared);

// Both take NULL. pw_retain returns its argument.
static inline void *pw_retain(void *value) {
    if (value) ((PwShared *)value)->references++;
    return value;
}
static inline void pw_release(void *value) {
    assert(!value || ((PwShared *)value)->references > 0);
    if (value && !--((PwShared *)value)->references) pw_shared_destroy(value);
}

// Immutable text; `chars` ends with a zero byte.
typedef struct PwString {
    PwShared shared;
    size_t length;
    char chars[];
} PwString;

PwString *pw_string_new(const char *chars, size_t length);
static inline bool pw_string_is(const PwString *string, const char *chars, size_t length) {
    return string->length == length && !memcmp(string->chars, chars, length);
}
