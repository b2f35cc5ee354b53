// What an edit to a mesh is about. Coordinates and face colours are 64-bit cells, so that undo and the reload merge
// treat them alike. The other kinds name something larger, which the edit holds a reference to.
#pragma once
#include "scene/document/document.h"

typedef enum PwCellKind {
    PW_CELL_COORDINATE, // Of a vertex; the column is the axis. A double's bits.
    PW_CELL_FACE_COLOR, // A PwRgba.
    PW_CELL_VERTICES,   // All the vertices.
    PW_CELL_FIELD,      // A whole field. The column is its name, as a symbol, and the index is its domain.
    PW_CELL_ROWS,       // Some rows of a field, which is named in the same way.
} PwCellKind;

// A kind, a column and the index of a vertex or a face, from the high bits to the low.
typedef uint64_t PwCell;
enum { PW_CELL_KIND_SHIFT = 60, PW_CELL_COLUMN_SHIFT = 32 };

#define PW_WHOLE_MESH ((PwCell)UINT64_MAX)
#define PW_ALL_VERTICES ((PwCell)PW_CELL_VERTICES << PW_CELL_KIND_SHIFT)
#define PW_NO_CELL (PW_WHOLE_MESH - 1)

static inline PwCell pw_cell(PwCellKind kind, uint32_t column, uint32_t index) {
    return (uint64_t)kind << PW_CELL_KIND_SHIFT | (uint64_t)column << PW_CELL_COLUMN_SHIFT | index;
}

static inline PwCellKind pw_cell_kind(PwCell cell) { return (PwCellKind)(cell >> PW_CELL_KIND_SHIFT); }

static inline uint32_t pw_cell_column(PwCell cell) {
    return (uint32_t)(cell % ((PwCell)1 << PW_CELL_KIND_SHIFT) >> PW_CELL_COLUMN_SHIFT);
}
static inline uint32_t pw_cell_index(PwCell cell) { return (uint32_t)cell; }
static inline bool pw_cell_is_value(PwCell cell) { return pw_cell_kind(cell) <= PW_CELL_FACE_COLOR; }

static inline PwCell pw_field_cell(PwDocument *document, PwCellKind kind, PwDomain domain, const char *name) {
    return pw_cell(kind, pw_document_symbol(document, name, strlen(name)), domain);
}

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
uint64_t pw_cell_read(const PwMesh *mesh, PwCell cell);
void pw_cell_write(PwMesh *mesh, PwCell cell, uint64_t value);
