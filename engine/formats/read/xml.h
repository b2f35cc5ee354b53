// Streams XML through Expat, and reads attributes.
#pragma once
#include "formats/read/source.h"

#include <string.h>

enum { PW_XML_DOCUMENT = 0, PW_XML_SKIP = -1, PW_MAX_XML_DEPTH = 100 };

// The element that a handler is called for.
typedef struct PwXml {
    const char *name;        // Without its prefix,
    const char *full_name;   // and with it.
    const char **attributes; // Names and values in turn, and then NULL.
    bool needs_doubles;      // Set when a number is read that a float would round.
} PwXml;

// A handler tells elements apart by kinds of its own, above zero. A failure that it records ends the reading.
typedef struct PwXmlHandler {
    // Returns the element's kind, or PW_XML_SKIP to hear nothing of what is inside it.
    int (*start)(void *context, PwXml *xml, int parent_kind);
    // May be NULL. `text` is the beginning of what an element holds, if it holds only text.
    void (*end)(void *context, int kind, const char *text);
    void *context;
    // May be NULL. It hears all of an element's own text, a stretch at a time.
    void (*text)(void *context, const PwXml *xml, int kind, const char *text, size_t length);
} PwXmlHandler;

typedef struct PwXmlInput {
    const char *name; // For failures, if it is only a part of the file; else NULL.
    uint64_t size;
    bool (*read)(void *context, void *out, size_t size); // The next bytes. It records its own failures.
    void *context;
} PwXmlInput;

// Faults of the XML go to `failures`.
bool pw_xml_read(PwXmlInput input, PwXmlHandler handler, const PwSource *failures);
bool pw_xml_read_file(const PwSource *source, PwXmlHandler handler);
// Ends the reading after this start tag, with no failure. Returns the offset of the next byte.
uint64_t pw_xml_stop(PwXml *xml);

// Records a failure that names the line, and any part,, and returns false.
bool pw_xml_fail(const PwXml *xml, const char *format, ...) PW_PRINTF(2);
// Where the tag or the text starts that a handler is called for.
uint64_t pw_xml_line(const PwXml *xml);
uint64_t pw_xml_offset(const PwXml *xml);

static inline bool pw_xml_is(const PwXml *xml, const char *name) { return strcmp(xml->name, name) == 0; }
// A name without its prefix.
static inline const char *pw_xml_local(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

// The attribute's value, or NULL. The second takes a name with any prefix or none.
const char *pw_xml_text(const PwXml *xml, const char *name);
const char *pw_xml_prefixed_text(const PwXml *xml, const char *name);

// These three fail if the attribute is missing or malformed; but the last gives PW_NONE for one that is missing.
bool pw_xml_number(PwXml *xml, const char *name, double *out);
bool pw_xml_index(const PwXml *xml, const char *name, uint32_t *out);
bool pw_xml_optional_index(const PwXml *xml, const char *name, uint32_t *out);

// Reads up to `most` numbers with blanks between them, and zeroes the rest. Returns how many there are, or -1 with a
// failure recorded. A missing attribute has none.
int pw_xml_numbers(const PwXml *xml, const char *name, double *out, int most);
