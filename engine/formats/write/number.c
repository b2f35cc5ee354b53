#include "formats/write/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

enum { MOST_DIGITS = 20 };

char *pw_format_count(char *out, uint64_t count) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
    int length = 1;
    for (uint64_t power = 10; length < MOST_DIGITS && count >= power; power *= 10) length++;
    char *at = out + length;
    for (; count >= 10; count /= 100) memcpy(at -= 2, pairs + 2 * (count % 100), 2);
    if (at > out) *out = (char)('0' + count);
    return out + length;
}

static char *format_fixed(char *out, uint64_t digits, int decimals) {
    char *end = pw_format_count(out, digits);
    int length = (int)(end - out), zeros = decimals < length ? 0 : decimals + 1 - length;
    if (!decimals) return end;
    if (zeros) {
        memmove(out + zeros, out, (size_t)length);
        memset(out, '0', (size_t)zeros);
    }
    char *point = end + zeros - decimals;
    memmove(point + 1, point, (size_t)decimals);
    *point = '.';
    return point + 1 + decimals;
}

static Wide power_of_five(int exponent) {
    Wide power = 1;
    for (uint64_t square = 5; exponent; exponent /= 2, square *= square) power *= exponent % 2 ? square : 1;
    return power;
}

// The method of Ryu (Adams, 2018), for the sizes at which 128 bits hold every product exactly: scale the interval that
// rounds to `size` until it spans whole numbers, and drop digits for as long as one still lies inside.
static char *format_fraction(char *out, double size, int precision) {
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint64_t one = 1ULL << (precision - 1), fraction = bits << 12 >> (65 - precision), quarters = 4 * (one | fraction);
    int quarter = 1023 + precision + 1 - (int)(bits >> 52);                // 2^-quarter is a quarter of an ulp.
    int decimals = (quarter * 1233 >> 12) + 1, shift = quarter - decimals; // 1233 / 4096 is log10(2).
    Wide scale = power_of_five(decimals), scaled = quarters * scale;
    uint64_t low = (uint64_t)((scaled - (fraction ? 2 : 1) * scale) >> shift), digits = (uint64_t)(scaled >> shift),
             high = (uint64_t)((scaled + 2 * scale - 1) >> shift);
    bool round_up = scaled >> (shift - 1) & 1;
    for (; decimals > 4 && high / 10000 > low / 10000; decimals -= 4) {
        round_up = digits % 10000 >= 5000;
        low /= 10000, digits /= 10000, high /= 10000;
    }
    for (; decimals && high / 10 > low / 10; decimals--) {
        round_up = digits % 10 >= 5;
        low /= 10, digits /= 10, high /= 10;
    }
    return format_fixed(out, digits + (digits == low || (round_up && digits < high)), decimals);
}

static char *format_extreme(char *out, double size, bool single) {
    int length = 0;
    for (int digits = size < DBL_MIN ? 1 : single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        length = snprintf(out, PW_NUMBER_SIZE - 1, "%.*g", digits, size);
        double back = strtod(out, NULL);
        if (single ? (float)back == size : back == size) break;
    }
    char *comma = strchr(out, ','); // A script may have set another locale.
    if (comma) *comma = '.';
    return out + length;
}

char *pw_format_number(char *out, double value, bool single) {
    double size = fabs(single ? (float)value : value);
    if (value < 0) *out++ = '-';
    if (size < 0x1p53 && size == (double)(int64_t)size) return pw_format_count(out, (uint64_t)size);
    return size >= 1e-12 && size < 0x1p53 ? format_fraction(out, size, single ? FLT_MANT_DIG : DBL_MANT_DIG)
                                          : format_extreme(out, size, single);
}
