// Decimal numbers to doubles, correctly rounded, for the lengths that files have: several times as fast as strtod.
#pragma once
#include "base/memory.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// `digits` times ten to the `exponent`, with no sign.
typedef struct PwDecimal {
    uint64_t digits;
    ptrdiff_t length; // Of the digits, which have wrapped around if it is over 19.
    int exponent;
} PwDecimal;

#define PW_EXACT_POWERS 23
extern const double pw_powers_of_ten[PW_EXACT_POWERS];

// The three below return where what they have read ends.

static inline const char *pw_scan_digits(const char *p, uint64_t *value) {
    for (; (unsigned)(*p - '0') < 10; p++) *value = *value * 10 + (uint64_t)(*p - '0');
    return p;
}

static inline const char *pw_scan_whole_part(const char *p, PwDecimal *number) {
    *number = (PwDecimal){0};
    const char *end = pw_scan_digits(p, &number->digits);
    number->length = end - p;
    return end;
}

// The fraction and the exponent, if there are any.
static inline const char *pw_scan_rest(const char *p, PwDecimal *number) {
    if (*p == '.') {
        const char *first = p + 1;
        p = pw_scan_digits(first, &number->digits);
        number->length += p - first;
        number->exponent = -(int)PW_MIN(p - first, INT32_MAX / 2);
    }
    if (!number->length || (*p != 'e' && *p != 'E')) return p;
    uint64_t value = 0;
    const char *first = p + 1 + (p[1] == '-' || p[1] == '+'), *end = pw_scan_digits(first, &value);
    if (end == first || end - first > 4) return p;
    number->exponent += p[1] == '-' ? -(int)value : (int)value;
    return end;
}

bool pw_long_decimal_value(const PwDecimal *number, double *value);

// False for the rare number that is left to strtod.
static inline bool pw_decimal_value(const PwDecimal *number, double *value) {
    if (abs(number->exponent) >= PW_EXACT_POWERS || number->length > 19) return false;
    if (number->digits >> 53) return pw_long_decimal_value(number, value);
    // Both are exact doubles, so one operation rounds correctly (Clinger).
    double digits = (double)number->digits, power = pw_powers_of_ten[abs(number->exponent)];
    *value = number->exponent < 0 ? digits / power : digits * power;
    return true;
}
