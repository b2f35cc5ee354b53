// The process that runs Assimp. It holds itself to limits, so that it also ends if its parent was killed.
#include "base/file.h"
#include "formats/assimp/import.h"
#include "formats/write/writers.h"

#include <uv.h>

// What Assimp may take: a base, and more for each megabyte of the file. 3MF files are compressed tenfold or so.
enum { BASE_SECONDS = 10, SECONDS_A_MEGABYTE = 5, BASE_MEGABYTES = 1024, MEGABYTES_A_MEGABYTE = 400 };

typedef struct Import {
    const char *path;
    FILE *channel;
    atomic_flag answering; // Whoever sets it, the reader or the watchdog, has the channel.
} Import;

static void send_note(FILE *channel, char kind, const char *text) {
    fputc(kind, channel);
    fwrite(text, 1, strlen(text) + 1, channel);
}

static void watch(void *context) {
    Import *import = context;
    double megabytes = (double)pw_file_stamp(import->path).size / (1 << 20);
    double seconds = BASE_SECONDS + SECONDS_A_MEGABYTE * megabytes,
           memory = BASE_MEGABYTES + MEGABYTES_A_MEGABYTE * megabytes;
    uint64_t start = uv_hrtime();
    size_t resident = 0;
    while ((double)(uv_hrtime() - start) < seconds * 1e9 && (double)resident < memory * (1 << 20)) {
        uv_sleep(20);
        uv_resident_set_memory(&resident);
    }
    if (atomic_flag_test_and_set(&import->answering)) return;
    PwError err;
    pw_fail(&err, "%s: the file is corrupt or too involved: the importer passed its limit of %.0f seconds or %.0f MB",
            import->path, seconds, memory);
    send_note(import->channel, PW_IMPORT_ERROR, err.message);
    fflush(import->channel);
    _Exit(EXIT_FAILURE);
}

bool pw_import_requested(int argc, char **argv) { return argc >= 3 && strcmp(argv[1], PW_IMPORT_OPTION) == 0; }

int pw_import_main(char **argv) {
    static Import import = {.answering = ATOMIC_FLAG_INIT};
    import.path = argv[2];
    import.channel = fdopen(PW_IMPORT_CHANNEL, "wb");
    uv_thread_t watchdog;
    if (!import.channel || uv_thread_create(&watchdog, watch, &import) < 0) return EXIT_FAILURE;
    PwModel model;
    PwError err;
    PwReadOptions options = {.ignore_material_colors = argv[3] != NULL};
    bool ok = pw_reader_run(pw_read_with_assimp, &model, import.path, &options, &err);
    if (atomic_flag_test_and_set(&import.answering)) uv_thread_join(&watchdog);
    for (size_t i = 0; i < model.side_files.count; i++)
        send_note(import.channel, PW_IMPORT_SIDE_FILE, model.side_files.items[i]);
    for (size_t i = 0; i < model.warnings.count; i++)
        send_note(import.channel, PW_IMPORT_WARNING, model.warnings.items[i]);
    if (ok)
        ok = fputc(PW_IMPORT_MODEL, import.channel) != EOF && pw_write_glb(import.channel, &model, NULL, &err);
    else
        send_note(import.channel, PW_IMPORT_ERROR, err.message);
    _Exit(fflush(import.channel) == 0 && ok ? EXIT_SUCCESS : EXIT_FAILURE); // Tidying up would only cost time.
}
