// The state machine follows Hamilton, "Compact Hilbert Indices" (2006).
#include "geometry/hilbert.h"

#include "base/memory.h"
#include "platform/os/jobs.h"

uint16_t pw_hilbert_steps[PW_HILBERT_STATES * PW_HILBERT_CELLS];

static unsigned rotate_left(unsigned bits, unsigned by) { return (bits << by % 3 | bits >> (3 - by % 3)) & 7; }

static void fill_steps(void) {
    static const unsigned entries[8] = {0, 0, 0, 3, 3, 6, 6, 5}, turns[8] = {0, 1, 1, 2, 2, 1, 1, 0};
    for (unsigned i = 0; i < PW_COUNT(pw_hilbert_steps); i++) {
        unsigned entry = i / PW_HILBERT_CELLS % 8, axis = i / PW_HILBERT_CELLS / 8, key = 0;
        for (int bit = PW_HILBERT_STEP - 1; bit >= 0; bit--) {
            unsigned octant =
                (i >> bit & 1) | (i >> (bit + PW_HILBERT_STEP) & 1) << 1 | (i >> (bit + 2 * PW_HILBERT_STEP) & 1) << 2;
            unsigned gray = rotate_left(octant ^ entry, 2 - axis), rank = gray ^ gray >> 1 ^ gray >> 2;
            entry ^= rotate_left(entries[rank], axis + 1);
            axis = (axis + turns[rank] + 1) % 3;
            key = key << 3 | rank;
        }
        pw_hilbert_steps[i] = (uint16_t)((axis * 8 + entry) * PW_HILBERT_CELLS + key);
    }
}

void pw_hilbert_prepare(void) {
    static atomic_bool filled;
    pw_once(&filled, fill_steps);
}
