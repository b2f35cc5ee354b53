// Parses one model part into the document.
#include "formats/3mf/properties.h"

#include <stdio.h>
#include <strings.h>

enum { MODEL = 1, RESOURCES, GROUP, OBJECT, MESH, VERTICES, TRIANGLES, COMPONENTS, METADATA, MODIFIER_FLAG, BUILD };

typedef struct Part {
    Pw3mfDocument *document;
    uint32_t index;
    PwInterner foreign_prefixes; // Those of the extensions that are not read.
    Pw3mfGroup group;
    Pw3mfObject *object;
    bool is_painted;
} Part;

// Each namespace is known by a piece of its URI, since writers have used several dates in them.
static const struct {
    const char *mark;
    const char *name; // NULL for those that are read.
} extensions[] = {
    {"3dmanufacturing/core/", NULL},
    {"3dmanufacturing/material/", NULL},
    {"3dmanufacturing/production/alternatives/", "alternative objects"},
    {"3dmanufacturing/production/", NULL},
    {"/beamlattice/", "beam lattices"},
    {"/slice/", "slices"},
    {"/securecontent/", "secure content"},
    {"/volumetric/", "volumetric data"},
    {"/implicit/", "implicit functions"},
    {"/displacement/", "displacement"},
    {"/booleanoperations/", "boolean operations"},
    {"/trianglesets/", "triangle sets"},
    {"/mirroring/", "mirroring"},
};

// NULL for a namespace that is read; else its name, or the URI itself.
static const char *foreign_name(const char *uri) {
    for (size_t i = 0; i < PW_COUNT(extensions); i++)
        if (strstr(uri, extensions[i].mark)) return extensions[i].name;
    return uri;
}

static bool has_foreign_prefix(const Part *part, const char *prefix, size_t length) {
    return part->foreign_prefixes.count && pw_interner_find(&part->foreign_prefixes, prefix, length) != PW_NONE;
}

static void refuse_extension(const PwXml *xml, const char *prefix, size_t length) {
    char attribute[128];
    snprintf(attribute, sizeof attribute, "xmlns:%.*s", (int)length, prefix);
    const char *uri = pw_xml_text(xml, attribute);
    pw_xml_fail(xml, "it requires the 3MF extension for %.200s, which is not supported",
                uri ? foreign_name(uri) : attribute);
}

static void read_namespaces(Part *part, const PwXml *xml) {
    for (const char **pair = xml->attributes; *pair; pair += 2) {
        const char *prefix = pw_xml_local(*pair);
        if (strncmp(*pair, "xmlns:", strlen("xmlns:")) == 0 && *prefix && foreign_name(pair[1]) &&
            pw_intern(&part->foreign_prefixes, prefix, strlen(prefix)) == PW_NONE)
            pw_source_fail_memory(&part->document->reader->source);
    }
    const char *required = pw_xml_text(xml, "requiredextensions");
    while (required && *(required += strspn(required, " "))) {
        size_t length = strcspn(required, " ");
        if (has_foreign_prefix(part, required, length)) {
            refuse_extension(xml, required, length);
            return;
        }
        required += length;
    }
}

static void read_unit(PwModel *model, const PwXml *xml) {
    static const struct {
        const char *name;
        double meters;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 0.01},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    const char *name = pw_xml_text(xml, "unit");
    for (size_t i = 0; i < PW_COUNT(units); i++)
        if (strcasecmp(name ? name : "millimeter", units[i].name) == 0) model->meters_per_unit = units[i].meters;
}

static int start_model(Part *part, const PwXml *xml) {
    PwReader *reader = part->document->reader;
    if (!pw_xml_is(xml, "model")) pw_xml_fail(xml, "expected <model>, but found <%.40s>", xml->full_name);
    read_namespaces(part, xml);
    if (part->index != part->document->root) return MODEL;
    read_unit(reader->model, xml);
    if (reader->model->meters_per_unit == 0)
        pw_reader_warn(reader, "the unit '%.40s' is not one of 3MF's", pw_xml_text(xml, "unit"));
    return MODEL;
}

static int start_object(Part *part, const PwXml *xml) {
    Pw3mfDocument *document = part->document;
    if (!pw_3mf_define(document, xml, part->index, PW_3MF_OBJECT)) return PW_XML_SKIP;
    Pw3mfObject *object = part->object = pw_source_alloc(&document->reader->source, 1, sizeof *object);
    if (!object) return PW_XML_SKIP;
    pw_array_push(&document->objects, object);
    const char *name = pw_xml_text(xml, "name");
    uint32_t entry;
    object->part = part->index;
    if (name && *name) object->name = pw_text_copy(name, strlen(name));
    pw_xml_index(xml, "id", &object->id);
    pw_xml_optional_index(xml, "pid", &object->paint.group);
    pw_xml_optional_index(xml, "pindex", &entry);
    for (int i = 0; i < 3; i++) object->paint.entries[i] = entry == PW_NONE ? 0 : entry;
    return OBJECT;
}

static bool read_vertex(Part *part, PwXml *xml) {
    PwReader *reader = part->document->reader;
    PwVec3 at;
    if (!pw_xml_number(xml, "x", &at.x) || !pw_xml_number(xml, "y", &at.y) || !pw_xml_number(xml, "z", &at.z))
        return false;
    if (part->object->vertices.count >= PW_MAX_ELEMENTS)
        return pw_xml_fail(xml, "a mesh holds at most %u vertices", PW_MAX_ELEMENTS);
    reader->needs_doubles |= xml->needs_doubles;
    return pw_source_push(&reader->source, &part->object->vertices, at);
}

static bool read_paint(Part *part, const PwXml *xml) {
    static const char *const names[] = {"p1", "p2", "p3"};
    const PwSource *source = &part->document->reader->source;
    Pw3mfObject *object = part->object;
    Pw3mfPaint paint;
    if (!part->is_painted && (pw_xml_text(xml, "paint_color") || pw_xml_prefixed_text(xml, "mmu_segmentation"))) {
        part->is_painted = true;
        pw_3mf_leave_out(part->document, "colours painted in a slicer");
    }
    if (!pw_xml_optional_index(xml, "pid", &paint.group)) return false;
    for (int i = 0; i < 3; i++)
        if (!pw_xml_optional_index(xml, names[i], &paint.entries[i])) return false;
    if (paint.entries[0] == PW_NONE) return true;
    if (paint.group == PW_NONE) paint.group = object->paint.group;
    if (paint.entries[1] == PW_NONE || paint.entries[2] == PW_NONE)
        paint.entries[1] = paint.entries[2] = paint.entries[0];
    while (object->paints.count + 1 < object->triangles.count)
        if (!pw_source_push(source, &object->paints, object->paint)) return false;
    return pw_source_push(source, &object->paints, paint);
}

static bool read_triangle(Part *part, const PwXml *xml) {
    static const char *const names[] = {"v1", "v2", "v3"};
    Pw3mfObject *object = part->object;
    uint32_t *corners = pw_lists_append(&part->document->reader->source, &object->triangles, 3);
    for (int i = 0; i < 3; i++) {
        if (!corners || !pw_xml_index(xml, names[i], &corners[i])) return false;
        if (corners[i] >= object->vertices.count)
            return pw_xml_fail(xml, "'%s' is %u, but the mesh has only %zu vertices", names[i], corners[i],
                               object->vertices.count);
    }
    bool has_more_attributes = xml->attributes[2 * PW_COUNT(names)] != NULL;
    return !has_more_attributes || read_paint(part, xml);
}

static bool read_placement(Part *part, const PwXml *xml, Pw3mfPlacements *list) {
    Pw3mfDocument *document = part->document;
    const char *path = pw_xml_prefixed_text(xml, "path");
    Pw3mfPlacement placement = {.part = path && *path ? pw_package_find(&document->package, path) : part->index,
                                .transform = pw_transform_identity(),
                                .line = pw_xml_line(xml)};
    if (placement.part == PW_NONE) return pw_xml_fail(xml, "the package has no part '%.200s'", path);
    if (list->count >= PW_MAX_MODEL_NODES) return pw_xml_fail(xml, "there are over %u nodes", PW_MAX_MODEL_NODES);
    double m[12]; // The images of the three axes, and then of the origin.
    int count = pw_xml_numbers(xml, "transform", m, 12);
    if (count && count != 12) return pw_xml_fail(xml, "a transform has 12 numbers, but this one has %d", count);
    if (count)
        placement.transform =
            (PwTransform){{pw_vec3(m[0], m[3], m[6]), pw_vec3(m[1], m[4], m[7]), pw_vec3(m[2], m[5], m[8])},
                          pw_vec3(m[9], m[10], m[11])};
    return pw_xml_index(xml, "objectid", &placement.id) && pw_source_push(&document->reader->source, list, placement);
}

// Cura marks the objects that only change how others are printed.
static bool is_modifier_flag(const PwXml *xml) {
    const char *name = pw_xml_text(xml, "name");
    name = name ? pw_xml_local(name) : "";
    return !strcmp(name, "infill_mesh") || !strcmp(name, "cutting_mesh") || !strcmp(name, "anti_overhang_mesh");
}

static int leave_out(Part *part, const PwXml *xml) {
    static const char *const names[][2] = {{"beamlattice", "beam lattices"},
                                           {"slicestack", "slices"},
                                           {"trianglesets", "triangle sets"},
                                           {"booleanshape", "boolean shapes"},
                                           {"displacementmesh", "displacement meshes"},
                                           {"alternatives", "alternative objects"}};
    char tag[64];
    snprintf(tag, sizeof tag, "<%.60s>", xml->full_name);
    const char *name = strstr(xml->name, "displayproperties") ? "display properties" : tag;
    for (size_t i = 0; i < PW_COUNT(names); i++)
        if (pw_xml_is(xml, names[i][0])) name = names[i][1];
    pw_3mf_leave_out(part->document, name);
    return PW_XML_SKIP;
}

// Whether the element is one with nothing of interest inside. If so, it is read.
static bool read_leaf(Part *part, PwXml *xml, int parent) {
    Pw3mfDocument *document = part->document;
    if (parent == TRIANGLES && pw_xml_is(xml, "triangle"))
        read_triangle(part, xml);
    else if (parent == VERTICES && pw_xml_is(xml, "vertex"))
        read_vertex(part, xml);
    else if (parent == COMPONENTS && pw_xml_is(xml, "component"))
        read_placement(part, xml, &part->object->components);
    else if (parent == BUILD && pw_xml_is(xml, "item"))
        read_placement(part, xml, &document->build);
    else if (parent == RESOURCES && pw_xml_is(xml, "texture2d"))
        pw_3mf_read_texture(document, xml, part->index);
    else
        return parent == GROUP && pw_3mf_read_entry(document, xml, &part->group);
    return true;
}

static int on_start(void *context, PwXml *xml, int parent) {
    static const struct {
        const char *name;
        int parent, kind;
    } containers[] = {{"resources", MODEL, RESOURCES},    {"mesh", OBJECT, MESH},
                      {"vertices", MESH, VERTICES},       {"triangles", MESH, TRIANGLES},
                      {"components", OBJECT, COMPONENTS}, {"metadatagroup", OBJECT, METADATA}};
    Part *part = context;
    if (parent == PW_XML_DOCUMENT) return start_model(part, xml);
    if (xml->name != xml->full_name &&
        has_foreign_prefix(part, xml->full_name, (size_t)(xml->name - xml->full_name) - 1))
        return leave_out(part, xml);
    if (read_leaf(part, xml, parent)) return PW_XML_SKIP;
    for (size_t i = 0; i < PW_COUNT(containers); i++)
        if (parent == containers[i].parent && pw_xml_is(xml, containers[i].name)) return containers[i].kind;
    if (parent == RESOURCES && pw_xml_is(xml, "object")) return start_object(part, xml);
    if (parent == RESOURCES && pw_3mf_start_group(part->document, xml, part->index, &part->group)) return GROUP;
    if (parent == MODEL && pw_xml_is(xml, "build")) return part->index == part->document->root ? BUILD : PW_XML_SKIP;
    if (pw_xml_is(xml, "metadata")) return parent == METADATA && is_modifier_flag(xml) ? MODIFIER_FLAG : PW_XML_SKIP;
    return leave_out(part, xml);
}

static void on_end(void *context, int kind, const char *text) {
    Part *part = context;
    if (kind == MODIFIER_FLAG && strcasecmp(text, "true") == 0) part->object->is_modifier = true;
}

bool pw_3mf_read_part(Pw3mfDocument *document, uint32_t index) {
    const PwSource *source = &document->reader->source;
    uint32_t known = document->parts.count, number = pw_intern(&document->parts, &index, sizeof index);
    if (number != known) return number != PW_NONE || pw_source_fail_memory(source);
    Part part = {.document = document, .index = index};
    bool ok = pw_package_read_xml(&document->package, index,
                                  (PwXmlHandler){.start = on_start, .end = on_end, .context = &part}, source);
    pw_interner_free(&part.foreign_prefixes);
    return ok;
}
