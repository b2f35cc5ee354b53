#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE.
#include "platform/os/file.h"

#include "base/memory.h"
#include "platform/os/file_attributes.h"
#include "platform/os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

#define OPEN_FILES "/proc/self/fd/"
#define SPARE_ENDING ".pickwire-new"

enum { MAX_LINKS = 40, NANOSECONDS = 1000000000 };

static bool cannot(PwError *err, const char *verb, const char *path, int cause) {
    return pw_fail(err, "cannot %s '%s': %s", verb, path, strerror(cause));
}

const char *pw_file_cause(void) { return uv_strerror(uv_translate_sys_error(errno)); }

PwFileInfo pw_file_info(const char *path, bool follow_link) {
    struct stat status;
    if ((follow_link ? stat : lstat)(path, &status) != 0) return (PwFileInfo){PW_FILE_MISSING, 0, 0};
    return (PwFileInfo){S_ISREG(status.st_mode)   ? PW_FILE_REGULAR
                        : S_ISDIR(status.st_mode) ? PW_FILE_FOLDER
                                                  : PW_FILE_OTHER,
                        (uint64_t)status.st_size,
                        (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / NANOSECONDS};
}

static bool is_regular(const struct stat *status) {
    if (!S_ISREG(status->st_mode)) errno = S_ISDIR(status->st_mode) ? EISDIR : ESPIPE;
    return S_ISREG(status->st_mode);
}

// The kind is checked before, since merely opening a device can act on it, and again after, since the path may have
// changed. If it has become a named pipe, O_NONBLOCK keeps that from hanging.
int pw_file_open(const char *path, uint64_t *size) {
    struct stat status;
    int file = stat(path, &status) == 0 && is_regular(&status) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0) return -1;
    bool regular = fstat(file, &status) == 0 && is_regular(&status);
    if (!regular) pw_file_close(file);
    *size = (uint64_t)status.st_size;
    return regular ? file : -1;
}

int64_t pw_file_read_at(int file, uint64_t offset, void *out, size_t size) {
    ssize_t count;
    while ((count = pread(file, out, size, (off_t)offset)) < 0 && errno == EINTR) continue;
    return count;
}

void pw_file_close(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

// Reads to the end, whatever size the file claimed: it may be growing, or one that the kernel makes up.
static char *read_to_end(int file, size_t expected, size_t *size) {
    size_t capacity = expected + 4096, used = 0;
    char *bytes = malloc(capacity);
    while (bytes) {
        int64_t count = pw_file_read_at(file, used, bytes + used, capacity - used);
        if (count == 0) {
            bytes[ *size = used] = 0;
            return bytes;
        }
        if (count < 0) break;
        used += (size_t)count;
        if (used < capacity) continue;
        char *grown = realloc(bytes, capacity *= 2);
        if (!grown) break;
        bytes = grown;
    }
    int cause = errno;
    free(bytes);
    errno = cause;
    return NULL;
}

char *pw_file_read(const char *path, size_t *size, PwError *err) {
    uint64_t expected;
    int file = pw_file_open(path, &expected);
    char *bytes = file < 0 ? NULL : read_to_end(file, expected, size);
    if (!bytes) pw_fail(err, "cannot read '%s': %s", path, errno == ESPIPE ? "Not a regular file" : strerror(errno));
    if (file >= 0) close(file);
    return bytes;
}

// Follows the last name's links, also to a file that does not exist yet. Returns 0 or an errno.
static int follow_links(const char *path, char target[PATH_MAX]) {
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) return 0;
        int kept = link[0] == '/' ? 0 : (int)pw_folder_length(target);
        if (kept + length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = 0;
    }
    return ELOOP;
}

// The file that will take a target's place. Where the system allows, it has no name until it is whole, so a kill leaves
// nothing. It is locked for as long as it is open, so one that did get left shows as such, and the next write removes
// it.
typedef struct Draft {
    const char *target;
    int file;
    char name[PATH_MAX + 32]; // Empty while it has none.
} Draft;

static bool is_named(int file, const char *name) {
    struct stat opened, named;
    return fstat(file, &opened) == 0 && lstat(name, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

static bool remove_if_abandoned(const char *name) {
    int file = open(name, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) return false;
    bool removed = flock(file, LOCK_EX | LOCK_NB) == 0 && is_named(file, name) && unlink(name) == 0;
    close(file);
    return removed;
}

// Not mkstemp, whose mode of 0600 would replace the one that the umask gives a new file.
static bool create_named(Draft *draft) {
    draft->file = open(draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->file < 0) return false;
    while (flock(draft->file, LOCK_EX) != 0 && errno == EINTR) continue;
    if (is_named(draft->file, draft->name)) return true;
    close(draft->file); // Before it was locked, another writer took it for abandoned and removed it.
    errno = EEXIST;
    return false;
}

static bool link_nameless(Draft *draft) {
    char open_file[sizeof OPEN_FILES + 12];
    snprintf(open_file, sizeof open_file, OPEN_FILES "%d", draft->file);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

// Lets `take` try names beside the target until one is free. False with errno set.
static bool find_name(Draft *draft, bool (*take)(Draft *)) {
    for (unsigned serial = 0;; serial += !remove_if_abandoned(draft->name)) {
        snprintf(draft->name, sizeof draft->name, "%.*s.pickwire-%u.tmp", (int)pw_folder_length(draft->target),
                 draft->target, serial);
        if (take(draft)) return true;
        if (errno != EEXIST) break;
    }
    *draft->name = 0;
    return false;
}

static int open_folder_of(const char *path, int flags) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)pw_folder_length(path), path);
    return open(folder, flags | O_CLOEXEC, 0666);
}

// Some file systems cannot sync a folder, and a folder may be closed to reading; neither
// is a reason to fail.
bool pw_file_sync_name(const char *path) {
    int folder = open_folder_of(path, O_RDONLY);
    if (folder < 0) return true;
    bool synced = fsync(folder) == 0;
    pw_file_close(folder);
    return synced || (errno != EIO && errno != ENOSPC && errno != EDQUOT);
}

static bool open_draft(Draft *draft) {
#ifdef O_TMPFILE
    draft->file = access(OPEN_FILES, X_OK) == 0 ? open_folder_of(draft->target, O_RDWR | O_TMPFILE) : -1;
    if (draft->file >= 0) {
        flock(draft->file, LOCK_EX);
        return true;
    }
#endif
    return find_name(draft, create_named);
}

// Closes `descriptor`, which is -1 if errno says why. With `durable`, the bytes are on the disk when it returns.
static bool fill(int descriptor, bool durable, const char *path, PwWriteFn write, void *context, PwError *err) {
    if (descriptor < 0) return cannot(err, "write", path, errno);
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        return cannot(err, "write", path, ENOMEM);
    }
    bool ok = write(file, context, err);
    if (ferror(file) || (ok && (fflush(file) != 0 || (durable && fsync(descriptor) != 0))))
        ok = cannot(err, "write", path, errno ? errno : EIO);
    if (fclose(file) != 0 && ok) ok = cannot(err, "write", path, errno);
    return ok;
}

// Gives the draft another name in its folder, and syncs that to the disk. False with errno set.
static bool rename_draft(Draft *draft, const char *name) {
    if (!(*draft->name || find_name(draft, link_nameless)) || rename(draft->name, name) != 0) return false;
    *draft->name = 0;
    return pw_file_sync_name(name);
}

// Takes the room that the file is about to need, so that a full disk shows before any old byte is replaced.
static bool reserve(int file, off_t size) {
    off_t old_size = lseek(file, 0, SEEK_END);
    if (old_size < 0) return false;
    int cause = size > old_size ? posix_fallocate(file, old_size, size - old_size) : 0;
    if (!cause || cause == EOPNOTSUPP || cause == EINVAL) return true;
    if (ftruncate(file, old_size) == 0) errno = cause;
    return false;
}

static bool copy_bytes(int from, int to, off_t size) {
    char bytes[1 << 16];
    for (off_t done = 0; done < size;) {
        int64_t count = pw_file_read_at(from, (uint64_t)done, bytes, sizeof bytes);
        if (count > 0) count = pwrite(to, bytes, (size_t)count, done);
        if (count == 0) errno = EIO;
        if (count <= 0 && errno != EINTR) return false;
        done += PW_MAX(count, 0);
    }
    return ftruncate(to, size) == 0 && fsync(to) == 0;
}

// For a file that a rename must not replace: copies the finished draft into it. That is not one step, so for as
// long as it takes, the draft lies beside the file under a name that nothing else removes.
static bool overwrite_from(Draft *draft, const char *path, PwError *err) {
    char spare[sizeof draft->name];
    snprintf(spare, sizeof spare, "%s" SPARE_ENDING, draft->target);
    off_t size = lseek(draft->file, 0, SEEK_END);
    int file = size < 0 ? -1 : open(draft->target, O_WRONLY | O_CLOEXEC);
    if (file < 0) return cannot(err, "write", path, errno);
    bool ok = rename_draft(draft, spare) && reserve(file, size);
    bool damaged = ok && !copy_bytes(draft->file, file, size);
    if (damaged)
        ok = pw_fail(err, "cannot write '%s': %s; the new contents are in '%s'", path, strerror(errno), spare);
    else if (!ok)
        cannot(err, "write", path, errno);
    if (!damaged && is_named(draft->file, spare)) unlink(spare);
    close(file);
    return ok;
}

bool pw_file_replace(const char *path, PwWriteFn write, void *context, PwError *err) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    // A pipe or a device, such as /dev/stdout, is written to and never replaced.
    if (exists && !S_ISREG(old.st_mode))
        return fill(open(path, O_WRONLY | O_CLOEXEC), false, path, write, context, err);
    // A rename would get past a file's write protection.
    if (exists && access(path, W_OK) != 0) return cannot(err, "write", path, errno);
    char target[PATH_MAX];
    int cause = follow_links(path, target);
    if (cause) return cannot(err, "write", path, cause);
    Draft draft = {.target = target};
    if (!open_draft(&draft)) return cannot(err, "write", path, errno);
    // A rename would part the file from its other hard links.
    bool in_place = exists && (!pw_file_copy_attributes(target, draft.file) || old.st_nlink > 1);
    bool ok = fill(fcntl(draft.file, F_DUPFD_CLOEXEC, 0), true, path, write, context, err);
    if (ok && in_place)
        ok = overwrite_from(&draft, path, err);
    else if (ok && !rename_draft(&draft, target))
        ok = cannot(err, "write", path, errno);
    if (!ok && *draft.name) unlink(draft.name);
    close(draft.file);
    return ok;
}

typedef struct Bytes {
    const void *begin;
    size_t size;
} Bytes;

static bool write_bytes(FILE *file, void *context, PwError *err) {
    (void)err; // A short write leaves its mark on the stream.
    const Bytes *bytes = context;
    return bytes->size == 0 || fwrite(bytes->begin, 1, bytes->size, file) == bytes->size;
}

bool pw_file_write(const char *path, const void *bytes, size_t size, PwError *err) {
    return pw_file_replace(path, write_bytes, &(Bytes){bytes, size}, err);
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec);
}

// Many kernels date files by a clock that ticks every few milliseconds, so a second change in the same tick would not
// show. Waits for that tick to pass, and returns whether there was need.
static bool outlast_tick(struct timespec changed) {
    bool waited = false;
#ifdef CLOCK_REALTIME_COARSE
    for (struct timespec now;
         !clock_gettime(CLOCK_REALTIME_COARSE, &now) && nanoseconds(now) == nanoseconds(changed);) {
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS / 4000}, NULL);
        waited = true;
    }
#endif
    return waited;
}

PwFileStamp pw_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || (outlast_tick(status.st_ctim) && stat(path, &status) != 0)) return (PwFileStamp){0};
    return (PwFileStamp){status.st_dev, status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                         nanoseconds(status.st_ctim)};
}

bool pw_file_stamp_equal(PwFileStamp a, PwFileStamp b) { return memcmp(&a, &b, sizeof a) == 0; }
