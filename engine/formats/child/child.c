#include "formats/child/child.h"

#include <uv.h>

enum { CHECK_EVERY_MS = 20 };

typedef struct Limits {
    double seconds, megabytes;
} Limits;

static void watch(void *context) {
    const Limits *limits = context;
    for (uint64_t start = uv_hrtime(); (double)(uv_hrtime() - start) < limits->seconds * 1e9;) {
        size_t resident = 0;
        uv_sleep(CHECK_EVERY_MS);
        uv_resident_set_memory(&resident);
        if ((double)resident > limits->megabytes * (1 << 20)) _Exit(PW_CHILD_OUT_OF_MEMORY);
    }
    _Exit(PW_CHILD_OUT_OF_TIME);
}

FILE *pw_child_begin(double seconds, double megabytes) {
    static Limits limits;
    limits = (Limits){seconds, megabytes};
    FILE *channel = fdopen(PW_CHILD_CHANNEL, "wb");
    uv_thread_t watchdog;
    if (!channel || uv_thread_create(&watchdog, watch, &limits) < 0) _Exit(EXIT_FAILURE);
    return channel;
}

void pw_child_end(FILE *channel) { _Exit(fflush(channel) == 0 && !ferror(channel) ? EXIT_SUCCESS : EXIT_FAILURE); }
