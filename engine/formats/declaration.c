#include "formats/declaration.h"

#include "base/memory.h"

#include <string.h>

enum { MOST_WORDS = 24, WORD_SIZE = 16, MARGIN = 2 };

// A line's first words in lower case, with empty ones on both sides so that a word's neighbours always exist.
typedef struct Words {
    char text[MARGIN + MOST_WORDS + MARGIN][WORD_SIZE];
    char before[MARGIN + MOST_WORDS + MARGIN]; // The character just before each.
} Words;

static bool is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }

static void split(const char *line, Words *words) {
    char last = 0;
    for (size_t count = MARGIN - 1, length = 0; *line && *line != '\n' && *line != '\r'; last = *line++) {
        if (!is_letter(*line)) continue;
        if (!is_letter(last)) {
            if (++count == MARGIN + MOST_WORDS) return;
            words->before[count] = last;
            length = 0;
        }
        if (length + 1 < WORD_SIZE) words->text[count][length++] = (char)(*line | ' ');
    }
}

// `choices` has a space on both sides of each.
static bool is_among(const char *word, const char *choices) {
    size_t length = strlen(word);
    for (const char *at = choices; length && (at = strstr(at, word)); at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static double meters_of(const char *word) {
    static const struct {
        const char *names;
        double meters;
    } units[] = {
        {" um micron microns micrometer micrometers micrometre micrometres ", 1e-6},
        {" mm millimeter millimeters millimetre millimetres ", 1e-3},
        {" cm centimeter centimeters centimetre centimetres ", 0.01},
        {" m meter meters metre metres ", 1},
        {" km kilometer kilometers kilometre kilometres ", 1000},
        {" in inch inches ", 0.0254},
        {" ft foot feet ", 0.3048},
        {" yd yard yards ", 0.9144},
    };
    for (size_t i = 0; i < PW_COUNT(units); i++)
        if (is_among(word, units[i].names)) return units[i].meters;
    return 0;
}

// Word `i` is "units". It must be the file's own that are meant, and not those of a property such as a depth.
static double unit_at(const Words *words, size_t i) {
    if (is_among(words->text[i - 1], " as ")) return meters_of(words->text[i - 2]);
    bool of_file = i == MARGIN || words->before[i] == '(' || words->before[i + 1] == '=' ||
                   is_among(words->text[i - 1], " file model length comment ");
    bool has_filler = is_among(words->text[i + 1], " in is are ") && *words->text[i + 2];
    return of_file ? meters_of(words->text[i + 1 + has_filler]) : 0;
}

bool pw_declaration_read(const char *comment, PwDeclaration *out) {
    Words words = {0};
    split(comment, &words);
    *out = (PwDeclaration){0};
    for (size_t i = MARGIN; *words.text[i]; i++) {
        if (is_among(words.text[i], " unit units ") && out->meters_per_unit == 0)
            out->meters_per_unit = unit_at(&words, i);
        if (is_among(words.text[i - 1], " up vertical ") && is_among(words.text[i], " axis ") &&
            is_among(words.text[i + 1], " x y z ") && pw_length(out->up) == 0)
            out->up.v[*words.text[i + 1] - 'x'] = words.before[i + 1] == '-' ? -1 : 1;
    }
    return out->meters_per_unit > 0 || pw_length(out->up) > 0;
}
