// A libFuzzer target for the readers of .npy files and of tables. It touches every byte that they hand out.
#include "base/hash.h"
#include "formats/npy.h"
#include "formats/table/table.h"

#ifndef ENDING // The build sets it for each target.
#define ENDING "csv"
#endif

static volatile uint64_t sink;

static void read_array(const PwSource *source) {
    PwShape shape;
    PwNumbers *numbers = pw_npy_read(source, &shape);
    assert(!numbers == source->failure->failed);
    assert(!numbers || numbers->count * numbers->width == pw_shape_total(&shape));
    if (numbers) sink = pw_numbers_fingerprint(numbers);
    pw_release(numbers);
}

static void read_table(const PwSource *source, PwTableOptions options) {
    PwTable table;
    bool ok = pw_table_read(&table, source, &options);
    assert(ok != source->failure->failed);
    for (size_t i = 0; ok && i < table.columns.count; i++) {
        const PwColumn *column = &table.columns.items[i];
        assert(*column->name && (column->cells || column->numbers->count == table.row_count));
        if (column->numbers) sink = pw_numbers_fingerprint(column->numbers);
        for (size_t row = 0; column->cells && row < table.row_count; row++)
            sink = pw_hash_array(0, column->cells[row].text, column->cells[row].length, 1);
    }
    pw_table_free(&table);
    source->failure->failed = false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    PwSource source = {
        .path = "input", .progress = &(PwProgress){0}, .failure = &(PwFailure){0}, .bytes = bytes, .size = size};
    if (strcmp(ENDING, "npy") == 0) {
        read_array(&source);
        return 0;
    }
    read_table(&source, (PwTableOptions){0});
    read_table(&source, (PwTableOptions){.separator = ",;\t "[size % 4],
                                         .decimal = ".,"[size / 4 % 2],
                                         .header = size % 3,
                                         .skip = size % 5 / 3});
    return 0;
}
