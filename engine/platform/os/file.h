// Files: read whole or by ranges, and replaced at once. Safe on any thread.
#pragma once
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct PwFileInfo {
    enum { PW_FILE_MISSING, PW_FILE_REGULAR, PW_FILE_FOLDER, PW_FILE_OTHER } kind;
    uint64_t size;
    double modified; // Seconds since 1970.
} PwFileInfo;

PwFileInfo pw_file_info(const char *path, bool follow_link);

// Opens a regular file for reading. Returns -1 with errno set: EISDIR for a folder, ESPIPE for a pipe or a device.
int pw_file_open(const char *path, uint64_t *size);
// How many bytes it read, which is 0 at the end; or -1 with errno set. Several threads may read one file at once.
int64_t pw_file_read_at(int file, uint64_t offset, void *out, size_t size);
void pw_file_close(int file);
// What errno says, in lower case and in English whatever the locale.
const char *pw_file_cause(void);

// The file's bytes with a zero byte after them, to free(); or NULL with an error that names the path and the cause.
char *pw_file_read(const char *path, size_t *size, PwError *err);

// Calls `write` on a temporary file and puts that in the place of `path`. The file and its name are on the disk when it
// returns. Links of both kinds, the owner, the group, the mode and extended attributes all stay. If `write` fails, the
// disk fills or the program is killed, the old file stays as it was; but one with hard links, or whose attributes this
// user cannot give to a new file, is overwritten in place, and a kill just then leaves the new contents beside it.
typedef bool (*PwWriteFn)(FILE *file, void *context, PwError *err);
bool pw_file_replace(const char *path, PwWriteFn write, void *context, PwError *err);
bool pw_file_write(const char *path, const void *bytes, size_t size, PwError *err);

// Makes the name of a new file or folder durable, by syncing the folder that holds it. False with errno set.
bool pw_file_sync_name(const char *path);

// Tells one version of a file from the next without reading it. Compare with pw_file_stamp_equal.
typedef struct PwFileStamp {
    uint64_t device, inode, size;
    int64_t modified, changed; // Nanoseconds.
} PwFileStamp;

// All zero if there is no such file.
PwFileStamp pw_file_stamp(const char *path);
bool pw_file_stamp_equal(PwFileStamp a, PwFileStamp b);
