// A file's replacement, killed half way or met by another.
#include "base/file.h"
#include "check.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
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

int main(void) {
    char folder[] = "/tmp/pickwire-file-XXXXXX";
    if (!CHECK(mkdtemp(folder) && chdir(folder) == 0)) return 1;
    test_kill();
    test_leftovers();
    CHECK(unlink("work") == 0 && rmdir(folder) == 0);
    return check_status();
}
