// Finds the files that a model mentions.
#include "formats/read/reader.h"

#include <stdio.h>
#include <strings.h>
#include <uv.h>

enum { MOST_KEPT_FOLDERS = 4 };

static char *join(const char *folder, size_t length, const char *name) {
    size_t size = length + strlen(name) + 1;
    char *path = pw_alloc(size, 1);
    snprintf(path, size, "%.*s%s", (int)length, folder, name);
    return path;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static bool exists(const char *path) {
    uv_fs_t request;
    int result = uv_fs_access(NULL, &request, path, 0, NULL);
    uv_fs_req_cleanup(&request);
    return result == 0;
}

// Whether the file is there, once the letter case of its name, which this rewrites, is put right.
static bool find(char *path) {
    if (exists(path)) return true;
    char *name = path + folder_length(path), *folder = join(path, folder_length(path), ".");
    uv_fs_t request;
    uv_dirent_t entry;
    bool found = false, listed = uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0;
    while (listed && uv_fs_scandir_next(&request, &entry) == 0) { // To the end, or libuv leaks the last entry.
        if (found || strcasecmp(entry.name, name) != 0) continue;
        memcpy(name, entry.name, strlen(name) + 1);
        found = true;
    }
    uv_fs_req_cleanup(&request);
    free(folder);
    return found;
}

char *pw_side_path(const char *owner, const char *name) {
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\')) name += 2;
    size_t folder = name[0] == '/' ? 0 : folder_length(owner);
    char *path = join(owner, folder, name);
    for (char *c = path + folder; *c; c++)
        if (*c == '\\') *c = '/';
    if (find(path)) return path;
    // The model was moved with the folders under it, but names them from where it used to be.
    const char *rest = path + strlen(path);
    for (int depth = 0; depth < MOST_KEPT_FOLDERS && rest > path + folder; depth++) {
        for (rest--; rest > path + folder && rest[-1] != '/';) rest--;
        char *moved = join(owner, folder_length(owner), rest);
        if (rest > path + folder && find(moved)) {
            free(path);
            return moved;
        }
        free(moved);
    }
    return path;
}
