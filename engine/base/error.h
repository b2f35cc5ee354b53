// How engine code reports a failure: it fills a PwError and returns false or NULL. It never raises or prints.
#pragma once
#include <stdbool.h>

// The text is inline, so a Lua error raised afterwards has nothing to leak.
typedef struct PwError {
    char message[2048];
} PwError;

// Sets the message and returns false, so that a caller can `return pw_fail(err, ...)`.
bool pw_fail(PwError *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
