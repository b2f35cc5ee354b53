#include "formats/write/writers.h"

#include <string.h>

char *pw_escape(const char *name, bool escape_first) {
    char *word = pw_alloc(3 * strlen(name) + 1, 1), *out = word;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++, escape_first = false) {
        bool plain = *c > ' ' && *c < 127 && *c != '%' && !escape_first;
        out += snprintf(out, 4, plain ? "%c" : "%%%02X", *c);
    }
    return word;
}
