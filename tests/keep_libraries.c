// Linked into the sanitized program. LeakSanitizer takes whatever an unloaded graphics driver still held for a leak,
// and can no longer say whose it was, so libraries stay loaded.
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
