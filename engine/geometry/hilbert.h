// The Hilbert curve through a cubic grid. Unlike a Morton curve it never jumps, so cutting it into equal stretches
// gives tight boxes. Like one, it finishes each cell of an octree before it enters the next.
#pragma once
#include <stdint.h>

enum { PW_HILBERT_STATES = 24, PW_HILBERT_STEP = 3, PW_HILBERT_CELLS = 1 << 3 * PW_HILBERT_STEP };

// By state and three bits of each coordinate: the next state times PW_HILBERT_CELLS, plus nine bits of the key.
extern uint16_t pw_hilbert_steps[PW_HILBERT_STATES * PW_HILBERT_CELLS];

// Call this before pw_hilbert_key. Safe on any thread.
void pw_hilbert_prepare(void);

// A cell's place on the curve, from the bits of its coordinates below `high`, down to `low`. Those are a multiple of
// PW_HILBERT_STEP apart, and nine at most. *state is how the curve is turned: 0 at the top, or as a call for the higher
// bits has left it.
static inline uint32_t pw_hilbert_key(const unsigned cell[3], int high, int low, unsigned *state) {
    uint32_t key = 0;
    for (int shift = high - PW_HILBERT_STEP; shift >= low; shift -= PW_HILBERT_STEP) {
        unsigned step = pw_hilbert_steps[*state | (cell[0] >> shift & 7) | (cell[1] >> shift & 7) << 3 |
                                         (cell[2] >> shift & 7) << 6];
        *state = step & ~(PW_HILBERT_CELLS - 1U);
        key = key * PW_HILBERT_CELLS + step % PW_HILBERT_CELLS;
    }
    return key;
}
