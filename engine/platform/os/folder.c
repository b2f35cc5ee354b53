#include "platform/os/folder.h"

#include "platform/os/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

_Static_assert(PW_PATH_SIZE >= PATH_MAX, "realpath needs this much room");

// libuv's codes are negated errno values.
static bool succeeded(int status) {
    if (status < 0) errno = -status;
    return status >= 0;
}

size_t pw_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

bool pw_folder_list(const char *path, void (*visit)(void *context, const char *name), void *context) {
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; status > 0 && uv_fs_scandir_next(&request, &entry) == 0;) visit(context, entry.name);
    uv_fs_req_cleanup(&request);
    return succeeded(status);
}

bool pw_folder_make(const char *path, bool private) {
    int cause = mkdir(path, 0777) == 0 ? 0 : errno;
    if (cause && pw_file_info(path, true).kind != PW_FILE_FOLDER) return succeeded(-cause);
    if (!cause) pw_file_sync_name(path);
    if (private) chmod(path, 0700);
    return true;
}

bool pw_folder_make_temporary(char out[PW_PATH_SIZE]) {
    static const char name[] = "/pickwire-XXXXXX";
    char real[PW_PATH_SIZE + sizeof name];
    *out = 0;
    if (!succeeded(uv_os_tmpdir(out, &(size_t){PW_PATH_SIZE})) || !realpath(out, real)) return false;
    memcpy(real + strlen(real), name, sizeof name);
    return mkdtemp(real) && memcpy(out, real, strlen(real) + 1); // The system makes none with a longer path.
}

bool pw_path_resolve(const char *path, char out[PW_PATH_SIZE]) { return realpath(path, out); }

bool pw_path_read_link(const char *path, char out[PW_PATH_SIZE]) {
    ssize_t length = readlink(path, out, PW_PATH_SIZE - 1);
    if (length > 0) out[length] = 0;
    return length > 0;
}

bool pw_path_of_program(char out[PW_PATH_SIZE]) { return succeeded(uv_exepath(out, &(size_t){PW_PATH_SIZE})); }

FILE *pw_path_lock(const char *path) {
    FILE *file = fopen(path, "ae"); // Closed on exec, or a child would keep the lock after a crash.
    if (!file || flock(fileno(file), LOCK_EX | LOCK_NB) == 0) return file;
    int cause = errno;
    (void)fclose(file);
    errno = cause;
    return NULL;
}
