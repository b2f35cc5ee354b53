// PLY: gives the properties that have a meaning their place in a mesh.
#include "formats/ply/rows.h"
#include "formats/read/parts.h"

#include <strings.h>

typedef struct Ply {
    const PwSource *source;
    PwPlyHeader header;
    PwPlyBody body;
    PwMeshData data;
    PwVec3 *vertices; // Where positions go unless they are binary floats.
    PwPlyFloats corner_uvs, corner_colors;
    double *texture_numbers; // By face, or NULL.
} Ply;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static PwPlyElement *find_element(const Ply *ply, const char *name) {
    for (size_t i = 0; i < ply->header.elements.count; i++)
        if (strcasecmp(ply->header.elements.items[i].name, name) == 0) return &ply->header.elements.items[i];
    return NULL;
}

static PwPlyProperty *find_property(const PwPlyElement *element, bool list, const char *const *names) {
    for (; *names; names++) {
        for (size_t i = 0; i < element->properties.count; i++) {
            PwPlyProperty *property = &element->properties.items[i];
            if (property->list == list && strcasecmp(property->name, *names) == 0) return property;
        }
    }
    return NULL;
}

// An array with `count` values of `size` bytes for each row, which the properties will fill.
// NULL if one of them is missing, or with a failure recorded.
static void *bind(const Ply *ply, const PwPlyElement *element, PwPlyProperty *const *properties, size_t count,
                  PwPlyUse use, size_t size) {
    for (size_t i = 0; i < count; i++)
        if (!properties[i]) return NULL;
    char *array = pw_source_alloc(ply->source, element->count, count * size);
    for (size_t i = 0; array && i < count; i++) {
        properties[i]->use = use;
        properties[i]->out = array + i * size;
        properties[i]->stride = count * size;
    }
    return array;
}

#define SCALAR(element, ...) find_property(element, false, NAMES(__VA_ARGS__))

static PwRgba *bind_colors(const Ply *ply, const PwPlyElement *element) {
    PwPlyProperty no_alpha, *alpha = SCALAR(element, "alpha", "diffuse_alpha", "a");
    PwPlyProperty *channels[] = {SCALAR(element, "red", "diffuse_red", "r"),
                                 SCALAR(element, "green", "diffuse_green", "g"),
                                 SCALAR(element, "blue", "diffuse_blue", "b"), alpha ? alpha : &no_alpha};
    return bind(ply, element, channels, 4, PW_PLY_CHANNEL, 1);
}

// Colours with no alpha at all, or with zero throughout, are meant to be seen. Otherwise zero means no face colour.
static void settle_alpha(PwRgba *colors, uint32_t count, bool as_written) {
    PwRgba any = as_written;
    for (uint32_t i = 0; colors && i < count; i++) any |= colors[i] >> 24;
    for (uint32_t i = 0; colors && i < count; i++)
        colors[i] = !any ? colors[i] | 0xFF000000U : colors[i] >> 24 ? colors[i] : 0;
}

static bool bind_vertices(Ply *ply, const PwPlyElement *element) {
    PwMeshData *data = &ply->data;
    PwPlyProperty *position[] = {SCALAR(element, "x"), SCALAR(element, "y"), SCALAR(element, "z")};
    PwPlyProperty *normal[] = {SCALAR(element, "nx"), SCALAR(element, "ny"), SCALAR(element, "nz")};
    PwPlyProperty *uv[] = {SCALAR(element, "s", "u", "texture_u", "texture_s"),
                           SCALAR(element, "t", "v", "texture_v", "texture_t")};
    bool binary = ply->header.format != PW_PLY_ASCII, floats = binary;
    for (int axis = 0; axis < 3; axis++) {
        if (!position[axis])
            return pw_source_fail(ply->source, "the header gives vertices no property '%c'", "xyz"[axis]);
        floats &= position[axis]->type == PW_F32;
    }
    ply->body.reader->needs_doubles = binary && !floats;
    ply->body.vertex_count = data->vertex_count = element->count;
    if (floats)
        data->positions = bind(ply, element, position, 3, PW_PLY_POSITION, sizeof(float));
    else
        ply->vertices = bind(ply, element, position, 3, PW_PLY_DOUBLE, sizeof(double));
    data->normals = bind(ply, element, normal, 3, PW_PLY_FLOAT, sizeof(float));
    data->uvs = bind(ply, element, uv, 2, PW_PLY_FLOAT, sizeof(float));
    data->colors = bind_colors(ply, element);
    return true;
}

static void bind_floats(PwPlyProperty *list, PwPlyFloats *floats) {
    if (!list) return;
    list->use = PW_PLY_FLOATS;
    list->floats = floats;
}

// Every other scalar of a face becomes face data.
static bool bind_faces(Ply *ply, const PwPlyElement *element) {
    PwMeshData *data = &ply->data;
    PwPlyProperty *corners = find_property(element, true, NAMES("vertex_indices", "vertex_index"));
    if (!corners)
        return pw_source_fail(ply->source,
                              "the header gives faces no list 'vertex_indices'; their first property is '%.40s'",
                              element->properties.count ? element->properties.items->name : "");
    corners->use = PW_PLY_CORNERS;
    PwPlyProperty *colors = find_property(element, true, NAMES("color"));
    bind_floats(colors && colors->type >= PW_F32 ? colors : NULL, &ply->corner_colors);
    bind_floats(find_property(element, true, NAMES("texcoord")), &ply->corner_uvs);
    data->face_colors = bind_colors(ply, element);
    PwPlyProperty *texture = ply->header.textures.count ? SCALAR(element, PW_PLY_TEXTURE_NUMBER) : NULL;
    ply->texture_numbers = bind(ply, element, &texture, 1, PW_PLY_DOUBLE, sizeof(double));
    for (size_t i = 0; i < element->properties.count; i++) {
        PwPlyProperty *property = &element->properties.items[i];
        if (property->list || property->use != PW_PLY_SKIP) continue;
        data->face_data = pw_realloc(data->face_data, data->face_data_count + 1, sizeof *data->face_data);
        data->face_data[data->face_data_count++] =
            (PwFaceData){pw_unescape(pw_text_copy(property->name, strlen(property->name))),
                         bind(ply, element, &property, 1, PW_PLY_DOUBLE, sizeof(double))};
    }
    return true;
}

static void bind_edges(Ply *ply, const PwPlyElement *element) {
    PwIndexLists *lines = &ply->data.lines;
    PwPlyProperty *ends[] = {SCALAR(element, "vertex1"), SCALAR(element, "vertex2")};
    lines->indices = bind(ply, element, ends, 2, PW_PLY_VERTEX, sizeof(uint32_t));
    lines->starts = lines->indices ? pw_source_alloc(ply->source, element->count + 1, sizeof(uint32_t)) : NULL;
    if (!lines->starts) return;
    lines->count = element->count;
    for (uint32_t i = 0; i <= lines->count; i++) lines->starts[i] = 2 * i;
}

static bool bind_elements(Ply *ply) {
    const PwPlyElement *vertices = find_element(ply, "vertex"), *faces = find_element(ply, "face");
    const PwPlyElement *edges = find_element(ply, "edge");
    if (!vertices) return pw_source_fail(ply->source, "the header has no element 'vertex'");
    if (find_element(ply, "tristrips"))
        return pw_source_fail(ply->source, "triangle strips (element 'tristrips') are not supported");
    if (edges && edges->count) bind_edges(ply, edges);
    return bind_vertices(ply, vertices) && (!faces || !faces->count || bind_faces(ply, faces)) &&
           !ply->source->failure->failed;
}

// Three or four channels for each corner.
static void take_corner_colors(Ply *ply) {
    PwMeshData *data = &ply->data;
    size_t corners = pw_lists_total(&data->faces), channels = ply->corner_colors.count == 4 * corners ? 4 : 3;
    if (!corners || ply->corner_colors.count != channels * corners) return;
    free(data->colors);
    data->colors = pw_source_alloc(ply->source, corners, sizeof *data->colors);
    data->colors_by_corner = data->colors != NULL;
    const float *c = ply->corner_colors.items;
    for (size_t i = 0; data->colors && i < corners; i++, c += channels)
        data->colors[i] = pw_color_pack((PwColor){c[0], c[1], c[2], channels == 4 ? c[3] : 1});
}

static bool list_runs(const Ply *ply, PwWhole *whole) {
    for (uint32_t face = 0; face < whole->data.faces.count; face++) {
        double number = ply->texture_numbers[face];
        uint32_t material = number >= 0 && number < (double)ply->header.textures.count ? (uint32_t)number : PW_NONE;
        if (!pw_whole_add_run(ply->source, whole, (PwElementRun){PW_RUN_FACES, face, face + 1, 0, material}))
            return false;
    }
    return pw_whole_add_run(ply->source, whole, (PwElementRun){PW_RUN_LINES, 0, whole->data.lines.count, 0, PW_NONE});
}

static PwLook look_with(const Ply *ply, PwReader *reader, size_t texture) {
    PwLook look = pw_look_default();
    look.colored = ply->header.color != 0;
    if (look.colored) look.color = pw_color_unpack(ply->header.color);
    if (texture < ply->header.textures.count && ply->data.uvs)
        look.image =
            pw_reader_image_file(reader, ply->source->path, ply->header.textures.items[texture], (PwWrap[2]){0});
    return look;
}

// The model is still one part, with a child for each texture if there are several.
static bool add_textured_part(Ply *ply, PwReader *reader) {
    PwFileMaterial *materials = pw_alloc(ply->header.textures.count, sizeof *materials);
    for (size_t i = 0; i < ply->header.textures.count; i++)
        materials[i] = (PwFileMaterial){ply->header.textures.items[i], look_with(ply, reader, i)};
    PwWhole whole = {.data = ply->data, .materials = materials};
    ply->data = (PwMeshData){0};
    PwPartPieces pieces = {0};
    bool ok = list_runs(ply, &whole) && pw_whole_cut(reader, &whole, &pieces);
    pw_reader_keep_pieces(reader, &pieces);
    ok = ok && pw_reader_add_part(reader, pw_model_node(NULL, PW_NONE), pieces.items, pieces.count) != PW_NONE;
    reader->model->rooted = true;
    pw_whole_free(&whole);
    free(pieces.items);
    free(materials);
    return ok;
}

static bool finish(Ply *ply, PwReader *reader) {
    PwMeshData *data = &ply->data;
    data->faces = pw_lists_take(&ply->body.faces);
    settle_alpha(data->colors, data->vertex_count, false);
    take_corner_colors(ply);
    settle_alpha(data->face_colors, data->faces.count, ply->header.is_ours);
    if (ply->corner_uvs.count == 2 * (size_t)pw_lists_total(&data->faces) && data->faces.count) {
        free(data->uvs);
        data->uvs = (void *)ply->corner_uvs.items;
        data->uvs_by_corner = true;
        ply->corner_uvs.items = NULL;
    }
    PwVec3 *vertices = ply->vertices;
    ply->vertices = NULL;
    if (vertices && !pw_reader_take_vertices(reader, data, vertices, data->vertex_count)) return false;
    bool ok = ply->texture_numbers ? add_textured_part(ply, reader)
                                   : pw_reader_add_only_part(reader, data, look_with(ply, reader, 0));
    if (!ok) return false;
    if (ply->header.data.count && reader->model->nodes.count)
        reader->model->nodes.items[0].extras =
            pw_unescape(pw_text_copy(ply->header.data.items, ply->header.data.count));
    return true;
}

bool pw_read_ply(PwReader *reader) {
    Ply ply = {.source = &reader->source};
    bool ok = pw_ply_read_header(ply.source, &ply.header) && pw_ply_open_body(&ply.body, reader, &ply.header) &&
              bind_elements(&ply);
    for (size_t i = 0; ok && i < ply.header.elements.count; i++)
        ok = pw_ply_read_element(&ply.body, &ply.header.elements.items[i]);
    ok = ok && pw_ply_check_end(&ply.body) && finish(&ply, reader);
    pw_ply_close_body(&ply.body);
    pw_ply_free_header(&ply.header);
    pw_mesh_data_free(&ply.data);
    free(ply.vertices);
    free(ply.texture_numbers);
    free(ply.corner_uvs.items);
    free(ply.corner_colors.items);
    return ok;
}
