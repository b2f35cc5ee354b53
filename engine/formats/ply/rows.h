// The body of a PLY file: sends each value where its property's `use` says.
#pragma once
#include "formats/ply/header.h"
#include "formats/read/lines.h"
#include "formats/read/reader.h"

typedef struct PwPlyBody {
    PwReader *reader;
    PwPlyFormat format;
    uint32_t vertex_count;
    PwListBuilder faces;

    PwLines lines;   // For text.
    uint32_t token;  // The next one of its line.
    uint64_t offset; // For binary data: the next value's place in the file.
    uint8_t *block;  // The file from block_offset to block_end.
    uint64_t block_offset, block_end;
} PwPlyBody;

// Close the body whatever happens.
bool pw_ply_open_body(PwPlyBody *body, PwReader *reader, const PwPlyHeader *header);
void pw_ply_close_body(PwPlyBody *body);

bool pw_ply_read_element(PwPlyBody *body, const PwPlyElement *element);
// Fails if text is left over, which means that the header's counts are wrong.
bool pw_ply_check_end(PwPlyBody *body);
