#include "formats/write/losses.h"

#include "formats/name_list.h"
#include "formats/write/columns.h"

#include <string.h>

// Corner colours that are the same round each face become materials, which do have an alpha.
static bool has_vertex_alpha(const PwFlatPart *part) {
    const PwMeshData *data = part->data;
    if (!part->geometry->translucent || !data->colors || (data->colors_by_corner && !part->blends_corners))
        return false;
    for (uint32_t i = 0, count = data->colors_by_corner ? pw_lists_total(&data->faces) : data->vertex_count; i < count;
         i++)
        if (pw_rgba_is_translucent(data->colors[i])) return true;
    return false;
}

static unsigned features_of(const PwFlat *flat, const PwFlatPart *part) {
    const PwMeshData *data = part->data;
    const PwModelNode *node = part->node;
    unsigned found = 0;
    if (node->material.colored || data->colors || data->face_colors) found |= PW_LOSS_COLORS;
    if (has_vertex_alpha(part)) found |= PW_LOSS_VERTEX_ALPHA;
    if (part->blends_corners) found |= PW_LOSS_CORNER_COLORS | PW_LOSS_BLENDED_FACES;
    if (node->material.colored) found |= PW_LOSS_OBJECT_COLORS;
    if (data->uvs && data->uvs_by_corner) found |= PW_LOSS_CORNER_UVS;
    if (data->faces.count) found |= PW_LOSS_FACES;
    if (node->material.image != PW_NONE) found |= PW_LOSS_TEXTURES;
    if (data->normals) found |= PW_LOSS_NORMALS;
    if (data->normals && data->normals_by_corner) found |= PW_LOSS_CORNER_NORMALS;
    if (data->lines.count) found |= PW_LOSS_LINES;
    if (pw_geometry_is_cloud(part->geometry) && !flat->is_cloud) found |= PW_LOSS_POINTS;
    if (pw_fields_any(data->fields, PW_FACE)) found |= PW_LOSS_FACE_DATA;
    if (pw_fields_any(data->fields, PW_VERTEX)) found |= PW_LOSS_VERTEX_DATA;
    if (node->name && flat->parts.count > 1) found |= PW_LOSS_NAMES;
    return found;
}

static void name_data(PwDestination *destination, const PwFlat *flat, PwDomain domain) {
    PwNameList names = {0};
    PwColumns columns = pw_flat_columns(flat, domain);
    for (size_t i = 0; i < columns.count; i++) pw_name_list_add_text(&names, columns.items[i].name);
    free(columns.items);
    pw_destination_warn(destination, "this format cannot hold the %s data: %s", domain == PW_FACE ? "face" : "vertex",
                        names.text);
}

void pw_warn_of_losses(PwDestination *destination, const PwModel *model, const PwFlat *flat, unsigned losses) {
    static const struct {
        PwLoss loss;
        const char *name;
    } words[] = {{PW_LOSS_COLORS, "colours"},
                 {PW_LOSS_VERTEX_ALPHA, "the alpha of vertex colours"},
                 {PW_LOSS_CORNER_COLORS, "corner colours (a vertex keeps one of them)"},
                 {PW_LOSS_BLENDED_FACES, "corner colours (a face keeps one of them)"},
                 {PW_LOSS_OBJECT_COLORS, "the colours of objects"},
                 {PW_LOSS_TEXTURES, "textures"},
                 {PW_LOSS_CORNER_UVS, "corner uvs"},
                 {PW_LOSS_NORMALS, "normals"},
                 {PW_LOSS_CORNER_NORMALS, "corner normals"},
                 {PW_LOSS_FACES, "faces"},
                 {PW_LOSS_LINES, "lines"},
                 {PW_LOSS_POINTS, "points among other meshes"},
                 {PW_LOSS_NAMES, "the names of parts"}};
    unsigned found = 0;
    for (size_t i = 0; i < flat->parts.count; i++) found |= features_of(flat, &flat->parts.items[i]) & losses;
    PwNameList names = {0};
    for (size_t i = 0; i < PW_COUNT(words); i++)
        if (found & words[i].loss) pw_name_list_add_text(&names, words[i].name);
    for (size_t i = 0; i < model->nodes.count; i++)
        if (model->nodes.items[i].in_screen && model->nodes.items[i].geometry != PW_NONE)
            pw_name_list_add_text(&names, "meshes in screen space");
    if (*names.text) pw_destination_warn(destination, "this format cannot hold: %s", names.text);
    if (found & PW_LOSS_VERTEX_DATA) name_data(destination, flat, PW_VERTEX);
    if (found & PW_LOSS_FACE_DATA) name_data(destination, flat, PW_FACE);
}
