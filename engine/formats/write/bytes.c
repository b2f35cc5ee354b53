#include "formats/write/bytes.h"

#include "platform/os/jobs.h"

#include <errno.h>

enum { ROWS_A_PIECE = 2048, PIECES = 32 };

bool pw_bytes_grow(PwBytes *out, size_t more) {
    out->exhausted = out->exhausted || !pw_array_try_reserve(out, out->count + more + 1);
    return !out->exhausted;
}

// In each round one thread writes the last round's pieces, while the others fill the next.
typedef struct Rows {
    FILE *file;
    PwRowsFn put;
    const void *context;
    size_t first, count;
    PwBytes pieces[2][PIECES];
    int filling, cause; // The cause is the errno of a write that failed.
    bool exhausted;
} Rows;

static void write_pieces(Rows *rows) {
    for (PwBytes *piece = rows->pieces[!rows->filling], *end = piece + PIECES; piece < end; piece++) {
        if (piece->count && fwrite(piece->items, 1, piece->count, rows->file) < piece->count) rows->cause = errno;
        rows->exhausted |= piece->exhausted;
        piece->count = 0;
    }
}

static void do_job(void *context, size_t job, size_t end) {
    (void)end;
    Rows *rows = context;
    if (!job) {
        write_pieces(rows);
        return;
    }
    size_t first = rows->first + (job - 1) * ROWS_A_PIECE;
    PwBytes *place = &rows->pieces[rows->filling][job - 1], piece = *place; // A copy avoids false sharing.
    rows->put(&piece, rows->context, (uint32_t)first, (uint32_t)PW_MIN(first + ROWS_A_PIECE, rows->count));
    *place = piece;
}

bool pw_write_rows(FILE *file, uint32_t count, PwRowsFn put, const void *context) {
    Rows rows = {.file = file, .put = put, .context = context, .count = count};
    for (; rows.first < count && !rows.cause && !rows.exhausted; rows.first += PIECES * ROWS_A_PIECE) {
        size_t pieces = PW_MIN((count - rows.first - 1) / ROWS_A_PIECE + 1, PIECES);
        if (count <= ROWS_A_PIECE)
            do_job(&rows, 1, 2);
        else
            pw_parallel_for(1 + pieces, 1, do_job, &rows);
        rows.filling = !rows.filling;
    }
    write_pieces(&rows);
    for (int i = 0; i < 2 * PIECES; i++) free(rows.pieces[i % 2][i / 2].items);
    if (rows.cause) errno = rows.cause; // Each thread has its own errno, and another may have done the writing.
    return !rows.exhausted;
}
