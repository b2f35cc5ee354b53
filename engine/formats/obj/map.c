#include "formats/obj/map.h"

// How many values the option at token `i` has, or -1 if there is no option there.
static int count_values(const PwLines *lines, uint32_t i) {
    static const struct {
        const char *name;
        int most; // The first value may be a word, and further ones are numbers.
    } options[] = {{"-s", 3},      {"-o", 3},      {"-t", 3},       {"-mm", 2},        {"-bm", 1},
                   {"-boost", 1},  {"-texres", 1}, {"-clamp", 1},   {"-cc", 1},        {"-blendu", 1},
                   {"-blendv", 1}, {"-type", 1},   {"-imfchan", 1}, {"-colorspace", 1}};
    for (size_t k = 0; k < PW_COUNT(options) && i + 1 < lines->count; k++) {
        if (!pw_lines_is(lines, i, options[k].name)) continue;
        int count = 1;
        while (count < options[k].most && i + 1 + count < lines->count &&
               lines->tokens[i + 1 + count].kind != PW_TOKEN_WORD)
            count++;
        return count;
    }
    return -1;
}

// Returns the first token after the options that start at `i`.
static uint32_t read_options(const PwLines *lines, uint32_t i, PwObjMap *map) {
    for (int count; (count = count_values(lines, i)) > 0; i += 1 + (uint32_t)count) {
        if (pw_lines_is(lines, i, "-clamp"))
            map->wrap = pw_lines_is(lines, i + 1, "on") ? PW_WRAP_CLAMP : PW_WRAP_REPEAT;
        double *values = pw_lines_is(lines, i, "-s")   ? map->mapping.scale
                         : pw_lines_is(lines, i, "-o") ? map->mapping.offset
                                                       : NULL;
        for (uint32_t k = 0; values && k < 2 && k < (uint32_t)count; k++) pw_lines_number(lines, i + 1 + k, &values[k]);
    }
    return i;
}

// Where the options start that run to the end of the line; the line's count if there are none.
static uint32_t find_last_options(const PwLines *lines, uint32_t from) {
    uint32_t start = lines->count;
    for (uint32_t i = from; i < lines->count;) {
        int count = count_values(lines, i);
        start = count < 0 ? lines->count : PW_MIN(start, i);
        i += count < 0 ? 1 : 1 + (uint32_t)count;
    }
    return start;
}

PwObjMap pw_obj_read_map(const PwLines *lines) {
    PwObjMap map = {.mapping.scale = {1, 1}, .wrap = PW_WRAP_REPEAT};
    uint32_t name = read_options(lines, 1, &map), last = find_last_options(lines, name);
    char *text = pw_lines_rest(lines, name - 1);
    size_t length = strlen(text);
    if (last < lines->count) {
        read_options(lines, last, &map);
        char *options = pw_lines_rest(lines, last - 1);
        length -= PW_MIN(length, strlen(options));
        free(options);
    }
    while (length && pw_is_blank(text[length - 1])) length--;
    size_t quote = length > 2 && text[0] == '"' && text[length - 1] == '"';
    if (length) map.file = pw_text_copy(text + quote, length - 2 * quote);
    free(text);
    return map;
}
