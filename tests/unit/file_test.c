// A file's replacement, killed half way or met by another, and what it keeps of the old file.
#include "check.h"
#include "platform/os/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static PwError err;

static int count_files(void) {
    struct dirent **entries;
    int count = scandir(".", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count - 2;
}

static bool holds(const char *path, const char *text) {
    size_t size;
    char *found = pw_file_read(path, &size, &err);
    bool same = found && strcmp(found, text) == 0;
    free(found);
    return same;
}

static bool write_and_die(FILE *file, void *context, PwError *unused) {
    (void)unused;
    return fputs(context, file) >= 0 && fflush(file) == 0 && raise(SIGKILL) == 0;
}

// Not every file system has files with no name. On one that lacks them, it is the next write that tidies up.
static bool has_nameless_files(void) {
#ifdef __O_TMPFILE
    return close(open(".", O_WRONLY | __O_TMPFILE, 0600)) == 0;
#else
    return false;
#endif
}

static void test_kill(void) {
    CHECK(pw_file_write("work", "old", 3, &err));
    pid_t child = fork();
    if (!child) _exit(pw_file_replace("work", write_and_die, "new", &err));
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    CHECK(holds("work", "old"));
    CHECK(count_files() == (has_nameless_files() ? 1 : 2));
    CHECK(pw_file_write("work", "new", 3, &err) && count_files() == 1);
}

static void test_leftovers(void) {
    int other = open(".pickwire-0.tmp", O_WRONLY | O_CREAT, 0600);
    CHECK(write(other, "theirs", 6) == 6 && flock(other, LOCK_EX) == 0);
    CHECK(pw_file_write("work", "mine", 4, &err) && holds("work", "mine"));
    CHECK(holds(".pickwire-0.tmp", "theirs") && count_files() == 2);
    close(other);
    CHECK(pw_file_write("work", "again", 5, &err) && holds("work", "again") && count_files() == 1);
}

static void test_links(void) {
    CHECK(link("work", "hard") == 0 && symlink("work", "soft") == 0);
    CHECK(pw_file_write("soft", "a longer text", 13, &err) && holds("hard", "a longer text"));
    CHECK(pw_file_write("hard", "short", 5, &err) && holds("work", "short") && holds("soft", "short"));
    CHECK(count_files() == 3);

    // A limit on the size of files stands in for a full disk.
    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    bool written = pw_file_write("work", "does not fit", 12, &err);
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK(!written && holds("hard", "short") && count_files() == 3);
    CHECK(unlink("hard") == 0 && unlink("soft") == 0);
}

// Only root can give a file away, and not every file system has extended attributes: what could be set must stay.
static void test_attributes(void) {
    struct stat before = {0}, after = {0};
    char value[8] = "";
    bool has_attribute = setxattr("work", "user.origin", "lab", 3, 0) == 0;
    if (chown("work", 1234, 5678) != 0) puts("The file stays this user's own.");
    CHECK(chmod("work", 0660) == 0 && stat("work", &before) == 0);
    CHECK(pw_file_write("work", "kept", 4, &err) && stat("work", &after) == 0);
    CHECK(after.st_uid == before.st_uid && after.st_gid == before.st_gid && after.st_mode == before.st_mode);
    CHECK(!has_attribute || (getxattr("work", "user.origin", value, sizeof value) == 3 && !strcmp(value, "lab")));
}

// Another member of the file's group cannot make a file that has the same owner.
static void test_colleague(void) {
    struct stat status = {0};
    if (!CHECK(stat("work", &status) == 0) || status.st_uid != 1234 || geteuid() != 0) return;
    CHECK(chmod(".", 0777) == 0 && setegid(5678) == 0 && seteuid(4321) == 0);
    CHECK(pw_file_write("work", "theirs", 6, &err));
    CHECK(seteuid(0) == 0 && stat("work", &status) == 0);
    CHECK(status.st_uid == 1234 && status.st_gid == 5678 && holds("work", "theirs") && count_files() == 1);
}

int main(void) {
    char folder[] = "/tmp/pickwire-file-XXXXXX";
    if (!CHECK(mkdtemp(folder) && chdir(folder) == 0)) return 1;
    test_kill();
    test_leftovers();
    test_links();
    test_attributes();
    test_colleague();
    CHECK(unlink("work") == 0 && rmdir(folder) == 0);
    return check_status();
}
