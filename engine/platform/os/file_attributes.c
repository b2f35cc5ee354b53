#include "platform/os/file_attributes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

typedef struct Buffers {
    char names[XATTR_LIST_MAX], wanted[XATTR_SIZE_MAX], present[XATTR_SIZE_MAX];
} Buffers;

// These vouch for the old bytes, and the kernel drops or renews them on any write.
static bool is_about_contents(const char *name) {
    return !strcmp(name, "security.capability") || !strcmp(name, "security.ima") || !strcmp(name, "security.evm");
}

static bool copy_one(const char *from, int to, const char *name, Buffers *buffers) {
    ssize_t size = getxattr(from, name, buffers->wanted, sizeof buffers->wanted);
    if (size < 0) return false;
    // Setting a security label can be forbidden even when it changes nothing.
    bool has_it = fgetxattr(to, name, buffers->present, sizeof buffers->present) == size &&
                  !memcmp(buffers->wanted, buffers->present, (size_t)size);
    return has_it || fsetxattr(to, name, buffers->wanted, (size_t)size, 0) == 0;
}

static bool copy_extended(const char *from, int to) {
    Buffers *buffers = malloc(sizeof *buffers);
    if (!buffers) return false;
    fremovexattr(to, "system.posix_acl_access"); // A new file inherits its folder's, which the old one may not have.
    ssize_t size = listxattr(from, buffers->names, sizeof buffers->names);
    bool ok = size >= 0 || errno == ENOTSUP;
    for (ssize_t at = 0; ok && at < size; at += (ssize_t)strlen(buffers->names + at) + 1)
        ok = is_about_contents(buffers->names + at) || copy_one(from, to, buffers->names + at, buffers);
    free(buffers);
    return ok;
}
#else
static bool copy_extended(const char *from, int to) {
    (void)from, (void)to;
    return true;
}
#endif

bool pw_file_copy_attributes(const char *from, int to) {
    struct stat old, new;
    bool ok = stat(from, &old) == 0 && fstat(to, &new) == 0 &&
              ((old.st_uid == new.st_uid &&old.st_gid == new.st_gid) || fchown(to, old.st_uid, old.st_gid) == 0) &&
              copy_extended(from, to);
    fchmod(to, ok ? old.st_mode & 07777 : 0600); // A file system with no modes refuses, and has none to lose.
    return ok;
}
