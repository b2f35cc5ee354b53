// Writes a model as one piece of VTK XML polydata, with its arrays appended as raw bytes.
#include "formats/write/columns.h"
#include "formats/write/losses.h"
#include "formats/write/writers.h"

#include <utf8proc.h>

enum { VERTS, LINES, POLYS, SECTIONS }; // In the order in which VTK numbers the cells.

typedef struct Vtp Vtp;

typedef struct Array {
    const Vtp *vtp;
    PwColumn column;
    uint64_t values; // How many numbers it has.
    uint32_t rows;   // And how many times `put` is to be called, which puts those of one element.
    void (*put)(PwBytes *out, const struct Array *array, uint32_t row); // NULL for named data.
    PwDomain domain;
    int section;
} Array;

struct Vtp {
    PwFlat flat;
    PwColumns columns[PW_DOMAINS];
    PW_ARRAY(PwFlatElement) cells[POLYS]; // The single points, and the lines.
    uint32_t *ends[SECTIONS];             // Where each cell's points end among those of its section.
    uint32_t counts[SECTIONS];
    PW_ARRAY(Array) arrays;
    PwStrings names; // Those that are made up here.
    uint64_t offset;
};

// The face of a cell, or no part for a cell that is a point or a line.
static PwFlatElement element_of(const Array *array, uint32_t row) {
    const Vtp *vtp = array->vtp;
    uint32_t before = vtp->counts[VERTS] + vtp->counts[LINES];
    if (array->domain == PW_VERTEX) return vtp->flat.vertices[row];
    return row < before ? (PwFlatElement){0} : vtp->flat.faces[row - before];
}

static void put_vector(PwBytes *out, PwVec3 vector, PwScalar type) {
    pw_put_column_row(out, &(PwColumn){.type = type, .width = 3},
                      &(PwNumbers){.type = PW_F64, .count = 1, .width = 3, .values = vector.v}, 0);
}

static void put_position(PwBytes *out, const Array *array, uint32_t row) {
    put_vector(out, pw_flat_position(array->vtp->flat.vertices[row]), array->column.type);
}

static bool has_normals(const PwFlatPart *part) { return part->data->normals && !part->data->normals_by_corner; }
static bool has_uvs(const PwFlatPart *part) { return part->data->uvs && !part->data->uvs_by_corner; }
static bool has_vertex_colors(const PwFlatPart *part) { return part->data->colors && !part->data->colors_by_corner; }
static bool has_face_colors(const PwFlatPart *part) { return part->data->face_colors || part->data->colors_by_corner; }

static void put_normal(PwBytes *out, const Array *array, uint32_t row) {
    PwFlatElement vertex = array->vtp->flat.vertices[row];
    put_vector(out, has_normals(vertex.part) ? pw_flat_normal(vertex.part, vertex.index) : pw_vec3(0, 0, 0), PW_F32);
}

static void put_uv(PwBytes *out, const Array *array, uint32_t row) {
    PwFlatElement vertex = array->vtp->flat.vertices[row];
    pw_put(out, has_uvs(vertex.part) ? vertex.part->data->uvs[vertex.index] : (float[2]){0}, sizeof(float[2]));
}

static void put_vertex_color(PwBytes *out, const Array *array, uint32_t row) {
    PwFlatElement vertex = array->vtp->flat.vertices[row];
    PwRgba color = has_vertex_colors(vertex.part) ? vertex.part->data->colors[vertex.index] : PW_PLAIN_RGBA;
    pw_put(out, &color, sizeof color);
}

// A cell that has no colour of its own gets an alpha of zero, and grey for the programs that ignore alpha.
static void put_face_color(PwBytes *out, const Array *array, uint32_t row) {
    PwFlatElement face = element_of(array, row);
    PwRgba color = face.part ? pw_flat_face_color(face) : 0;
    if (!color && face.part && face.part->data->colors_by_corner)
        color = face.part->data->colors[pw_flat_corner(face, 0)];
    pw_put(out, &(PwRgba){color ? color : PW_PLAIN_RGBA & 0xFFFFFFU}, sizeof color);
}

static PwFlatElement cell_of(const Vtp *vtp, int section, uint32_t row) {
    return section == POLYS ? vtp->flat.faces[row] : vtp->cells[section].items[row];
}

static uint32_t size_of(int section, PwFlatElement cell) {
    const PwMeshData *data = cell.part->data;
    return section == VERTS ? 1 : pw_lists_size(section == LINES ? &data->lines : &data->faces, cell.index);
}

static void put_connectivity(PwBytes *out, const Array *array, uint32_t row) {
    PwFlatElement cell = cell_of(array->vtp, array->section, row);
    const PwMeshData *data = cell.part->data;
    for (uint32_t k = 0, size = size_of(array->section, cell); k < size; k++) {
        uint32_t vertex = array->section == VERTS   ? cell.index
                          : array->section == LINES ? data->lines.indices[pw_lists_start(&data->lines, cell.index) + k]
                                                    : data->faces.indices[pw_flat_corner(cell, k)];
        pw_put(out, &(uint32_t){pw_flat_vertex(&array->vtp->flat, cell.part, vertex)}, sizeof(uint32_t));
    }
}

static void put_offset(PwBytes *out, const Array *array, uint32_t row) {
    pw_put(out, &array->vtp->ends[array->section][row], sizeof(uint32_t));
}

static void put_rows(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Array *array = context;
    const PwFlatPart *part = NULL;
    const PwField *field = NULL;
    for (uint32_t row = begin; row < end; row++) {
        if (array->put) {
            array->put(out, array, row);
            continue;
        }
        PwFlatElement element = element_of(array, row);
        if (element.part != part)
            field = element.part ? pw_fields_find(element.part->data->fields, array->domain, array->column.name) : NULL;
        part = element.part;
        pw_put_column_row(out, &array->column, field ? field->numbers : NULL, element.index);
    }
}

static bool list_cells(Vtp *vtp, PwError *err) {
    for (const PwFlatPart *part = vtp->flat.parts.items; part < vtp->flat.parts.items + vtp->flat.parts.count; part++) {
        int section = pw_geometry_is_cloud(part->geometry) ? VERTS : LINES;
        uint32_t count = section == VERTS ? part->data->vertex_count : part->data->lines.count;
        if (!pw_array_try_reserve(&vtp->cells[section], vtp->cells[section].count + count))
            return pw_fail_write_memory(err);
        for (uint32_t i = 0; i < count; i++) pw_array_push(&vtp->cells[section], (PwFlatElement){part, i});
    }
    for (int section = 0; section < SECTIONS; section++) {
        size_t count = section == POLYS ? vtp->flat.face_count : vtp->cells[section].count, total = 0;
        if (!(vtp->ends[section] = pw_try_alloc(count, sizeof(uint32_t)))) return pw_fail_write_memory(err);
        for (uint32_t i = 0; i < count; i++)
            vtp->ends[section][i] = (uint32_t)(total += size_of(section, cell_of(vtp, section, i)));
        if (total > INT32_MAX) return pw_fail(err, "this format takes at most %d corners", INT32_MAX);
        vtp->counts[section] = (uint32_t)count;
    }
    return true;
}

// XML has no way to write control characters, or bytes that are not UTF-8.
static bool is_xml_text(const char *text) {
    for (int32_t code, length; *text; text += length) {
        length = (int32_t)utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (length < 0 || code < ' ' || code == 0xFFFE || code == 0xFFFF) return false;
    }
    return true;
}

static void write_name(FILE *file, const char *name) {
    char *escaped = is_xml_text(name) ? NULL : pw_escape(name, false);
    for (const char *c = escaped ? escaped : name; *c; c++) fprintf(file, strchr("<>&\"", *c) ? "&#%d;" : "%c", *c);
    free(escaped);
}

// Writes the array's tag, and notes it for the appended data. It has a row for each point or cell unless it says.
static void declare(FILE *file, Vtp *vtp, Array array) {
    static const char *const types[] = {"Int8",   "UInt8", "Int16",   "UInt16", "Int32",
                                        "UInt32", "Int64", "Float32", "Float64"};
    uint32_t cells = vtp->counts[VERTS] + vtp->counts[LINES] + vtp->counts[POLYS];
    if (!array.rows) array.rows = array.domain == PW_VERTEX ? vtp->flat.vertex_count : cells;
    if (!array.values) array.values = (uint64_t)array.rows * array.column.width;
    array.vtp = vtp;
    fprintf(file, "        <DataArray type=\"%s\" Name=\"", types[array.column.type]);
    write_name(file, array.column.name);
    fprintf(file, "\" NumberOfComponents=\"%zu\" format=\"appended\" offset=\"%llu\"/>\n", array.column.width,
            (unsigned long long)vtp->offset);
    vtp->offset += sizeof(uint64_t) + array.values * pw_scalar_size(array.column.type);
    pw_array_push(&vtp->arrays, array);
}

// An array that VTK knows by an attribute of <PointData> or <CellData>.
typedef struct Role {
    const char *attribute;
    bool (*is_in)(const PwFlatPart *part);
    Array array;
} Role;

// The name, with a number after it if some data has it.
static const char *free_name(Vtp *vtp, const PwColumns *columns, const char *stem) {
    char name[64];
    snprintf(name, sizeof name, "%s", stem);
    for (size_t i = 0, n = 2; i < columns->count;) {
        if (strcmp(columns->items[i++].name, name) != 0) continue;
        snprintf(name, sizeof name, "%s %zu", stem, n++);
        i = 0;
    }
    pw_array_push(&vtp->names, pw_text_copy(name, strlen(name)));
    return vtp->names.items[vtp->names.count - 1];
}

static void declare_data(FILE *file, Vtp *vtp, PwDomain domain) {
    Role roles[] = {
        {"Scalars", has_vertex_colors, {.column = {"Colors", PW_U8, 4}, .put = put_vertex_color}},
        {"Normals", has_normals, {.column = {"Normals", PW_F32, 3}, .put = put_normal}},
        {"TCoords", has_uvs, {.column = {"TCoords", PW_F32, 2}, .put = put_uv}},
        {"Scalars", has_face_colors, {.column = {"Colors", PW_U8, 4}, .put = put_face_color, .domain = PW_FACE}}};
    const PwColumns *columns = &vtp->columns[domain];
    const char *element = domain == PW_FACE ? "CellData" : "PointData";
    bool present[PW_COUNT(roles)] = {0};
    fprintf(file, "      <%s", element);
    for (size_t i = 0; i < PW_COUNT(roles); i++) {
        for (size_t k = 0; k < vtp->flat.parts.count; k++)
            present[i] |= roles[i].array.domain == domain && roles[i].is_in(&vtp->flat.parts.items[k]);
        if (!present[i]) continue;
        roles[i].array.column.name = free_name(vtp, columns, roles[i].array.column.name);
        fprintf(file, " %s=\"%s\"", roles[i].attribute, roles[i].array.column.name);
    }
    fputs(">\n", file);
    for (size_t i = 0; i < PW_COUNT(roles); i++)
        if (present[i]) declare(file, vtp, roles[i].array);
    for (size_t i = 0; i < columns->count; i++)
        declare(file, vtp, (Array){.column = columns->items[i], .domain = domain});
    fprintf(file, "      </%s>\n", element);
}

static void declare_cells(FILE *file, Vtp *vtp, int section) {
    static const char *const names[] = {"Verts", "Lines", "Polys"};
    uint32_t count = vtp->counts[section];
    if (!count) return;
    fprintf(file, "      <%s>\n", names[section]);
    declare(file, vtp,
            (Array){.column = {"connectivity", PW_I32, 1},
                    .values = vtp->ends[section][count - 1],
                    .rows = count,
                    .put = put_connectivity,
                    .section = section});
    declare(file, vtp, (Array){.column = {"offsets", PW_I32, 1}, .rows = count, .put = put_offset, .section = section});
    fprintf(file, "      </%s>\n", names[section]);
}

static bool write_all(FILE *file, Vtp *vtp) {
    fprintf(file,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
            "  <PolyData>\n"
            "    <Piece NumberOfPoints=\"%u\" NumberOfVerts=\"%u\" NumberOfLines=\"%u\" NumberOfPolys=\"%u\">\n",
            vtp->flat.vertex_count, vtp->counts[VERTS], vtp->counts[LINES], vtp->counts[POLYS]);
    declare_data(file, vtp, PW_VERTEX);
    declare_data(file, vtp, PW_FACE);
    fputs("      <Points>\n", file);
    declare(file, vtp,
            (Array){.column = {"Points", vtp->flat.needs_doubles ? PW_F64 : PW_F32, 3}, .put = put_position});
    fputs("      </Points>\n", file);
    for (int section = 0; section < SECTIONS; section++) declare_cells(file, vtp, section);
    fputs("    </Piece>\n  </PolyData>\n  <AppendedData encoding=\"raw\">\n_", file);
    for (const Array *array = vtp->arrays.items; array < vtp->arrays.items + vtp->arrays.count; array++) {
        fwrite(&(uint64_t){array->values * pw_scalar_size(array->column.type)}, sizeof(uint64_t), 1, file);
        if (!pw_write_rows(file, array->rows, put_rows, array)) return false;
    }
    fputs("\n  </AppendedData>\n</VTKFile>\n", file);
    return true;
}

bool pw_write_vtp(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    Vtp vtp = {0};
    bool ok = pw_flatten(&vtp.flat, model, err) && list_cells(&vtp, err);
    for (int domain = 0; ok && domain < PW_DOMAINS; domain++)
        vtp.columns[domain] = pw_flat_columns(&vtp.flat, (PwDomain)domain);
    ok = ok && (write_all(file, &vtp) || pw_fail_write_memory(err));
    if (ok)
        pw_warn_of_losses(destination, model, &vtp.flat,
                          PW_LOSS_OBJECT_COLORS | PW_LOSS_BLENDED_FACES | PW_LOSS_TEXTURES | PW_LOSS_CORNER_UVS |
                              PW_LOSS_CORNER_NORMALS | PW_LOSS_NAMES);
    pw_flat_free(&vtp.flat);
    pw_strings_free(&vtp.names);
    void *arrays[] = {vtp.columns[0].items, vtp.columns[1].items, vtp.cells[VERTS].items, vtp.cells[LINES].items,
                      vtp.ends[VERTS],      vtp.ends[LINES],      vtp.ends[POLYS],        vtp.arrays.items};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    return ok;
}
