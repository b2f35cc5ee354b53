#include "formats/points/guess.h"

#include <stdio.h>

// What three neighbouring columns hold.
typedef struct Triple {
    bool are_directions, are_fractions, are_bytes;
    double spread; // How far apart the three are, over all rows. The channels of real colours go together.
} Triple;

static Triple survey(PwNumbers *const *columns) {
    Triple triple = {.are_directions = true, .are_fractions = true};
    bool has_direction = false;
    for (size_t i = 0; i < columns[0]->count; i++) {
        PwVec3 v = pw_vec3(pw_numbers_get(columns[0], i, 0), pw_numbers_get(columns[1], i, 0),
                           pw_numbers_get(columns[2], i, 0));
        double length = pw_length(v), low = PW_MIN(v.x, PW_MIN(v.y, v.z)), high = PW_MAX(v.x, PW_MAX(v.y, v.z));
        if (isnan(length)) continue;
        has_direction |= length > 0;
        triple.are_directions &= length == 0 || fabs(length - 1) < 0.02;
        triple.are_fractions &= low >= 0 && high <= 1;
        triple.spread += high - low;
    }
    triple.are_directions &= has_direction;
    triple.are_bytes = columns[0]->type == PW_U8 && columns[1]->type == PW_U8 && columns[2]->type == PW_U8;
    return triple;
}

static bool is_free(const char *const *names, size_t first) {
    return !names[first] && !names[first + 1] && !names[first + 2];
}

static void name_triple(const char **names, size_t first, const char *a, const char *b, const char *c) {
    if (first) memcpy((void *)(names + first), (const char *[]){a, b, c}, 3 * sizeof *names);
}

void pw_guess_column_names(PwReader *reader, PwStrings *out, PwNumbers *const *columns, size_t count, bool is_pts) {
    enum { MOST_SURVEYED = 12 }; // No program puts a normal or a colour after so many columns.
    const char *names[MOST_SURVEYED] = {"x", "y", "z"};
    size_t known = PW_MIN(count, MOST_SURVEYED), normal = 0, color = 0, candidates = 0;
    Triple triples[MOST_SURVEYED] = {0};
    for (size_t i = 3; i + 3 <= known; i++) triples[i] = survey(columns + i);
    for (size_t i = 3; i + 3 <= known; i++)
        if (triples[i].are_directions) normal = i;
    name_triple(names, normal, "nx", "ny", "nz");
    size_t spare = count - 3 - (normal ? 3 : 0);
    if (is_pts && (spare == 1 || spare == 4) && !names[3]) names[3] = "intensity";
    for (size_t i = 3; i + 3 <= known; i++) {
        if (!is_free(names, i) || !(triples[i].are_bytes || (triples[i].are_fractions && spare <= 4))) continue;
        if (!candidates++ || triples[i].spread < triples[color].spread) color = i;
    }
    if (candidates > 1)
        pw_reader_warn(
            reader,
            "columns %zu to %zu are taken as the colour; a first line such as 'x y z r g b class' would name them",
            color + 1, color + 3);
    name_triple(names, color, "red", "green", "blue");
    bool has_one_left = spare - (color ? 3 : 0) == 1;
    for (size_t i = 0; i < count; i++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "column_%zu", i + 1);
        const char *name = i < known && names[i] ? names[i] : has_one_left ? "intensity" : numbered;
        pw_array_push(out, pw_text_copy(name, strlen(name)));
    }
}
