// All of a LAS file but its points, which a mesh keeps so that a save can write the file again as it was.
//
// It is a PwLasSummary, the bytes before the points and the bytes after them. That of a LAZ file is the one that the
// file would have if it were not compressed.
#pragma once
#include "formats/las/layout.h"
#include "formats/read/reader.h"

// LAS colours have 16 bits, and programs that have 8 put them in the low byte, in the high byte or in both.
typedef enum PwLasColorScale { PW_LAS_LOW_BYTE = 1, PW_LAS_HIGH_BYTE = 256, PW_LAS_BOTH_BYTES = 257 } PwLasColorScale;
// The vertex data that has the colours in full, where eight bits would lose some.
#define PW_LAS_DEEP_COLORS "rgb16"

// What the points came to when they were read. Headers are often a little wrong about this, and a save leaves such a
// header alone unless the points have changed.
typedef struct PwLasSummary {
    int32_t low[3], high[3];
    uint32_t returns[PW_LAS_RETURNS + 1]; // How many points have each return number.
    uint32_t color_scale;                 // 0 if they have no colours.
} PwLasSummary;

// Checks that the file is whole, and gives the model its unit. The summary is left for the caller to fill in.
// NULL with a failure recorded.
PwString *pw_las_read_envelope(PwReader *reader, const PwLasLayout *layout, const uint8_t *head);

// Where the points have come to end elsewhere, moves what the header says of the records after them.
void pw_las_move_tail(const PwLasLayout *layout, uint8_t *head, uint64_t old_start, uint64_t new_start);
