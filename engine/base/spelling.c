#include "base/spelling.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 48, SHORTEST_PART = 3, STEM = 5 };

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// One of the two must have that many letters.
static bool same_start(const char *a, const char *b, size_t letters) {
    while (letters && same_letter(*a++, *b++)) letters--;
    return !letters;
}

// Edits that turn one name into the other, letter case aside. Swapping two neighbours is one edit.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = PW_MIN(strlen(a), LONGEST_NAME), columns = PW_MIN(strlen(b), LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                bool differ = !same_letter(a[i - 1], b[j - 1]);
                best = PW_MIN(cost[i - 1][j - 1] + differ, PW_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = PW_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

// Whether `part` starts `whole` or one of its words, as "pos" does "position" and "width" does "line_width".
static bool starts_a_word(const char *part, const char *whole) {
    size_t length = strlen(part);
    if (length < SHORTEST_PART) return false;
    for (const char *at = whole; *at; at++)
        if ((at == whole || at[-1] == '_') && same_start(at, part, length)) return true;
    return false;
}

// The distance between two names, counted in half edits; or SIZE_MAX if they are too different to be confused.
static size_t remoteness(const char *a, const char *b) {
    size_t edits = edit_distance(a, b), length = PW_MAX(strlen(a), strlen(b));
    bool is_slip = 4 * edits <= PW_MIN(length, (size_t)LONGEST_NAME) + 2; // One edit in two letters, two in six.
    bool shares_stem = strlen(a) >= STEM && same_start(a, b, STEM);       // As "rotate" and "rotation" do.
    if (starts_a_word(a, b) || starts_a_word(b, a)) return PW_MIN(2 * edits, 3U);
    return is_slip || shares_stem ? 2 * edits : SIZE_MAX;
}

const char *pw_nearest_name(const char *name, const char *const names[]) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        size_t distance = remoteness(name, *names);
        if (distance < least) least = distance, nearest = *names;
    }
    return nearest;
}
