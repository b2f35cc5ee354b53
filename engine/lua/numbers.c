// Lua reads every number with strtod: in `tonumber`, in `file:read "n"` and in source. That is a third of the time of
// a script that loads a table of figures, so the linker sends those calls to the reader that model files have.
#include "base/decimal.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
double __real_strtod(const char *text, char **end);
double __wrap_strtod(const char *text, char **end);

double __wrap_strtod(const char *text, char **end) {
    PwDecimal number;
    const char *after = pw_scan_rest(pw_scan_whole_part(text + (*text == '-'), &number), &number);
    double value;
    if (*after || !number.length || !pw_decimal_value(&number, &value)) return __real_strtod(text, end);
    if (end) *end = (char *)after;
    return *text == '-' ? -value : value;
}
// NOLINTEND(bugprone-reserved-identifier)
