// PLY: gives the properties that have a meaning their place in a mesh, and keeps the others as its data.
#include "formats/las/envelope.h"
#include "formats/ply/colors.h"
#include "formats/ply/data.h"
#include "formats/ply/rows.h"
#include "formats/read/missing.h"

#include <strings.h>

enum { ROW_PER_LINE, FLOWING, LAYOUTS };

typedef struct Ply {
    PwReader *reader;
    const PwSource *source;
    PwPlyHeader header;
    PwPlyElement *vertex_element, *face_element, *edge_element; // The last two are NULL unless they have rows.
    PwPlyBody body;
    PwWhole whole;
    PwVec3 *vertices; // Where positions go unless they are binary floats.
    PwPlyColors vertex_colors, face_colors;
    PwPlyFloats corner_colors;
    double *texture_numbers; // By face, or NULL.
} Ply;

static PwPlyElement *find_element(const Ply *ply, const char *name) {
    for (size_t i = 0; i < ply->header.elements.count; i++)
        if (strcasecmp(ply->header.elements.items[i].name, name) == 0) return &ply->header.elements.items[i];
    return NULL;
}

static PwPlyElement *find_rows(const Ply *ply, const char *name) {
    PwPlyElement *element = find_element(ply, name);
    return element && element->count ? element : NULL;
}

static bool bind_vertices(Ply *ply, PwPlyElement *element) {
    const PwPlyHeader *header = &ply->header;
    PwMeshData *data = &ply->whole.data;
    PwPlyProperty *position[] = {PW_PLY_SCALAR(element, "x"), PW_PLY_SCALAR(element, "y"), PW_PLY_SCALAR(element, "z")};
    PwPlyProperty *normal[] = {PW_PLY_KNOWN(header, element, "nx", "normal_x"),
                               PW_PLY_KNOWN(header, element, "ny", "normal_y"),
                               PW_PLY_KNOWN(header, element, "nz", "normal_z")};
    PwPlyProperty *uv[] = {PW_PLY_KNOWN(header, element, "s", "u", "texture_u", "texture_s"),
                           PW_PLY_KNOWN(header, element, "t", "v", "texture_v", "texture_t")};
    if (uv[0] == PW_PLY_SCALAR(element, "u") && PW_PLY_SCALAR(element, "w") && !header->textures.count)
        uv[0] = NULL; // u, v and w are a velocity.
    bool binary = ply->header.format != PW_PLY_ASCII, floats = binary;
    for (int axis = 0; axis < 3; axis++) {
        if (!position[axis])
            return pw_source_fail(ply->source, "the header gives vertices no property '%c'", "xyz"[axis]);
        floats &= position[axis]->type == PW_F32;
    }
    ply->reader->needs_doubles = binary && !floats;
    ply->body.vertex_count = data->vertex_count = element->count;
    if (floats)
        data->positions = pw_ply_bind(ply->source, element, position, 3, PW_PLY_POSITION, sizeof(float));
    else
        ply->vertices = pw_ply_bind(ply->source, element, position, 3, PW_PLY_DOUBLE, sizeof(double));
    data->normals = pw_ply_bind(ply->source, element, normal, 3, PW_PLY_FLOAT, sizeof(float));
    data->uvs = pw_ply_bind(ply->source, element, uv, 2, PW_PLY_FLOAT, sizeof(float));
    pw_ply_bind_colors(&ply->vertex_colors, ply->source, header, element);
    pw_ply_bind_data(element);
    return true;
}

static bool bind_corners(const Ply *ply, const PwPlyElement *element, PwPlyUse use) {
    PwPlyProperty *corners = PW_PLY_LIST(element, "vertex_indices", "vertex_index");
    if (!corners)
        return pw_source_fail(ply->source,
                              "the header gives faces no list 'vertex_indices'; their first property is '%.40s'",
                              element->properties.count ? element->properties.items->name : "");
    corners->use = use;
    return true;
}

static void bind_floats(PwPlyProperty *list, PwPlyFloats *floats) {
    if (!list) return;
    list->use = PW_PLY_FLOATS;
    list->floats = floats;
    pw_array_reserve(floats, 1); // So that a list that is there, but empty so far, can be told from none.
}

static bool bind_faces(Ply *ply, PwPlyElement *element) {
    PwPlyProperty *colors = PW_PLY_LIST(element, "color");
    bind_floats(colors && colors->type >= PW_F32 ? colors : NULL, &ply->corner_colors);
    bind_floats(PW_PLY_LIST(element, "texcoord"), &ply->body.corner_uvs);
    pw_ply_bind_colors(&ply->face_colors, ply->source, &ply->header, element);
    PwPlyProperty *texture = ply->header.textures.count ? PW_PLY_SCALAR(element, PW_PLY_TEXTURE_NUMBER) : NULL;
    ply->texture_numbers = pw_ply_bind(ply->source, element, &texture, 1, PW_PLY_DOUBLE, sizeof(double));
    if (!bind_corners(ply, element, PW_PLY_CORNERS)) return false;
    pw_ply_bind_data(element);
    return true;
}

static void bind_edges(Ply *ply, PwPlyElement *element) {
    PwIndexLists *lines = &ply->whole.data.lines;
    PwPlyProperty *ends[] = {PW_PLY_SCALAR(element, "vertex1"), PW_PLY_SCALAR(element, "vertex2")};
    lines->indices = pw_ply_bind(ply->source, element, ends, 2, PW_PLY_VERTEX, sizeof(uint32_t));
    lines->starts = lines->indices ? pw_source_alloc(ply->source, element->count + 1, sizeof(uint32_t)) : NULL;
    if (!lines->starts) return;
    ply->edge_element = element;
    lines->count = element->count;
    for (uint32_t i = 0; i <= lines->count; i++) lines->starts[i] = 2 * i;
}

static bool bind_elements(Ply *ply) {
    PwPlyElement *edges = find_rows(ply, "edge");
    PwPlyElement *faces = find_rows(ply, "face");
    ply->vertex_element = find_element(ply, "vertex");
    ply->face_element = faces ? faces : find_rows(ply, "tristrips");
    if (!ply->vertex_element) return pw_source_fail(ply->source, "the header has no element 'vertex'");
    if (edges) bind_edges(ply, edges);
    return bind_vertices(ply, ply->vertex_element) &&
           (faces ? bind_faces(ply, faces)
                  : !ply->face_element || bind_corners(ply, ply->face_element, PW_PLY_STRIPS)) &&
           !ply->source->failure->failed;
}

// For properties that were read, and then turn out to be of no use. They will be named with those that were not.
static void disown(PwPlyElement *element, PwPlyUse use, const PwPlyFloats *floats) {
    for (size_t i = 0; i < element->properties.count; i++) {
        PwPlyProperty *property = &element->properties.items[i];
        if (property->use == use && property->floats == floats) property->use = PW_PLY_SKIP;
    }
}

static void take_corner_uvs(Ply *ply) {
    PwMeshData *data = &ply->whole.data;
    PwPlyFloats *uvs = &ply->body.corner_uvs;
    if (!uvs->count || ply->body.faces_without_uvs == data->faces.count) return;
    if (uvs->count != 2 * (size_t)pw_lists_total(&data->faces)) {
        disown(ply->face_element, PW_PLY_FLOATS, uvs);
        return;
    }
    free(data->uvs);
    data->uvs = (void *)uvs->items;
    data->uvs_by_corner = true;
    uvs->items = NULL;
}

// Three or four channels for each corner.
static void take_corner_colors(Ply *ply) {
    PwMeshData *data = &ply->whole.data;
    const PwPlyFloats *given = &ply->corner_colors;
    size_t corners = pw_lists_total(&data->faces), channels = given->count == 4 * corners ? 4 : 3;
    if (!given->count) return;
    if (given->count != channels * corners) {
        disown(ply->face_element, PW_PLY_FLOATS, given);
        return;
    }
    PwRgba *colors = pw_source_alloc(ply->source, corners, sizeof *colors);
    const float *c = given->items;
    float full = pw_colors_full_value(c, given->count);
    for (size_t i = 0; colors && i < corners; i++, c += channels)
        colors[i] = pw_rgba_of(c[0], c[1], c[2], channels == 4 ? c[3] : full, full);
    if (data->colors && !ply->header.is_ours && pw_colors_are_filler(colors, corners)) {
        free(colors);
        return;
    }
    free(data->colors);
    data->colors = colors;
    data->colors_by_corner = colors != NULL;
}

// In other programs a face's colour tints what is under it, so white there means none. Here it would cover all.
static void uncover(Ply *ply) {
    PwMeshData *data = &ply->whole.data;
    size_t color_count = data->colors_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    bool textured = ply->header.textures.count && data->uvs;
    bool has_own_colors = data->colors && !pw_colors_are_filler(data->colors, color_count);
    if (textured || has_own_colors) pw_colors_drop_filler(&data->face_colors, data->faces.count);
    if (!textured) return;
    pw_colors_drop_filler(&data->colors, color_count);
    data->colors_by_corner &= data->colors != NULL;
    for (uint32_t i = 0; data->face_colors && i < data->faces.count; i++)
        if (data->face_colors[i] == UINT32_MAX) data->face_colors[i] = 0;
}

static void take_colors(Ply *ply) {
    PwMeshData *data = &ply->whole.data;
    pw_fields_put(&data->fields, PW_VERTEX, PW_LAS_DEEP_COLORS, pw_ply_deep_colors(&ply->vertex_colors, ply->source));
    data->colors = pw_ply_take_colors(&ply->vertex_colors, UINT32_MAX, false);
    take_corner_colors(ply);
    // Where the header does not describe the faces' lines, any numbers may be in the colour's place.
    if (ply->face_element && ply->face_element->has_surplus)
        disown(ply->face_element, PW_PLY_RAW_CHANNEL, NULL);
    else
        data->face_colors = pw_ply_take_colors(&ply->face_colors, 0, ply->header.is_ours);
    if (!ply->header.is_ours) uncover(ply);
}

static void name_unused_properties(const Ply *ply, const PwPlyElement *element, const char *what) {
    PwNameList names = {0};
    for (size_t i = 0; element && i < element->properties.count; i++)
        if (element->properties.items[i].use == PW_PLY_SKIP)
            pw_name_list_add_text(&names, element->properties.items[i].name);
    pw_reader_leave_out(ply->reader, what, &names);
    if (element && element->has_surplus)
        pw_reader_warn(ply->reader,
                       "the lines of element '%.40s' have more values than the header lists; those are left out",
                       element->name);
}

static void take_notes(const Ply *ply) {
    const PwPlyHeader *header = &ply->header;
    name_unused_properties(ply, ply->vertex_element, "vertex properties");
    name_unused_properties(ply, ply->face_element, "face properties");
    name_unused_properties(ply, ply->edge_element, "edge properties");
    PwNameList elements = {0}, textures = {0};
    for (const PwPlyElement *e = header->elements.items; e < header->elements.items + header->elements.count; e++)
        if (e->count && e != ply->vertex_element && e != ply->face_element && e != ply->edge_element)
            pw_name_list_add_text(&elements, e->name);
    pw_reader_leave_out(ply->reader, "elements", &elements);
    size_t shown = !ply->whole.data.uvs ? 0 : ply->texture_numbers ? header->textures.count : 1;
    for (size_t i = shown; i < header->textures.count; i++) pw_name_list_add_text(&textures, header->textures.items[i]);
    pw_reader_leave_out(ply->reader, "textures that no uvs place", &textures);
    pw_reader_warn_short_faces(ply->reader, ply->body.short_faces);
    for (size_t i = 0; i < header->comments.count; i++) {
        pw_reader_heed_comment(ply->reader, header->comments.items[i].text);
        pw_reader_keep_comment(ply->reader, header->comments.items[i].keyword, header->comments.items[i].text);
    }
}

static bool list_ranges(Ply *ply) {
    PwWhole *whole = &ply->whole;
    for (uint32_t face = 0; face < whole->data.faces.count; face++) {
        double number = ply->texture_numbers[face];
        uint32_t material = number >= 0 && number < (double)ply->header.textures.count ? (uint32_t)number : PW_NONE;
        if (!pw_whole_add_range(ply->source, whole, (PwElementRange){PW_RANGE_FACES, face, face + 1, 0, material}))
            return false;
    }
    return pw_whole_add_range(ply->source, whole,
                              (PwElementRange){PW_RANGE_LINES, 0, whole->data.lines.count, 0, PW_NONE});
}

static PwMaterial material_with(const Ply *ply, size_t texture) {
    PwMaterial material = pw_material_default();
    material.colored = ply->header.color != 0;
    if (material.colored) material.color = pw_color_unpack(ply->header.color);
    if (texture < ply->header.textures.count && ply->whole.data.uvs)
        material.image =
            pw_reader_image_file(ply->reader, ply->source->path, ply->header.textures.items[texture], (PwWrap[2]){0});
    return material;
}

// The model is still one part, with a child for each texture if there are several.
static bool add_textured_part(Ply *ply) {
    PwReader *reader = ply->reader;
    PwFileMaterial *materials = pw_alloc(ply->header.textures.count, sizeof *materials);
    for (size_t i = 0; i < ply->header.textures.count; i++)
        materials[i] = (PwFileMaterial){ply->header.textures.items[i], material_with(ply, i)};
    ply->whole.materials = materials;
    PwPartPieces pieces = {0};
    bool ok = pw_whole_cut(reader, &ply->whole, &pieces);
    pw_reader_keep_pieces(reader, &pieces);
    ok = ok && pw_reader_add_part(reader, pw_model_node(NULL, PW_NONE), pieces.items, pieces.count) != PW_NONE;
    reader->model->rooted = true;
    free(pieces.items);
    free(materials);
    return ok;
}

static bool take_vertices(Ply *ply) {
    PwVec3 *vertices = ply->vertices;
    ply->vertices = NULL;
    if (vertices) return pw_whole_take_vertices(ply->reader, &ply->whole, vertices, ply->whole.data.vertex_count);
    return !ply->body.has_missing || pw_whole_drop_missing(ply->reader, &ply->whole);
}

static bool finish(Ply *ply) {
    PwReader *reader = ply->reader;
    ply->whole.data.faces = pw_lists_take(&ply->body.faces);
    take_corner_uvs(ply);
    take_colors(ply);
    pw_ply_take_data(ply->vertex_element, PW_VERTEX, &ply->whole.data);
    pw_ply_take_data(ply->face_element, PW_FACE, &ply->whole.data);
    take_notes(ply);
    bool ok = ply->texture_numbers
                  ? list_ranges(ply) && take_vertices(ply) && add_textured_part(ply)
                  : take_vertices(ply) && pw_reader_add_only_whole(reader, &ply->whole, material_with(ply, 0));
    if (ok && ply->header.data.count && reader->model->nodes.count)
        reader->model->nodes.items[0].extras =
            pw_unescape(pw_text_copy(ply->header.data.items, ply->header.data.count));
    return ok;
}

static bool read_in_layout(PwReader *reader, int layout) {
    Ply ply = {.reader = reader, .source = &reader->source};
    bool ok = pw_ply_read_header(ply.source, &ply.header) &&
              (layout == ROW_PER_LINE || ply.header.format == PW_PLY_ASCII) &&
              pw_ply_open_body(&ply.body, reader, &ply.header, layout == FLOWING) && bind_elements(&ply);
    for (size_t i = 0; ok && i < ply.header.elements.count; i++)
        ok = pw_ply_read_element(&ply.body, &ply.header.elements.items[i]);
    ok = ok && pw_ply_check_end(&ply.body) && finish(&ply);
    pw_ply_close_body(&ply.body);
    pw_ply_free_header(&ply.header);
    pw_ply_free_colors(&ply.vertex_colors);
    pw_ply_free_colors(&ply.face_colors);
    pw_whole_free(&ply.whole);
    free(ply.vertices);
    free(ply.texture_numbers);
    free(ply.corner_colors.items);
    return ok;
}

bool pw_read_ply(PwReader *reader) { return pw_reader_try_layouts(reader, read_in_layout, LAYOUTS); }
