// What a 3MF package holds, between parsing its parts and placing its objects.
//
// A model part has resources, each with an id that is unique in that part: objects, and groups of properties (colours
// or texture coordinates) that triangles refer to by index. An object is a mesh or a list of placed objects. The root
// part's build places the objects that are shown. See the 3MF Core Specification, and its Materials and Production
// extensions.
#pragma once
#include "formats/3mf/package.h"
#include "formats/read/parts.h"

#define PW_3MF_WHITE 0xFFFFFFFFU

// What an entry of any kind of property group comes down to.
typedef struct Pw3mfProperty {
    PwRgba color;     // With a texture, it multiplies that.
    uint32_t texture; // An index into the document's textures, or PW_NONE.
    float uv[2];
} Pw3mfProperty;

typedef struct Pw3mfTexture {
    char *path;
    PwWrap wrap[2];
    bool requested;
    uint32_t image; // Once it is requested: the model's, or PW_NONE.
} Pw3mfTexture;

// A build item or a component.
typedef struct Pw3mfPlacement {
    uint32_t part, id; // Of the object that it places.
    PwTransform transform;
    uint64_t line;
} Pw3mfPlacement;

typedef PW_ARRAY(Pw3mfPlacement) Pw3mfPlacements;

// A group's id, and an index into it for each corner. A group of PW_NONE means no properties.
typedef struct Pw3mfPaint {
    uint32_t group, entries[3];
} Pw3mfPaint;

typedef struct Pw3mfObject {
    uint32_t part, id;
    char *name;
    bool is_modifier;
    Pw3mfPaint paint; // Of the triangles that have none of their own.
    PW_ARRAY(PwVec3) vertices;
    PwListBuilder triangles;
    PW_ARRAY(Pw3mfPaint) paints; // For the triangles up to the last that has its own.
    Pw3mfPlacements components;

    enum { PW_3MF_UNSEEN, PW_3MF_OPEN, PW_3MF_MEASURED, PW_3MF_CUT } stage;
    uint32_t node_count, height; // Once measured: of the tree of components from here down.
    PwPartPieces pieces;         // Once cut: what its mesh became.
} Pw3mfObject;

typedef enum Pw3mfKind { PW_3MF_OBJECT, PW_3MF_TEXTURE, PW_3MF_PROPERTIES } Pw3mfKind;

typedef struct Pw3mfResource {
    Pw3mfKind kind;
    uint32_t first, count; // In the document's array of that kind.
} Pw3mfResource;

typedef struct Pw3mfDocument {
    PwReader *reader;
    PwPackage package;
    uint32_t root;            // The index of the root model part in the package.
    PwInterner parts;         // The indices of the model parts that have been parsed.
    PwInterner resource_keys; // A part's index and an id, numbered like `resources`.
    PW_ARRAY(Pw3mfResource) resources;
    PW_ARRAY(Pw3mfObject *) objects;
    PW_ARRAY(Pw3mfTexture) textures;
    PW_ARRAY(Pw3mfProperty) properties;
    Pw3mfPlacements build;
    PwNameList left_out;
} Pw3mfDocument;

void pw_3mf_free(Pw3mfDocument *document);

// Adds the resource that the element defines. It is a group with no entries so far, or one object or texture.
bool pw_3mf_define(Pw3mfDocument *document, const PwXml *xml, uint32_t part, Pw3mfKind kind);
// NULL if the part has no resource of that kind and id.
const Pw3mfResource *pw_3mf_find(const Pw3mfDocument *document, uint32_t part, uint32_t id, Pw3mfKind kind);
// An entry of a group, which may be NULL. One that is not there is noted as left out, and gives NULL.
const Pw3mfProperty *pw_3mf_entry(Pw3mfDocument *document, const Pw3mfResource *group, uint32_t index);

static inline void pw_3mf_leave_out(Pw3mfDocument *document, const char *what) {
    pw_name_list_add_text(&document->left_out, what);
}

// Reads "#RRGGBB" or "#RRGGBBAA" at the start of `text`. Returns where it ends, or NULL.
const char *pw_3mf_scan_color(const char *text, PwRgba *out);

// Parses a model part, unless that has been done.
bool pw_3mf_read_part(Pw3mfDocument *document, uint32_t part);
