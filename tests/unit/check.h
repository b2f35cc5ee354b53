// What the unit tests share. A failed check is reported and the program goes on; main returns check_status().
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)

static int check_failures;

static inline bool check_that(bool holds, const char *text, const char *file, int line) {
    if (!holds && ++check_failures <= 20) printf("%s:%d: failed: %s\n", file, line, text);
    return holds;
}

static inline int check_status(void) { return check_failures > 0; }

// A fixed sequence of numbers from 0 to `limit` - 1.
static inline uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}
