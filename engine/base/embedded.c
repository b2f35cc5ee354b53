#include "base/embedded.h"

#include <string.h>

const PwEmbedded *pw_embedded_find(const char *name) {
    for (const PwEmbedded *file = pw_embedded_files; file->name; file++)
        if (strcmp(file->name, name) == 0) return file;
    return NULL;
}
