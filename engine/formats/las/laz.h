// LAZ is LAS with its points compressed by LASzip. That library is opened only when a file needs it, and only in child
// processes, which send the points back as the records that a LAS file would have.
#pragma once
#include "formats/las/layout.h"

#define PW_IMPORT_LAZ_OPTION "--import-laz"

enum { PW_LAS_BLOCK_BYTES = 1 << 17 }; // Small enough to stay in the processor's cache.

static inline uint32_t pw_las_block_size(const PwLasLayout *layout) { return PW_LAS_BLOCK_BYTES / layout->record_size; }

// Is given the points from `first` on. Several threads may call it at once, for different points.
typedef void (*PwLasBlockFn)(void *context, const uint8_t *records, size_t first, size_t count);

// Decompresses the points from `begin` to before `end`, a block at a time. Safe on any thread.
bool pw_laz_read(const PwSource *source, const PwLasLayout *layout, size_t begin, size_t end, PwLasBlockFn take,
                 void *context);

// The child's half. `request` is the argument that pw_laz_read has made.
_Noreturn void pw_answer_with_laz(const char *path, const char *request);
