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
    PwPlyFloats corner_uvs;
    uint32_t short_faces, faces_without_uvs;
    atomic_bool has_missing; // Some PW_PLY_POSITION is NaN or infinite.

    PwLines lines;   // For text.
    uint32_t token;  // The next one of its line.
    bool flows;      // Line ends mean nothing, where otherwise each row is a line.
    uint64_t offset; // For binary data: the next value's place in the file.
    uint8_t *block;  // The file from block_offset to block_end.
    uint64_t block_offset, block_end;
} PwPlyBody;

// Close the body whatever happens.
bool pw_ply_open_body(PwPlyBody *body, PwReader *reader, const PwPlyHeader *header, bool flows);
void pw_ply_close_body(PwPlyBody *body);

bool pw_ply_read_element(PwPlyBody *body, PwPlyElement *element);
// Warns of what is left over after the last element. Text that flows must end there, as nothing else shows that it
// fits.
bool pw_ply_check_end(PwPlyBody *body);
