#include "render/hardware/rows.h"

#include <string.h>

enum { KEPT_BYTES = 1 << 22 };
enum { WIDEST_GAP = 4 }; // Uploading this many unchanged rows costs less than one more call.

void pw_rows_free(PwRows *rows) {
    pw_array_free(&rows->items);
    pw_array_free(&rows->constants);
    pw_array_free(&rows->unused);
    pw_array_free(&rows->dirty);
    pw_buffer_writes_free(&rows->writes);
    pw_texels_free(&rows->buffer);
}

size_t pw_rows_make_room(PwRows *rows, size_t wanted) {
    size_t capacity = rows->buffer.capacity / CONSTANTS_TEXELS,
           used = PW_MAX(rows->items.count, 1) - rows->unused.count;
    size_t larger = PW_MIN(PW_MAX(used + wanted, capacity + capacity / 2), rows->limit);
    if (used + wanted > capacity && larger > capacity &&
        pw_texels_grow(&rows->buffer, PW_UNIT_CONSTANTS, (uint32_t)larger * CONSTANTS_TEXELS)) {
        capacity = larger;
        rows->items.count = PW_MAX(rows->items.count, 1);
        pw_array_reserve(&rows->items, capacity);
        pw_array_reserve(&rows->constants, capacity * CONSTANTS_TEXELS);
    }
    return capacity > used ? capacity - used : 0;
}

uint32_t pw_rows_add(PwRows *rows, PwRow row) {
    uint32_t number = rows->unused.count ? rows->unused.items[--rows->unused.count] : (uint32_t)rows->items.count++;
    assert(number < rows->buffer.capacity / CONSTANTS_TEXELS);
    rows->items.items[number] = row;
    memset(pw_row_constants(rows, number), 0, CONSTANTS_TEXELS * sizeof(PwTexel));
    return number;
}

// With a transform of zeros a face has no area, and a stroke has neither width nor colour.
void pw_rows_blank(PwRows *rows, uint32_t row) {
    rows->items.items[row].slot = 0;
    memset(pw_row_constants(rows, row), 0, CONSTANTS_TEXELS * sizeof(PwTexel));
    pw_rows_touch(rows, row);
}

void pw_rows_release(PwRows *rows, uint32_t row) { pw_array_push(&rows->unused, row); }

void pw_rows_upload(PwRows *rows) {
    const PwKeyed *dirty = rows->dirty.items;
    size_t count = rows->dirty.count;
    pw_sort_keyed(rows->dirty.items, count);
    for (size_t first = 0, i = 0; i < count; i++) {
        if (i + 1 < count && dirty[i + 1].key - dirty[i].key <= WIDEST_GAP) continue;
        uint32_t row = dirty[first].key;
        pw_texels_add(&rows->writes, row * CONSTANTS_TEXELS, pw_row_constants(rows, row),
                      (dirty[i].key + 1 - row) * CONSTANTS_TEXELS);
        first = i + 1;
    }
    rows->dirty.count = 0;
    pw_buffer_write(&rows->buffer.buffer, &rows->writes);
    if (rows->writes.bytes.capacity > KEPT_BYTES) pw_buffer_writes_free(&rows->writes);
}
