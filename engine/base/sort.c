#include "base/sort.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS, FEW = 48 };

static void insertion_sort(PwKeyed *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        PwKeyed entry = entries[i];
        size_t k = i;
        for (; k && entries[k - 1].key > entry.key; k--) entries[k] = entries[k - 1];
        entries[k] = entry;
    }
}

static void sort_by_digit(const PwKeyed *from, PwKeyed *to, size_t count, int shift) {
    size_t places[DIGITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) places[from[i].key >> shift & (DIGITS - 1)]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        size_t size = places[digit];
        places[digit] = total;
        total += size;
    }
    for (size_t i = 0; i < count; i++) to[places[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

void pw_sort_keyed(PwKeyed *entries, size_t count) {
    if (count <= FEW) {
        insertion_sort(entries, count);
        return;
    }
    uint32_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= entries[i].key ^ entries[0].key;
        sorted &= entries[i - 1].key <= entries[i].key;
    }
    if (sorted) return;

    PwKeyed *spare = pw_realloc(NULL, count, sizeof *spare), *from = entries, *to = spare;
    while (varying) {
        int shift = __builtin_ctz(varying);
        sort_by_digit(from, to, count, shift);
        varying &= ~((uint32_t)(DIGITS - 1) << shift);
        PwKeyed *done = to;
        to = from;
        from = done;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
    free(spare);
}
