#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, NANOSECONDS = 1000000000 };

static bool cannot(PwError *err, const char *verb, const char *path, int cause) {
    return pw_fail(err, "cannot %s '%s': %s", verb, path, strerror(cause));
}

// Reads to the end, whatever size the file claimed: it may be growing, or one that the kernel makes up.
static char *read_to_end(int file, size_t expected, size_t *size) {
    size_t capacity = expected + 4096, used = 0;
    char *bytes = malloc(capacity);
    while (bytes) {
        ssize_t count = read(file, bytes + used, capacity - used);
        if (count == 0) {
            bytes[ *size = used] = 0;
            return bytes;
        }
        if (count < 0 && errno != EINTR) break;
        used += (size_t)PW_MAX(count, 0);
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

static char *read_opened(int file, const char *path, size_t *size, PwError *err) {
    struct stat status = {0};
    if (fstat(file, &status) == 0 && !S_ISREG(status.st_mode)) {
        pw_fail(err, "cannot read '%s': %s", path, S_ISDIR(status.st_mode) ? strerror(EISDIR) : "Not a regular file");
        return NULL;
    }
    char *bytes = read_to_end(file, (size_t)status.st_size, size);
    if (!bytes) cannot(err, "read", path, errno);
    return bytes;
}

char *pw_file_read(const char *path, size_t *size, PwError *err) {
    // Without O_NONBLOCK a named pipe would hang here, before it can be refused: like a device, it may have no end.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        cannot(err, "read", path, errno);
        return NULL;
    }
    char *bytes = read_opened(file, path, size, err);
    close(file);
    return bytes;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

// Follows the last name's links, also to a file that does not exist yet. Returns 0 or an errno.
static int follow_links(const char *path, char target[PATH_MAX]) {
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) return 0;
        int kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = 0;
    }
    return ELOOP;
}

// Not mkstemp, whose mode of 0600 would replace the one that the umask gives a new file.
static int create_beside(const char *target, char temporary[PATH_MAX]) {
    static atomic_uint serial;
    int file;
    do {
        snprintf(temporary, PATH_MAX, "%.*s.pickwire-%ld-%u.tmp", folder_length(target), target, (long)getpid(),
                 atomic_fetch_add(&serial, 1));
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    return file;
}

// Closes `descriptor`. With `durable`, the bytes are on the disk when it returns.
static bool fill(int descriptor, bool durable, const char *path, PwWriteFn write, void *context, PwError *err) {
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

bool pw_file_replace(const char *path, PwWriteFn write, void *context, PwError *err) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { // A pipe or a device, such as /dev/stdout, is written to and never replaced.
        int stream = open(path, O_WRONLY | O_CLOEXEC);
        return stream < 0 ? cannot(err, "write", path, errno) : fill(stream, false, path, write, context, err);
    }
    // A rename would get past a file's write protection.
    if (exists && access(path, W_OK) != 0) return cannot(err, "write", path, errno);
    char target[PATH_MAX], temporary[PATH_MAX];
    int cause = follow_links(path, target);
    if (cause) return cannot(err, "write", path, cause);
    int file = create_beside(target, temporary);
    if (file < 0) return cannot(err, "write", path, errno);
    if (exists) fchmod(file, old.st_mode & 0777);
    bool ok = fill(file, exists, path, write, context, err); // Only an old file has anything to lose to a power cut.
    if (ok && rename(temporary, target) != 0) ok = cannot(err, "write", path, errno);
    if (!ok) unlink(temporary);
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

PwFileStamp pw_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (PwFileStamp){0};
    return (PwFileStamp){status.st_dev, status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                         nanoseconds(status.st_ctim)};
}

bool pw_file_stamp_equal(PwFileStamp a, PwFileStamp b) { return memcmp(&a, &b, sizeof a) == 0; }
