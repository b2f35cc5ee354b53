// Numbers as text, with the fewest decimals that read back as the same number.
#pragma once
#include <stdbool.h>

#define PW_NUMBER_SIZE 32

// Returns the end of what it wrote, which is not terminated. With `single` it need only read back as the same float.
char *pw_format_number(char *out, double value, bool single);
