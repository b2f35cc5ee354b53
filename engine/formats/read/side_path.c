// Finds the files that a model mentions.
#include "formats/read/reader.h"
#include "platform/os/file.h"
#include "platform/os/folder.h"

#include <stdio.h>
#include <strings.h>

enum { MOST_KEPT_FOLDERS = 4 };

static char *join(const char *folder, size_t length, const char *name) {
    size_t size = length + strlen(name) + 1;
    char *path = pw_alloc(size, 1);
    snprintf(path, size, "%.*s%s", (int)length, folder, name);
    return path;
}

typedef struct Search {
    char *name;
    bool found;
} Search;

static void match_name(void *context, const char *name) {
    Search *search = context;
    if (search->found || strcasecmp(name, search->name) != 0) return;
    memcpy(search->name, name, strlen(search->name));
    search->found = true;
}

// Whether the file is there, once the letter case of its name, which this rewrites, is put right.
static bool find(char *path) {
    if (pw_file_info(path, true).kind != PW_FILE_MISSING) return true;
    Search search = {.name = path + pw_folder_length(path)};
    char *folder = join(path, pw_folder_length(path), ".");
    pw_folder_list(folder, match_name, &search);
    free(folder);
    return search.found;
}

char *pw_side_path(const char *owner, const char *name) {
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\')) name += 2;
    size_t folder = name[0] == '/' ? 0 : pw_folder_length(owner);
    char *path = join(owner, folder, name);
    for (char *c = path + folder; *c; c++)
        if (*c == '\\') *c = '/';
    if (find(path)) return path;
    // The model was moved with the folders under it, but names them from where it used to be.
    const char *rest = path + strlen(path);
    for (int depth = 0; depth < MOST_KEPT_FOLDERS && rest > path + folder; depth++) {
        for (rest--; rest > path + folder && rest[-1] != '/';) rest--;
        char *moved = join(owner, pw_folder_length(owner), rest);
        if (rest > path + folder && find(moved)) {
            free(path);
            return moved;
        }
        free(moved);
    }
    return path;
}
