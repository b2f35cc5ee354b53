// Where a table's rows start and end in its text, and what its columns are called.
#pragma once
#include "formats/table/cells.h"
#include "formats/table/table.h"

typedef struct PwTableLayout {
    char separator;
    const char *header;      // The line that has the names, or NULL.
    const char *begin, *end; // The rows.
    size_t width;
    bool has_numbers;         // Some column has.
    bool starts_with_numbers; // The first column has numbers, so a line that starts with "#" is no row.
    bool quotes_mean_text;    // The file does not quote everything.
} PwTableLayout;

// Whether a cell or a column has numbers only in quotes, in a file that writes others without.
static inline bool pw_quotes_make_text(const PwTableLayout *layout, unsigned holds) {
    return layout->quotes_mean_text && holds & PW_HOLDS_NUMBER && !(holds & PW_HOLDS_BARE);
}

// Fills in *layout, and gives the table its notes and its columns. Those that the file does not name have no name yet.
// `source` holds the text in memory, in the form that cells.h asks for.
bool pw_table_find_layout(PwTableLayout *layout, PwTable *table, const PwSource *source, const PwTableOptions *options);
// Whether a line among the rows is a comment, or the header over again.
bool pw_table_skips_line(const PwTableLayout *layout, const char *line);
