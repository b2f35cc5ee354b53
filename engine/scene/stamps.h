// When each object last changed, for a reader that keeps something for every object. The log of changes says where the
// picture differs, but not whose doing that is, and it forgets.
#pragma once
#include "base/array.h"

#define PW_STAMP_BLOCK 256

typedef struct PwStamp {
    uint64_t any;  // Its last change.
    uint64_t look; // Its last change to more than its transform.
} PwStamp;

// Zeroed, it is ready.
typedef struct PwStamps {
    PW_ARRAY(PwStamp) slots;
    PW_ARRAY(uint64_t) blocks; // The latest of each PW_STAMP_BLOCK slots, so that a reader can pass over them together.
    uint64_t latest;
} PwStamps;

void pw_stamps_free(PwStamps *stamps);
void pw_stamp(PwStamps *stamps, uint32_t slot, bool only_moved);
// Appends, in ascending order, the slots that have been stamped since `latest` was `since`.
void pw_stamped_since(const PwStamps *stamps, uint64_t since, PwIndices *slots);
