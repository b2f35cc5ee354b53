// The values of a <DataArray>: text, base64 or appended bytes, and perhaps compressed in blocks.
#pragma once
#include "formats/vtk/scanner.h"
#include "formats/vtk/vtk.h"

// What <VTKFile> and <AppendedData> say of all arrays.
typedef struct PwVtkEncoding {
    bool big_endian, wide_headers, appended_as_base64;
    enum { PW_VTK_PLAIN, PW_VTK_ZLIB, PW_VTK_LZ4, PW_VTK_LZMA } compressor;
    uint64_t appended; // The offset that those of appended arrays count from; 0 if the file has no such data.
} PwVtkEncoding;

typedef struct PwVtkArray {
    char *name;
    PwScalar type;
    bool is_bits;
    uint32_t width;
    enum { PW_VTK_ASCII, PW_VTK_BASE64, PW_VTK_APPENDED } format;
    uint64_t tag;        // Where its tag is in the file, for failures.
    uint64_t begin, end; // Where its text is; or for an appended array, its offset.
} PwVtkArray;

#define PW_VTK_ANY_COUNT SIZE_MAX

// Fails unless the array has `rows` rows, or that is PW_VTK_ANY_COUNT. NULL with a failure recorded.
PwNumbers *pw_vtk_read_array(PwVtk *vtk, PwVtkScanner *scanner, const PwVtkEncoding *encoding, const PwVtkArray *array,
                             size_t rows);
