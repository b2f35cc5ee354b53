#include "base/decimal.h"

const double pw_powers_of_ten[PW_EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Up to 19 digits, as programs write doubles, are exact in a long double. Rounding twice then goes wrong only where the
// first result lies half way between two doubles.
bool pw_long_decimal_value(const PwDecimal *number, double *value) {
    long double digits = number->digits, power = pw_powers_of_ten[abs(number->exponent)];
    long double close = number->exponent < 0 ? digits / power : digits * power;
    *value = (double)close;
    long double mirrored = close + (close - *value);
    return LDBL_MANT_DIG >= 64 && (close == *value || mirrored != (double)mirrored);
}
