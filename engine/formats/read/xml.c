// Expat's own namespace handling is off, since it refuses the files of writers that forget to declare a prefix.
#include "formats/read/xml.h"

#include "base/decimal.h"
#include "formats/read/lines.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>

// Expat 2.9 replaces these two with functions of 64 bits.
#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#define XML_GetCurrentByteIndex64 XML_GetCurrentByteIndex
#endif

// Expat parses an unfinished tag again with each block, so one without end would take quadratic time.
enum { BLOCK = 1 << 20, LONGEST_TAG_MEGABYTES = 16 };

typedef struct Parser {
    PwXml xml; // First, so that a pointer to it leads back here.
    XML_Parser expat;
    PwXmlHandler handler;
    const PwSource *failures;
    PwXmlInput input;
    bool stopped;
    int kinds[PW_MAX_XML_DEPTH + 1], depth;
    char text[32];
    size_t text_length;
} Parser;

uint64_t pw_xml_line(const PwXml *xml) { return XML_GetCurrentLineNumber64(((const Parser *)xml)->expat); }

uint64_t pw_xml_offset(const PwXml *xml) { return (uint64_t)XML_GetCurrentByteIndex64(((const Parser *)xml)->expat); }

uint64_t pw_xml_stop(PwXml *xml) {
    Parser *parser = (Parser *)xml;
    uint64_t after = pw_xml_offset(xml) + (uint64_t)XML_GetCurrentByteCount(parser->expat);
    parser->stopped = true;
    XML_StopParser(parser->expat, XML_FALSE);
    return after;
}

bool pw_xml_fail(const PwXml *xml, const char *format, ...) {
    const Parser *parser = (const Parser *)xml;
    char cause[sizeof(PwError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *part = parser->input.name;
    return pw_source_fail(parser->failures, "%.200s%sline %llu: %s", part ? part : "", part ? ", " : "",
                          (unsigned long long)pw_xml_line(xml), cause);
}

static bool has_failed(const Parser *parser) {
    return atomic_load_explicit(&parser->failures->failure->failed, memory_order_relaxed);
}

static void on_start(void *context, const char *name, const char **attributes) {
    Parser *parser = context;
    if (parser->depth == PW_MAX_XML_DEPTH)
        pw_xml_fail(&parser->xml, "elements are nested more than %d deep", PW_MAX_XML_DEPTH);
    if (has_failed(parser)) {
        XML_StopParser(parser->expat, XML_FALSE);
        return;
    }
    int parent = parser->kinds[parser->depth];
    parser->xml = (PwXml){.name = pw_xml_local(name), .full_name = name, .attributes = attributes};
    parser->kinds[++parser->depth] =
        parent == PW_XML_SKIP ? parent : parser->handler.start(parser->handler.context, &parser->xml, parent);
    parser->text_length = 0;
}

static void on_text(void *context, const char *text, int length) {
    Parser *parser = context;
    if (parser->handler.text && !has_failed(parser))
        parser->handler.text(parser->handler.context, &parser->xml, parser->kinds[parser->depth], text, (size_t)length);
    size_t kept = PW_MIN((size_t)length, sizeof parser->text - 1 - parser->text_length);
    memcpy(parser->text + parser->text_length, text, kept);
    parser->text_length += kept;
}

static void on_end(void *context, const char *name) {
    Parser *parser = context;
    (void)name;
    if (has_failed(parser)) return;
    int kind = parser->kinds[parser->depth--];
    parser->text[parser->text_length] = 0;
    if (kind != PW_XML_SKIP && parser->handler.end) parser->handler.end(parser->handler.context, kind, parser->text);
}

// Entities can only be declared here, so this also rules out those that expand without end or name other files.
static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id, int has_subset) {
    Parser *parser = context;
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    pw_xml_fail(&parser->xml, "a DOCTYPE declaration is not allowed");
    XML_StopParser(parser->expat, XML_FALSE);
}

static bool parse(Parser *parser) {
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser->expat, on_text);
    XML_SetStartDoctypeDeclHandler(parser->expat, on_doctype);
    int64_t fed = 0, parsed = 0;
    uint64_t left = parser->input.size;
    do {
        int size = (int)PW_MIN(left, BLOCK);
        void *block = XML_GetBuffer(parser->expat, size + 1);
        if (!block) return pw_source_fail_memory(parser->failures);
        if (!parser->input.read(parser->input.context, block, (size_t)size)) return false;
        left -= (uint64_t)size;
        enum XML_Status status = XML_ParseBuffer(parser->expat, size, !left);
        if (parser->stopped) break;
        if (status != XML_STATUS_OK)
            return pw_xml_fail(&parser->xml, "the XML is cut off or malformed: %s",
                               XML_ErrorString(XML_GetErrorCode(parser->expat)));
        fed += size;
        parsed = PW_MAX(parsed, XML_GetCurrentByteIndex64(parser->expat));
        if (fed - parsed > LONGEST_TAG_MEGABYTES << 20)
            return pw_xml_fail(&parser->xml, "a tag is longer than %d MB", LONGEST_TAG_MEGABYTES);
    } while (left);
    return !has_failed(parser);
}

bool pw_xml_read(PwXmlInput input, PwXmlHandler handler, const PwSource *failures) {
    Parser parser = {.expat = XML_ParserCreate(NULL), .handler = handler, .failures = failures, .input = input};
    bool ok = parser.expat ? parse(&parser) : pw_source_fail_memory(failures);
    XML_ParserFree(parser.expat);
    return ok;
}

typedef struct FileInput {
    const PwSource *source;
    uint64_t offset;
} FileInput;

static bool read_on(void *context, void *out, size_t size) {
    FileInput *file = context;
    file->offset += size;
    return pw_source_read(file->source, file->offset - size, out, size);
}

bool pw_xml_read_file(const PwSource *source, PwXmlHandler handler) {
    FileInput file = {source, 0};
    return pw_xml_read((PwXmlInput){.size = source->size, .read = read_on, .context = &file}, handler, source);
}

const char *pw_xml_text(const PwXml *xml, const char *name) {
    for (const char **pair = xml->attributes; *pair; pair += 2)
        if (**pair == *name && strcmp(*pair, name) == 0) return pair[1];
    return NULL;
}

const char *pw_xml_prefixed_text(const PwXml *xml, const char *name) {
    for (const char **pair = xml->attributes; *pair; pair += 2)
        if (strcmp(pw_xml_local(*pair), name) == 0) return pair[1];
    return NULL;
}

// Expat has made spaces of all other blanks.
static const char *skip_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

static bool fail_attribute(const PwXml *xml, const char *name, const char *wanted) {
    const char *text = pw_xml_text(xml, name);
    return text ? pw_xml_fail(xml, "'%s' of <%.40s> should be %s, but is '%.80s'", name, xml->name, wanted, text)
                : pw_xml_fail(xml, "<%.40s> has no '%s'", xml->name, name);
}

// Returns where the next number starts, or NULL if this is not a finite one.
static const char *scan(const char *text, PwToken *token) {
    const char *end = pw_scan_number(text, token);
    return end != text && (!*end || *end == ' ') && isfinite(token->number) ? skip_spaces(end) : NULL;
}

bool pw_xml_number(PwXml *xml, const char *name, double *out) {
    PwToken token = {0};
    const char *text = pw_xml_text(xml, name), *end = text ? scan(skip_spaces(text), &token) : NULL;
    *out = token.number;
    xml->needs_doubles |= token.needs_double;
    return (end && !*end) || fail_attribute(xml, name, "a number");
}

bool pw_xml_optional_index(const PwXml *xml, const char *name, uint32_t *out) {
    const char *text = pw_xml_text(xml, name);
    *out = PW_NONE;
    if (!text) return true;
    uint64_t value = 0;
    const char *first = skip_spaces(text), *end = pw_scan_digits(first, &value);
    if (end == first || end - first > 19 || *skip_spaces(end) || value >= PW_NONE)
        return fail_attribute(xml, name, "a whole number from 0");
    *out = (uint32_t)value;
    return true;
}

bool pw_xml_index(const PwXml *xml, const char *name, uint32_t *out) {
    return pw_xml_optional_index(xml, name, out) && (*out != PW_NONE || fail_attribute(xml, name, ""));
}

int pw_xml_numbers(const PwXml *xml, const char *name, double *out, int most) {
    const char *text = pw_xml_text(xml, name);
    int count = 0;
    memset(out, 0, (size_t)most * sizeof *out);
    for (text = text ? skip_spaces(text) : ""; text && *text && count < most; count++) {
        PwToken token = {0};
        text = scan(text, &token);
        out[count] = token.number;
    }
    if (text && !*text) return count;
    char wanted[48];
    snprintf(wanted, sizeof wanted, "a list of up to %d numbers", most);
    fail_attribute(xml, name, wanted);
    return -1;
}
