// Folders and paths. Safe on any thread. A function that returns false or NULL has set errno.
#pragma once
#include <stdbool.h>
#include <stdio.h>

enum { PW_PATH_SIZE = 4096 };

// The length of a path up to and with its last slash.
size_t pw_folder_length(const char *path);
// Calls `visit` with each name in the folder, in the order of strcmp.
bool pw_folder_list(const char *path, void (*visit)(void *context, const char *name), void *context);
// Makes one folder and syncs its name to the disk, unless it is there. Only its owner can enter a private one.
bool pw_folder_make(const char *path, bool private);
// Makes a private folder with a new name, and gives its real path. On failure `out` is where it was to be made.
bool pw_folder_make_temporary(char out[PW_PATH_SIZE]);

// The absolute path with no symbolic link in it.
bool pw_path_resolve(const char *path, char out[PW_PATH_SIZE]);
// What a symbolic link holds.
bool pw_path_read_link(const char *path, char out[PW_PATH_SIZE]);
bool pw_path_of_program(char out[PW_PATH_SIZE]);

// Opens or makes a file that is locked until it is closed. errno is EWOULDBLOCK if another stream holds the lock.
FILE *pw_path_lock(const char *path);
