#include "formats/3mf/mesh.h"

#include "platform/os/folder.h"

typedef struct Cutter {
    Pw3mfDocument *document;
    const PwSource *source;
    const Pw3mfObject *object;
    PwWhole whole;
    PwInterner keys; // A texture and a colour, numbered like `materials`.
    PW_ARRAY(PwFileMaterial) materials;
    uint32_t group_id; // The last that was looked up.
    const Pw3mfResource *group;
} Cutter;

static uint32_t request_image(Pw3mfDocument *document, Pw3mfTexture *texture) {
    if (texture->requested) return texture->image;
    uint32_t part = pw_package_find(&document->package, texture->path);
    size_t size;
    char *bytes = part == PW_NONE ? NULL : pw_package_load(&document->package, part, &size);
    if (part == PW_NONE)
        pw_reader_warn(document->reader, "a texture is left out: the package has no part '%.200s'", texture->path);
    texture->requested = true;
    texture->image =
        bytes ? pw_reader_image_bytes(document->reader, texture->path, bytes, size, texture->wrap) : PW_NONE;
    return texture->image;
}

// The material of a property, but for its texture coordinates. PW_NONE if memory is short.
static uint32_t material_of(Cutter *cutter, Pw3mfProperty property) {
    uint32_t key[] = {property.texture, property.color}, number = pw_intern(&cutter->keys, key, sizeof key);
    if (number == PW_NONE) pw_source_fail_memory(cutter->source);
    if (number != cutter->materials.count) return number;
    PwFileMaterial material = {.material = pw_material_default()};
    material.material.colored = true;
    material.material.color = pw_color_unpack(property.color);
    if (property.texture != PW_NONE) {
        Pw3mfTexture *texture = &cutter->document->textures.items[property.texture];
        material.name = texture->path + pw_folder_length(texture->path);
        material.material.image = request_image(cutter->document, texture);
        material.material.alpha = PW_ALPHA_OPAQUE; // Alpha blends a texture with other layers, and makes no holes.
    }
    return pw_source_push(cutter->source, &cutter->materials, material) ? number : PW_NONE;
}

// False if the triangle has no properties.
static bool find_corners(Cutter *cutter, uint32_t triangle, Pw3mfProperty corners[3]) {
    const Pw3mfObject *object = cutter->object;
    const Pw3mfPaint *paint = triangle < object->paints.count ? &object->paints.items[triangle] : &object->paint;
    if (paint->group == PW_NONE) return false;
    if (paint->group != cutter->group_id)
        cutter->group = pw_3mf_find(cutter->document, object->part, cutter->group_id = paint->group, PW_3MF_PROPERTIES);
    for (int i = 0; i < 3; i++) {
        const Pw3mfProperty *entry = pw_3mf_entry(cutter->document, cutter->group, paint->entries[i]);
        if (!entry) return false;
        corners[i] = *entry;
        // Some writers leave alpha at zero when they mean opaque.
        if (entry->color >> 24 == 0) corners[i].color |= PW_RGBA_OPAQUE;
    }
    return true;
}

// A mesh gets colours at its corners only if some triangle blends several. Flat colours are materials.
static bool allocate_corners(Cutter *cutter) {
    PwMeshData *data = &cutter->whole.data;
    for (uint32_t i = 0; i < data->faces.count; i++) {
        Pw3mfProperty corners[3];
        if (!find_corners(cutter, i, corners)) continue;
        data->uvs_by_corner |= corners[0].texture != PW_NONE;
        data->colors_by_corner |= corners[0].color != corners[1].color || corners[0].color != corners[2].color;
    }
    size_t count = pw_lists_total(&data->faces);
    if (data->uvs_by_corner) data->uvs = pw_source_alloc(cutter->source, count, sizeof *data->uvs);
    if (data->colors_by_corner) data->colors = pw_source_alloc(cutter->source, count, sizeof *data->colors);
    return !cutter->source->failure->failed;
}

static bool add_triangle(Cutter *cutter, uint32_t triangle, uint32_t volume) {
    PwMeshData *data = &cutter->whole.data;
    Pw3mfProperty corners[3], plain = {.color = PW_PLAIN_RGBA, .texture = PW_NONE};
    bool painted = find_corners(cutter, triangle, corners);
    for (size_t i = 0, corner = 3 * (size_t)triangle; i < 3; i++, corner++) {
        if (!painted) corners[i] = plain;
        if (data->uvs) memcpy(data->uvs[corner], corners[i].uv, sizeof *data->uvs);
        if (data->colors) data->colors[corner] = corners[i].color;
    }
    if (data->colors) corners[0].color = PW_3MF_WHITE;
    uint32_t material = painted || data->colors ? material_of(cutter, corners[0]) : PW_NONE;
    return pw_whole_add_range(cutter->source, &cutter->whole,
                              (PwElementRange){PW_RANGE_FACES, triangle, triangle + 1, volume, material});
}

// Volumes follow each other in the mesh. One that does not fit in is passed over.
static bool add_triangles(Cutter *cutter, const PwSlicerItem *settings) {
    uint32_t count = cutter->whole.data.faces.count, triangle = 0;
    bool ok = true;
    for (uint32_t volume = 1; settings && volume <= settings->volume_count; volume++) {
        uint32_t first = settings[volume].first, last = settings[volume].last;
        if (first < triangle || first > last || last >= count) continue;
        for (; ok && triangle <= last; triangle++) ok = add_triangle(cutter, triangle, triangle < first ? 0 : volume);
    }
    for (; ok && triangle < count; triangle++) ok = add_triangle(cutter, triangle, 0);
    return ok && !cutter->source->failure->failed;
}

static void drop_unprinted(Pw3mfDocument *document, PwPartPieces *pieces, const PwSlicerItem *settings) {
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        PwPartPiece piece = pieces->items[i];
        if (settings && piece.part && settings[piece.part].left_out) {
            pw_3mf_leave_out(document, settings[piece.part].left_out);
            pw_release(piece.geometry);
        } else {
            pieces->items[kept++] = piece;
        }
    }
    pieces->count = kept;
}

bool pw_3mf_cut_mesh(Pw3mfDocument *document, Pw3mfObject *object, const PwSlicerItem *settings) {
    if (!object->triangles.count) return true;
    PwReader *reader = document->reader;
    Cutter cutter = {.document = document,
                     .source = &reader->source,
                     .object = object,
                     .whole.data.faces = pw_lists_take(&object->triangles),
                     .keys.key_size = 2 * sizeof(uint32_t),
                     .group_id = PW_NONE};
    bool ok = pw_reader_take_vertices(reader, &cutter.whole.data, object->vertices.items, object->vertices.count);
    object->vertices.items = NULL;
    ok = ok && allocate_corners(&cutter) && add_triangles(&cutter, settings);
    pw_array_free(&object->paints);
    cutter.whole.materials = cutter.materials.items;
    ok = ok && pw_whole_cut(reader, &cutter.whole, &object->pieces);
    drop_unprinted(document, &object->pieces, settings);
    pw_reader_keep_pieces(reader, &object->pieces);
    pw_whole_free(&cutter.whole);
    pw_interner_free(&cutter.keys);
    free(cutter.materials.items);
    return ok;
}
