// Reads on through a file in which text and binary arrays take turns, as they do in both of VTK's families of formats.
#pragma once
#include "formats/read/base64.h"
#include "formats/read/source.h"

enum { PW_VTK_WORD_SIZE = 1024 };

typedef struct PwVtkScanner {
    const PwSource *source;
    char *text;      // A window of the file, with a zero byte after it.
    uint64_t offset; // Of the window.
    size_t at, size;
    bool is_xml;        // Its comments are skipped, and a tag ends a word.
    bool needs_doubles; // Set when a number is read that a float would round.
} PwVtkScanner;

// Close it whatever happens.
bool pw_vtk_scanner_open(PwVtkScanner *scanner, const PwSource *source, bool is_xml);
void pw_vtk_scanner_close(PwVtkScanner *scanner);

static inline uint64_t pw_vtk_offset(const PwVtkScanner *scanner) { return scanner->offset + scanner->at; }
static inline uint64_t pw_vtk_left(const PwVtkScanner *scanner) {
    return scanner->source->size - pw_vtk_offset(scanner);
}
// `offset` must lie within the file.
void pw_vtk_seek(PwVtkScanner *scanner, uint64_t offset);

// Skips blanks and returns the text after them, which is empty at the end of the file. The second stays on its line.
const char *pw_vtk_peek(PwVtkScanner *scanner);
const char *pw_vtk_peek_in_line(PwVtkScanner *scanner);
// Moves past the next word, and copies as much of it as fits.
void pw_vtk_word(PwVtkScanner *scanner, char out[PW_VTK_WORD_SIZE]);
// The same for the rest of the line, with the line end. False if the file had already ended.
bool pw_vtk_line(PwVtkScanner *scanner, char out[PW_VTK_WORD_SIZE]);
// Records that the file is cut off, or that its next word is not what `format` describes. Returns false.
bool pw_vtk_expected(PwVtkScanner *scanner, const char *format, ...) PW_PRINTF(2);

// Reads up to `most` numbers, and stops before any word that is not a number of that type. Returns how many it read.
size_t pw_vtk_scan_numbers(PwVtkScanner *scanner, PwScalar type, void *out, size_t most);
// Both return false if the file, or its base64, ends first; the caller then says what was cut off.
bool pw_vtk_read_bytes(PwVtkScanner *scanner, void *out, size_t size);
bool pw_vtk_read_base64(PwVtkScanner *scanner, PwBase64 *state, void *out, size_t size);

// Reverses the bytes of each number.
void pw_vtk_swap_bytes(PwNumbers *numbers);
// A byte for each of the first `count` bits, which start at the top of a byte. Uses `packed` up, and takes NULL.
PwNumbers *pw_vtk_unpack_bits(const PwSource *source, PwNumbers *packed, size_t count, size_t width);
