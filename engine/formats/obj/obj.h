// What the statements of an OBJ file add up to. read.c collects it, and parts.c makes the model of it.
#pragma once
#include "formats/read/colors.h"
#include "formats/read/lines.h"
#include "formats/read/parts.h"

// The highest number that the file uses for one kind of value. It may be defined later, so it is checked at the end.
typedef struct PwObjReach {
    uint32_t number;
    uint64_t offset;
} PwObjReach;

// Normals or texture coordinates.
typedef struct PwObjAttribute {
    const char *name;
    uint32_t size; // Floats in a value.
    PW_ARRAY(float) values;
    size_t alike;      // So many corners at the start use the value that has their vertex's number, as often all do.
    PwIndices corners; // The value of each corner after those, or PW_NONE, up to the last that has one.
    PwObjReach reach;
} PwObjAttribute;

typedef struct PwObjPart {
    uint32_t object, group; // Numbers in `names`.
} PwObjPart;

// From this face on, faces have that material's colour as their own; or none, with PW_NONE.
typedef struct PwObjPaint {
    uint32_t face, material;
} PwObjPaint;

// What the file has besides the statements that make the model. remarks.c collects it.
typedef struct PwObjRemarks {
    bool is_ours;
    PW_ARRAY(PwRgba) polypaint; // ZBrush's vertex colours.
    PwLineTally strays;
    PwNameList statements, curves; // The keywords of those that are left out.
    uint32_t short_faces;
    double smoothing, earlier_smoothing; // The group in force, and that of the faces before `smoothing_from`.
    uint32_t smoothing_from;
    bool has_smoothing_seams; // The faces are not all in one smoothing group.
} PwObjRemarks;

typedef struct PwObj {
    PwReader *reader;
    PwLines lines;
    PW_ARRAY(PwVec3) vertices;
    PW_ARRAY(PwRawColor) colors; // Up to the last vertex that has one.
    PwObjReach reach;
    PwObjAttribute uvs, normals;
    PwListBuilder faces, polylines;
    PW_ARRAY(PwObjPaint) paints;
    PwWhole whole;
    PwObjRemarks remarks;

    PwInterner names, parts, materials, libraries;
    PwObjPart current;
    uint32_t part, material; // The part is PW_NONE until an element needs it.
} PwObj;

// For a comment, or any line that read.c does not know.
bool pw_obj_read_remark(PwObj *obj);
// Once all lines are read: warns of what is left out, or fails if nothing else is there.
bool pw_obj_settle_remarks(PwObj *obj);

bool pw_obj_add_parts(PwObj *obj);
