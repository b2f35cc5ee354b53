// Reads the resources that colour triangles. Each kind of group is reduced to plain Pw3mfProperty entries as it is
// read, which the specification allows for by having a resource defined before another refers to it.
#pragma once
#include "formats/3mf/document.h"

enum { PW_3MF_MOST_LAYERS = 16 }; // Of a composite or a multi-property.

// The group that is being read.
typedef struct Pw3mfGroup {
    const struct Pw3mfGroupKind *kind;
    uint32_t texture; // Of texture coordinates.
    int layer_count;
    struct Pw3mfLayer {
        Pw3mfResource group;
        uint32_t index;  // A composite's ingredient in that group.
        bool multiplies; // A multi-property's layer is otherwise mixed in by its alpha.
    } layers[PW_3MF_MOST_LAYERS];
} Pw3mfGroup;

// Whether the element is a property group. If so, it is defined and *group is made ready for its entries.
bool pw_3mf_start_group(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group);
// Whether the element is an entry of the group. If so, it is added.
bool pw_3mf_read_entry(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group);

void pw_3mf_read_texture(Pw3mfDocument *document, const PwXml *xml, uint32_t part);
