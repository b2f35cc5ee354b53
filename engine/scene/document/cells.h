// Everything editable in a mesh as a table of 64-bit cells, so that undo and the reload merge treat all edits alike.
#pragma once
#include "scene/document/document.h"

typedef enum PwCellKind {
    PW_CELL_COORDINATE, // Of a vertex; the column is the axis. A double's bits.
    PW_CELL_FACE_COLOR, // A PwRgba.
    PW_CELL_FACE_DATA,  // The column is a symbol. A double's bits; 0 if the mesh has no such column.
    PW_CELL_COLUMN,     // 1 if the mesh has that column of face data.
} PwCellKind;

// A kind, a column and the index of a vertex or a face, from the high bits to the low.
typedef uint64_t PwCell;
enum { PW_CELL_KIND_SHIFT = 60, PW_CELL_COLUMN_SHIFT = 32 };

#define PW_WHOLE_MESH ((PwCell)UINT64_MAX)
#define PW_NO_CELL (PW_WHOLE_MESH - 1)

static inline PwCell pw_cell(PwCellKind kind, uint32_t column, uint32_t index) {
    return (uint64_t)kind << PW_CELL_KIND_SHIFT | (uint64_t)column << PW_CELL_COLUMN_SHIFT | index;
}

static inline PwCellKind pw_cell_kind(PwCell cell) { return (PwCellKind)(cell >> PW_CELL_KIND_SHIFT); }

static inline uint64_t pw_cell_bits(double number) {
    union {
        double number;
        uint64_t bits;
    } both = {number};
    return both.bits;
}

// False for a vertex or a face that the mesh doesn't have.
bool pw_cell_exists(const PwMesh *mesh, PwCell cell);
// The cell must exist. A write is not journalled and does not mark the scene; pw_document_set_cell does both.
uint64_t pw_cell_read(const PwDocument *document, const PwMesh *mesh, PwCell cell);
void pw_cell_write(const PwDocument *document, PwMesh *mesh, PwCell cell, uint64_t value);
