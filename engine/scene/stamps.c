#include "scene/stamps.h"

void pw_stamps_free(PwStamps *stamps) {
    pw_array_free(&stamps->slots);
    pw_array_free(&stamps->blocks);
}

void pw_stamp(PwStamps *stamps, uint32_t slot, bool only_moved) {
    while (stamps->slots.count <= slot) pw_array_push(&stamps->slots, (PwStamp){0});
    while (stamps->blocks.count <= slot / PW_STAMP_BLOCK) pw_array_push(&stamps->blocks, 0);
    stamps->slots.items[slot].any = stamps->blocks.items[slot / PW_STAMP_BLOCK] = ++stamps->latest;
    if (!only_moved) stamps->slots.items[slot].look = stamps->latest;
}

void pw_stamped_since(const PwStamps *stamps, uint64_t since, PwIndices *slots) {
    for (size_t block = 0; block < stamps->blocks.count; block++) {
        if (stamps->blocks.items[block] <= since) continue;
        size_t end = PW_MIN((block + 1) * PW_STAMP_BLOCK, stamps->slots.count);
        for (size_t slot = block * PW_STAMP_BLOCK; slot < end; slot++)
            if (stamps->slots.items[slot].any > since) pw_array_push(slots, (uint32_t)slot);
    }
}
