// Numbers as text: they read back the same, and the C library finds none shorter that would.
#include "check.h"
#include "formats/write/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char text[PW_NUMBER_SIZE + 1];

static const char *format(double value, bool single) {
    *pw_format_number(text, value, single) = 0;
    return text;
}

static bool reads_as(const char *digits, double value, bool single) {
    return single ? (float)strtod(digits, NULL) == (float)value : strtod(digits, NULL) == value;
}

static void check_shortest(double value, bool single) {
    CHECK(reads_as(format(value, single), value, single));
    if (fabs(value) >= 1 && value == floor(value)) return; // Whole numbers keep all their digits.
    int digits = 0;
    for (const char *c = text + strcspn(text, "123456789"); *c && *c != 'e'; c++) digits += *c != '.';
    char shorter[512];
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, value);
    CHECK(digits < 2 || !reads_as(shorter, value, single));
}

int main(void) {
    CHECK(!strcmp(format(0, false), "0") && !strcmp(format(-120, true), "-120") && !strcmp(format(0.1, true), "0.1"));
    CHECK(!strcmp(format(0.1 + 0.2, false), "0.30000000000000004") && !strcmp(format(-0.00025, false), "-0.00025"));
    CHECK(!strcmp(format(5e-324, false), "5e-324") && !strcmp(format(1e22, false), "1e+22"));
    *pw_format_count(text, UINT64_MAX) = 0;
    CHECK(!strcmp(text, "18446744073709551615"));
    for (int i = 0; i < 200000; i++) {
        double fraction = i < 2000 ? 0 : (random_below(1 << 26) * 0x1p26 + random_below(1 << 26)) * 0x1p-52;
        double value = ldexp(i % 2 ? 1 + fraction : -1 - fraction, (int)random_below(120) - 55);
        check_shortest(value, false);
        check_shortest((float)value, true);
        check_shortest(random_below(1000000) / pow(10, random_below(15)), false);
    }
    return check_status();
}
