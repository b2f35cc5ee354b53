#include "formats/vtk/xml_tags.h"

#include "formats/read/lines.h"
#include "formats/read/named.h"
#include "formats/read/xml.h"

#include <strings.h>

const char *const pw_vtk_holder_names[PW_VTK_HOLDERS] = {"Verts",  "Lines",       "Polys",     "Strips",   "Cells",
                                                         "Points", "Coordinates", "PointData", "CellData", "FieldData"};
static const char *const type_names[] = {"PolyData",        "UnstructuredGrid", "StructuredGrid",
                                         "RectilinearGrid", "ImageData",        "Collection"};

// The kinds of element. A holder's is HOLDER and its PwVtkHolder.
enum { ROOT = 1, DATASET, PIECE, ARRAY, HOLDER };

typedef struct Tags {
    PwVtk *vtk;
    const PwSource *source;
    PwVtkFileTags *file;
    char *actives[PW_VTK_ROLES]; // The arrays to which the current holder gives roles.
    bool has_dataset;
} Tags;

static int find_name(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; name && i < count; i++)
        if (strcasecmp(name, names[i]) == 0) return (int)i;
    return -1;
}

// The place of the attribute's value among `names`: 0 if there is none, and -1 with a failure recorded for another.
static int choose(const PwXml *xml, const char *attribute, const char *const *names, size_t count) {
    const char *text = pw_xml_text(xml, attribute);
    int found = text && *text ? find_name(text, names, count) : 0;
    if (found < 0) pw_xml_fail(xml, "the %s '%.80s' is not supported", attribute, text);
    return found;
}

#define CHOOSE(xml, attribute, ...)                                                                                    \
    choose(xml, attribute, (const char *[]){__VA_ARGS__}, PW_COUNT(((const char *[]){__VA_ARGS__})))

static char *copy_of(const char *text) { return text ? pw_text_copy(text, strlen(text)) : NULL; }

static int start_root(Tags *tags, PwXml *xml) {
    PwVtkEncoding *encoding = &tags->file->encoding;
    if (!pw_xml_is(xml, "VTKFile")) return pw_xml_fail(xml, "expected <VTKFile>, found <%.40s>", xml->name);
    encoding->big_endian = CHOOSE(xml, "byte_order", "LittleEndian", "BigEndian") == 1;
    encoding->wide_headers = CHOOSE(xml, "header_type", "UInt32", "UInt64") == 1;
    encoding->compressor =
        CHOOSE(xml, "compressor", "", "vtkZLibDataCompressor", "vtkLZ4DataCompressor", "vtkLZMADataCompressor");
    return ROOT;
}

// Leaves `out` as it is if the attribute is missing and may be.
static bool read_numbers(const PwXml *xml, const char *name, double *out, int count, bool required) {
    if (!required && !pw_xml_text(xml, name)) return true;
    return pw_xml_numbers(xml, name, out, count) == count ||
           pw_xml_fail(xml, "'%s' of <%.40s> should be %d numbers", name, xml->name, count);
}

// A file that only lists pieces has a P before the name of their type.
static int start_dataset(Tags *tags, PwXml *xml) {
    PwVtkFileTags *file = tags->file;
    int type = find_name(xml->name, type_names, PW_COUNT(type_names));
    if (type < 0 && *xml->name == 'P') type = find_name(xml->name + 1, type_names, PW_COUNT(type_names));
    if (type < 0 || tags->has_dataset)
        return pw_xml_fail(xml, type < 0 ? "<%.40s> is not supported" : "<%.40s> is a second dataset", xml->name);
    tags->has_dataset = true;
    file->type = (PwVtkFileType)type;
    double direction[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    read_numbers(xml, "Origin", file->image.origin.v, 3, false);
    read_numbers(xml, "Spacing", file->image.spacing.v, 3, false);
    read_numbers(xml, "Direction", direction, 9, false);
    memcpy(file->image.direction, direction, sizeof direction);
    return DATASET;
}

// Raw bytes follow, which are no XML. They start after an underscore.
static int start_appended(Tags *tags, PwXml *xml) {
    tags->file->encoding.appended_as_base64 = CHOOSE(xml, "encoding", "base64", "raw") == 0;
    tags->file->encoding.appended = pw_xml_stop(xml);
    return PW_XML_SKIP;
}

static int add_reference(Tags *tags, PwXml *xml, const char *attribute) {
    PwVtkReference reference = {0};
    const char *time = pw_xml_text(xml, "timestep");
    if (!pw_xml_text(xml, attribute)) return pw_xml_fail(xml, "<%.40s> has no '%s'", xml->name, attribute);
    if (time && *time && !pw_xml_number(xml, "timestep", &reference.time)) return PW_XML_SKIP;
    reference.name = copy_of(pw_xml_text(xml, attribute));
    if (!pw_source_push(tags->source, &tags->file->references, reference)) free(reference.name);
    return PW_XML_SKIP;
}

static int start_piece(Tags *tags, PwXml *xml) {
    static const char *const counts[] = {"NumberOfVerts",  "NumberOfLines", "NumberOfPolys",
                                         "NumberOfStrips", "NumberOfCells", "NumberOfPoints"};
    if (pw_xml_text(xml, "Source")) return add_reference(tags, xml, "Source");
    PwVtkPieceTags piece = {.tag = pw_xml_offset(xml)};
    bool is_structured = tags->file->type >= PW_VTK_STRUCTURED_GRID;
    if (is_structured) read_numbers(xml, "Extent", piece.extent, 6, true);
    for (size_t i = 0; !is_structured && i < PW_COUNT(counts); i++)
        if (i == PW_VTK_IN_POINTS || pw_xml_text(xml, counts[i])) pw_xml_index(xml, counts[i], &piece.counts[i]);
    return pw_source_push(tags->source, &tags->file->pieces, piece) ? PIECE : PW_XML_SKIP;
}

static int start_holder(Tags *tags, PwXml *xml) {
    int holder = find_name(xml->name, pw_vtk_holder_names, PW_VTK_HOLDERS);
    bool of_points = holder == PW_VTK_IN_POINT_DATA;
    const char *attributes[] = {[PW_VTK_POINT_COLORS] = of_points ? "Scalars" : "",
                                [PW_VTK_CELL_COLORS] = of_points ? "" : "Scalars",
                                [PW_VTK_NORMALS] = of_points ? "Normals" : "",
                                [PW_VTK_UVS] = of_points ? "TCoords" : ""};
    for (int role = 0; role < PW_VTK_ROLES; role++) {
        free(tags->actives[role]);
        tags->actives[role] = copy_of(pw_xml_text(xml, attributes[role]));
    }
    return holder < 0 ? PW_XML_SKIP : HOLDER + holder;
}

static bool read_layout(const PwXml *xml, PwVtkArray *array) {
    static const char *const names[] = {"Int8",  "UInt8",   "Int16",   "UInt16", "Int32", "UInt32",
                                        "Int64", "Float32", "Float64", "UInt64", "Bit"};
    enum { UINT64 = PW_SCALAR_TYPES, BIT };
    if (!pw_xml_text(xml, "type")) return pw_xml_fail(xml, "<%.40s> has no 'type'", xml->name);
    int type = choose(xml, "type", names, PW_COUNT(names)),
        format = CHOOSE(xml, "format", "ascii", "binary", "appended");
    const char *width = pw_xml_text(xml, "NumberOfComponents");
    if (type < 0 || format < 0 || (width && *width && !pw_xml_index(xml, "NumberOfComponents", &array->width)))
        return false;
    if (!array->width || array->width > PW_MAX_COMPONENTS)
        return pw_xml_fail(xml, "an array has from 1 to %d components, not %u", PW_MAX_COMPONENTS, array->width);
    array->type = type == UINT64 ? PW_I64 : type == BIT ? PW_U8 : (PwScalar)type;
    array->is_bits = type == BIT;
    array->format = format;
    if (format != PW_VTK_APPENDED) return true;
    double offset;
    if (!read_numbers(xml, "offset", &offset, 1, true)) return false;
    array->begin = (uint64_t)pw_scalar_nearest(PW_I64, offset);
    return true;
}

static int start_array(Tags *tags, PwXml *xml, PwVtkHolder holder) {
    const char *name = pw_xml_text(xml, "Name"), *type = pw_xml_text(xml, "type");
    if (!pw_xml_is(xml, "DataArray") && !pw_xml_is(xml, "Array")) return PW_XML_SKIP;
    if (!name) name = holder < PW_VTK_IN_POINT_DATA ? pw_vtk_holder_names[holder] : "";
    if (holder == PW_VTK_IN_FIELD_DATA || (type && strcasecmp(type, "String") == 0)) {
        // ParaView adds the time to each file of a series, which the series itself tells.
        if (strcmp(name, "TimeValue") != 0 || tags->source == &tags->vtk->reader->source)
            pw_name_list_add_text(holder == PW_VTK_IN_FIELD_DATA ? &tags->vtk->field_data : &tags->vtk->text_arrays,
                                  name);
        return PW_XML_SKIP;
    }
    PwVtkHeldArray held = {{.width = 1, .tag = pw_xml_offset(xml)}, holder, PW_VTK_ROLES};
    if (!read_layout(xml, &held.array)) return PW_XML_SKIP;
    if (pw_xml_text(xml, "ComponentName0")) pw_name_list_add_text(&tags->vtk->component_names, name);
    for (int role = 0; role < PW_VTK_ROLES; role++)
        if (tags->actives[role] && strcmp(tags->actives[role], name) == 0) held.role = (PwVtkRole)role;
    PwVtkPieceTags *piece = &tags->file->pieces.items[tags->file->pieces.count - 1];
    held.array.name = copy_of(name);
    if (pw_source_push(tags->source, &piece->arrays, held))
        return held.array.format == PW_VTK_APPENDED ? PW_XML_SKIP : ARRAY;
    free(held.array.name);
    return PW_XML_SKIP;
}

static int on_start(void *context, PwXml *xml, int parent) {
    Tags *tags = context;
    switch (parent) {
    case PW_XML_DOCUMENT: return start_root(tags, xml);
    case ROOT:
        if (pw_xml_is(xml, "FieldData")) return HOLDER + PW_VTK_IN_FIELD_DATA;
        return pw_xml_is(xml, "AppendedData") ? start_appended(tags, xml) : start_dataset(tags, xml);
    case DATASET:
        if (tags->file->type == PW_VTK_COLLECTION)
            return pw_xml_is(xml, "DataSet") ? add_reference(tags, xml, "file") : PW_XML_SKIP;
        if (pw_xml_is(xml, "FieldData")) return HOLDER + PW_VTK_IN_FIELD_DATA;
        return pw_xml_is(xml, "Piece") ? start_piece(tags, xml) : PW_XML_SKIP;
    case PIECE: return start_holder(tags, xml);
    case ARRAY: return PW_XML_SKIP;
    default: return start_array(tags, xml, (PwVtkHolder)(parent - HOLDER));
    }
}

// Only the place of an array's text is noted. Its values are read from there, with no copy of the text in between.
static void on_text(void *context, const PwXml *xml, int kind, const char *text, size_t length) {
    const Tags *tags = context;
    while (length && pw_is_blank(text[length - 1])) length--;
    if (kind != ARRAY || !length) return;
    const PwVtkPieceTags *piece = &tags->file->pieces.items[tags->file->pieces.count - 1];
    PwVtkArray *array = &piece->arrays.items[piece->arrays.count - 1].array;
    if (!array->begin) array->begin = pw_xml_offset(xml);
    array->end = pw_xml_offset(xml) + length;
}

bool pw_vtk_read_tags(PwVtk *vtk, const PwSource *source, PwVtkFileTags *out) {
    *out = (PwVtkFileTags){.image = pw_vtk_piece(source).grid};
    Tags tags = {.vtk = vtk, .source = source, .file = out};
    bool ok = pw_xml_read_file(source, (PwXmlHandler){.start = on_start, .text = on_text, .context = &tags});
    for (int role = 0; role < PW_VTK_ROLES; role++) free(tags.actives[role]);
    return ok;
}

void pw_vtk_free_tags(PwVtkFileTags *tags) {
    for (size_t i = 0; i < tags->pieces.count; i++) {
        PwVtkPieceTags *piece = &tags->pieces.items[i];
        for (size_t k = 0; k < piece->arrays.count; k++) free(piece->arrays.items[k].array.name);
        free(piece->arrays.items);
    }
    for (size_t i = 0; i < tags->references.count; i++) free(tags->references.items[i].name);
    free(tags->pieces.items);
    free(tags->references.items);
}
