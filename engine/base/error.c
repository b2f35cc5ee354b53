#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool pw_fail(PwError *err, const char *format, ...) {
    PwError fresh; // The arguments may quote err's present message.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
    return false;
}
