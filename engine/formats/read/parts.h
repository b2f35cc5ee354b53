// Cuts the one mesh that a file describes into the pieces that objects can show, keeping the file's numbers.
//
// An object has one material. Materials that differ only in colour become corner colours, so that their part stays one
// mesh; materials that differ in more, and points among faces or lines, split their part into pieces.
#pragma once
#include "formats/read/reader.h"

typedef struct PwFileMaterial {
    const char *name; // Borrowed; may be NULL.
    PwMaterial material;
} PwFileMaterial;

typedef enum PwRangeKind { PW_RANGE_FACES, PW_RANGE_LINES, PW_RANGE_POINTS } PwRangeKind;

// Elements that follow each other in the file and have the same part and material.
typedef struct PwElementRange {
    PwRangeKind kind;
    uint32_t begin, end;
    uint32_t part, material; // The material may be PW_NONE.
} PwElementRange;

typedef struct PwWhole {
    PwMeshData data;
    PwIndices points;                // The vertices that ranges of points count through.
    PW_ARRAY(PwElementRange) ranges; // The elements that the model is to have.
    const PwFileMaterial *materials;
    bool has_spare_vertices; // Some vertices or elements are in no range, and must not be in the model.
} PwWhole;

typedef struct PwPartPiece {
    uint32_t part;
    const char *name; // Its material's.
    PwMaterial material;
    PwGeometry *geometry; // A reference of its own, until pw_reader_keep_pieces hands it to the model as `index`.
    uint32_t index;
} PwPartPiece;

typedef PW_ARRAY(PwPartPiece) PwPartPieces;

void pw_whole_free(PwWhole *whole);
// Adds a range, or lengthens the last one.
bool pw_whole_add_range(const PwSource *source, PwWhole *whole, PwElementRange range);

// Appends the pieces in the order of their parts, and uses `whole` up. Several threads may call it at once.
bool pw_whole_cut(const PwReader *reader, PwWhole *whole, PwPartPieces *pieces);
// Call it after pw_whole_cut, whether that failed or not.
void pw_reader_keep_pieces(PwReader *reader, PwPartPieces *pieces);

// Adds `node` for one part: with the piece itself if there is one, else with a child for each.
// Returns the node's index, or PW_NONE.
uint32_t pw_reader_add_part(PwReader *reader, PwModelNode node, const PwPartPiece *pieces, size_t count);
