#include "base/spelling.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

// Edits that turn one name into the other, letter case aside. Swapping two neighbours is one edit.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = PW_MIN(cost[i - 1][j - 1] + differ, PW_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = PW_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *pw_nearest_name(const char *name, const char *const names[]) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        size_t distance = 2 * edit_distance(name, *names);
        // "pos" means "position", though it is fewer edits from other names.
        if (strlen(name) > 2 && strlen(*names) > 2 && (strstr(*names, name) || strstr(name, *names)))
            distance = PW_MIN(distance, 3U);
        if (distance < least) least = distance, nearest = *names;
    }
    return nearest;
}
