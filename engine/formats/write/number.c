#include "formats/write/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static char *format_fixed(char *out, bool negative, uint64_t digits, int decimals) {
    char reversed[PW_NUMBER_SIZE];
    int length = 0;
    for (; digits || length <= decimals; digits /= 10) reversed[length++] = (char)('0' + digits % 10);
    if (negative) *out++ = '-';
    while (length) {
        if (length == decimals) *out++ = '.';
        *out++ = reversed[--length];
    }
    return out;
}

char *pw_format_number(char *out, double value, bool single) {
    // Whole numbers below 2^53 and these powers are exact, so the division is what a correct reader computes.
    double size = fabs(value), power = 1;
    for (int decimals = 0; decimals <= 20 && size * power < 0x1p53; decimals++) {
        double digits = (double)(uint64_t)(size * power + 0.5), back = digits / power;
        if (single ? (float)back == (float)size : back == size)
            return format_fixed(out, value < 0, (uint64_t)digits, decimals);
        power *= 10;
    }
    char *end = out + snprintf(out, PW_NUMBER_SIZE, "%.*g", single ? 9 : 17, value);
    char *comma = strchr(out, ','); // A script may have set another locale.
    if (comma) *comma = '.';
    return end;
}
