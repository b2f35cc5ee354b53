#include "formats/obj/library.h"

#include "formats/obj/materials.h"
#include "formats/write/beside.h"
#include "formats/write/writers.h"

enum { PLAIN, COLORED, PAINT };

typedef struct Material {
    PwColor color;
    uint32_t image, kind;
} Material;

typedef char Name[PW_SIDE_NAME_SIZE];

// Corner colours that are the same all round each face are what materials were read as, and become materials again.
static const PwRgba *material_colors(const PwFlatPart *part) {
    return part->data->colors_by_corner && !part->blends_corners ? part->data->colors : NULL;
}

static Material material_of(PwFlatElement face) {
    const PwMaterial *material = &face.part->node->material;
    const PwRgba *colors = face.index == PW_NONE ? NULL : material_colors(face.part);
    if (!colors) return (Material){material->color, material->image, material->colored ? COLORED : PLAIN};
    return (Material){pw_color_unpack(pw_material_tint(material, colors[pw_flat_corner(face, 0)])), material->image,
                      COLORED};
}

static Material paint_of(PwFlatElement face) {
    return (Material){pw_color_unpack(pw_flat_face_color(face)), PW_NONE, PAINT};
}

static bool changes_material(PwFlatElement face, PwFlatElement before) {
    const PwRgba *colors = material_colors(face.part);
    return colors && colors[pw_flat_corner(face, 0)] != colors[pw_flat_corner(before, 0)];
}

// The materials that must be named, in order, to get to `face` from the one before it. Returns how many.
static int list_changes(PwFlatElement face, const PwFlatElement *before, Material changes[2]) {
    PwRgba paint = face.index == PW_NONE ? 0 : pw_flat_face_color(face);
    PwRgba old_paint = before ? pw_flat_face_color(*before) : 0;
    int count = 0;
    if (!before || changes_material(face, *before) || (old_paint && !paint)) changes[count++] = material_of(face);
    if (paint && (count || paint != old_paint)) changes[count++] = paint_of(face);
    return count;
}

static void put_name(PwBytes *out, const char *keyword, const Material *material, uint32_t number) {
    pw_put_text(out, keyword);
    pw_put_count(out, material->kind == PAINT ? PW_OBJ_PAINT : "material", number + 1);
}

void pw_obj_put_materials(PwBytes *out, const PwObjLibrary *library, PwFlatElement face, const PwFlatElement *before) {
    Material changes[2];
    for (int i = 0, count = *library->name ? list_changes(face, before, changes) : 0; i < count; i++)
        put_name(out, "\nusemtl ", &changes[i], pw_interner_find(&library->materials, &changes[i], sizeof *changes));
}

static bool add_changes(PwObjLibrary *library, PwFlatElement face, const PwFlatElement *before) {
    Material changes[2];
    for (int i = 0, count = list_changes(face, before, changes); i < count; i++)
        if (pw_intern(&library->materials, &changes[i], sizeof *changes) == PW_NONE) return false;
    return true;
}

static bool add_part(PwObjLibrary *library, const PwFlatPart *part) {
    bool varies = part->data->face_colors || material_colors(part);
    if (!add_changes(library, (PwFlatElement){part, PW_NONE}, NULL)) return false;
    for (uint32_t i = 0; varies && i < part->data->faces.count; i++)
        if (!add_changes(library, (PwFlatElement){part, i}, i ? &(PwFlatElement){part, i - 1} : NULL)) return false;
    return true;
}

static Material material_at(const PwObjLibrary *library, uint32_t number) {
    Material material;
    memcpy(&material, pw_interner_key(&library->materials, number), sizeof material);
    return material;
}

bool pw_obj_library_plan(PwObjLibrary *library, const PwModel *model, const PwFlat *flat, const char *path,
                         PwError *err) {
    *library = (PwObjLibrary){.model = model, .path = path, .materials.key_size = sizeof(Material)};
    for (size_t i = 0; i < flat->parts.count; i++)
        if (!add_part(library, &flat->parts.items[i])) return pw_fail_write_memory(err);
    Material first = material_at(library, 0);
    bool needed = library->materials.count > 1 || first.kind != PLAIN || first.image != PW_NONE;
    return !needed || pw_name_text_beside(path, ".mtl", library->name, err);
}

// Readers take an opacity of 0, and black under a texture, for values that were left unset: hence `least`.
static void put_channel(PwBytes *out, const char *before, float value, float least) {
    pw_put_number(out, before, PW_CLAMP(value, least, 1), true);
}

static bool put_material(PwBytes *out, const PwObjLibrary *library, uint32_t number, Name *images, PwError *err) {
    const float nearly_zero = 1e-4F;
    Material material = material_at(library, number);
    const PwImage *image = material.image == PW_NONE ? NULL : library->model->images.items[material.image];
    PwColor color = material.color;
    put_name(out, "\nnewmtl ", &material, number);
    if (material.kind != PLAIN || image) {
        put_channel(out, "\nKd ", color.r, image && color.g + color.b == 0 ? nearly_zero : 0);
        put_channel(out, " ", color.g, 0);
        put_channel(out, " ", color.b, 0);
        put_channel(out, "\nd ", color.a, nearly_zero);
    }
    if (image) {
        char *name = images[material.image];
        if (!*name && !pw_write_image_beside(library->path, image, name, err)) return false;
        bool clamped = image->wrap[0] == PW_WRAP_CLAMP && image->wrap[1] == PW_WRAP_CLAMP;
        pw_put_text(out, clamped ? "\nmap_Kd -clamp on " : "\nmap_Kd ");
        pw_put_text(out, name);
    }
    pw_put_text(out, "\n");
    return true;
}

bool pw_obj_library_write(const PwObjLibrary *library, PwError *err) {
    if (!*library->name) return true;
    Name *images = pw_alloc(library->model->images.count, sizeof *images);
    PwBytes text = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < library->materials.count; i++) ok = put_material(&text, library, i, images, err);
    ok = ok && (!text.exhausted || pw_fail_write_memory(err)) &&
         pw_write_text_beside(library->path, library->name, text.items, text.count, err);
    free(text.items);
    free(images);
    return ok;
}

void pw_obj_library_free(PwObjLibrary *library) { pw_interner_free(&library->materials); }
