// Tables as text: CSV and its kin, as spreadsheets, solvers and loggers write them.
#pragma once
#include "base/numbers.h"
#include "formats/read/source.h"

#define PW_MAX_TABLE_COLUMNS 16384 // As many as a spreadsheet has.
#define PW_MAX_TABLE_BYTES (4ULL << 30)

// One entry of a column that is not all numbers. Zeroed, it is an empty cell.
typedef struct PwTableCell {
    enum { PW_CELL_TEXT, PW_CELL_REAL, PW_CELL_WHOLE } kind; // Reading gives only text.
    const char *text;                                        // Borrowed, and not terminated.
    union {
        size_t length;
        double real;
        int64_t whole;
    };
} PwTableCell;

typedef struct PwColumn {
    char *name;
    PwNumbers *numbers; // For writing, a row may have several; they then go in columns NAME_1, NAME_2 and so on.
    PwTableCell *cells; // If there are no `numbers`.
} PwColumn;

// It owns all that it points to.
typedef struct PwTable {
    size_t row_count;
    PW_ARRAY(PwColumn) columns;
    PwStrings notes; // The lines around the table: titles, comments above it, units and a footer.
    char *text;      // What the cells point into.
} PwTable;

// Zero means that it is found from the file.
typedef struct PwTableOptions {
    char separator; // ' ' stands for any run of spaces and tabs.
    char decimal;   // '.' or ','
    enum { PW_HEADER_FIND, PW_HEADER_YES, PW_HEADER_NO } header;
    size_t skip;             // Lines at the top that are no part of the table.
    const char *encoding;    // As iconv names it.
    const char *const *text; // The names of columns that are text whatever they hold, ended by NULL.
} PwTableOptions;

// The caller frees *table whatever happens. A failure is recorded in the source.
bool pw_table_read(PwTable *table, const PwSource *source, const PwTableOptions *options);
// Atomic. Text that a spreadsheet would take for a formula gets an apostrophe before it, which reading takes off.
bool pw_table_write(const PwTable *table, const char *path, char separator, PwError *err);
void pw_table_free(PwTable *table);
