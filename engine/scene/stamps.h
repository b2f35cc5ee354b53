// When each object last changed, for a reader that keeps something for every object. The log of changes says where the
// picture differs, but not whose doing that is, and it forgets.
#pragma once
#include "base/array.h"

#define PW_STAMP_BLOCK 256

// Zeroed, it is ready.
typedef struct PwStamps {
    PW_ARRAY(uint64_t) slots;
    PW_ARRAY(uint64_t) blocks; // The latest of each PW_STAMP_BLOCK slots, so that a reader can pass over them together.
    uint64_t latest;
} PwStamps;

void pw_stamps_free(PwStamps *stamps);
void pw_stamp(PwStamps *stamps, uint32_t slot);
// Appends, in ascending order, the slots that have been stamped since `latest` was `since`.
void pw_stamped_since(const PwStamps *stamps, uint64_t since, PwIndices *slots);
