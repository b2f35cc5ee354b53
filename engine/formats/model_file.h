// Reading and writing model files. The file name's ending, in any letter case, says which format it is.
#pragma once
#include "formats/model.h"

#include <stdatomic.h>

// Shared between a read and the thread that watches it. Starts zeroed.
typedef struct PwProgress {
    _Atomic uint64_t done, total; // Bytes. The total grows as side files turn up.
    atomic_bool cancelled;        // Set it, and the read soon fails.
} PwProgress;

// Zero means the default.
typedef struct PwReadOptions {
    PwProgress *progress;
    bool ignore_material_colors; // The caller will colour the model itself.
    uint32_t step;               // Of a time series, from 0.
    const void *bytes;           // Read in place of the file's contents.
    size_t size;
} PwReadOptions;

// Safe on any thread. The caller frees *model whatever happens: after a failure it holds only the side files that were
// looked for, and err names the file, the place in it and the cause.
bool pw_model_read(PwModel *model, const char *path, const PwReadOptions *options, PwError *err);

// The endings that can be read, with their dots, one for each `index` from 0; and then NULL.
const char *pw_model_ending(size_t index);

#define PW_SIDE_NAME_SIZE 256

typedef struct PwDestination {
    const char *path;
    char materials[PW_SIDE_NAME_SIZE]; // Starts empty, and gets the name of any material file that goes beside it.
    PwStrings warnings;                // What the file could not hold. The caller frees them, whatever happens.
} PwDestination;

// For writers: notes something that the file cannot hold, after the file's name. The same words are noted only once.
void pw_destination_warn(PwDestination *destination, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Atomic.
bool pw_model_write(const PwModel *model, PwDestination *destination, PwError *err);
