// Numbers as text, in any locale. Both return the end of what they wrote, which is not terminated.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define PW_NUMBER_SIZE 48 // The room that `out` must have.

// With the fewest digits that read back as the same number, or with `single` as the same float.
char *pw_format_number(char *out, double value, bool single);
char *pw_format_count(char *out, uint64_t count);
