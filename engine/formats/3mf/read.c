// Finds a 3MF package's root model, and makes nodes of what its build places.
#include "formats/3mf/mesh.h"

enum { MOST_NESTING = 1000 }; // Of components, which are walked by recursion.

typedef struct Builder {
    Pw3mfDocument document;
    PwSlicerProject project;
} Builder;

static int on_relationship(void *context, PwXml *xml, int parent) {
    Pw3mfDocument *document = context;
    if (parent == PW_XML_DOCUMENT) return 1;
    const char *type = pw_xml_text(xml, "Type"), *target = pw_xml_text(xml, "Target");
    const char *ending = type ? strrchr(type, '/') : NULL;
    if (document->root != PW_NONE || !target || !ending || strcmp(ending, "/3dmodel") != 0) return PW_XML_SKIP;
    document->root = pw_package_find(&document->package, target);
    if (document->root == PW_NONE) pw_xml_fail(xml, "the package has no part '%.200s'", target);
    return PW_XML_SKIP;
}

static bool find_root(Pw3mfDocument *document) {
    const PwSource *source = &document->reader->source;
    uint32_t relationships = pw_package_find(&document->package, "_rels/.rels");
    PwXmlHandler handler = {.start = on_relationship, .context = document};
    if (relationships != PW_NONE && !pw_package_read_xml(&document->package, relationships, handler, source))
        return false;
    // Some packages do not say where their model is. Slicers open them, so the usual place is tried.
    if (document->root == PW_NONE) document->root = pw_package_find(&document->package, "3D/3dmodel.model");
    return document->root != PW_NONE || pw_source_fail(source, "this ZIP archive holds no 3MF model");
}

static Pw3mfObject *placed_object(const Pw3mfDocument *document, const Pw3mfPlacement *placement) {
    const Pw3mfResource *resource = pw_3mf_find(document, placement->part, placement->id, PW_3MF_OBJECT);
    return resource ? document->objects.items[resource->first] : NULL;
}

// `part` is the one that has the placement.
static bool fail_placement(const Pw3mfDocument *document, uint32_t part, const Pw3mfPlacement *placement,
                           const char *cause) {
    return pw_source_fail(&document->reader->source, "%.200s, line %llu: object %u %s",
                          pw_package_name(&document->package, part), (unsigned long long)placement->line, placement->id,
                          cause);
}

// Parses the parts that the placements lead to, and counts the nodes that they make. Each object is visited once, so
// components that multiply at every level are refused before any node is made.
static bool measure(Pw3mfDocument *document, Pw3mfObject *owner, int depth) {
    owner->stage = PW_3MF_OPEN;
    owner->node_count = owner->height = 1;
    for (size_t i = 0; i < owner->components.count; i++) {
        const Pw3mfPlacement *placement = &owner->components.items[i];
        if (!pw_3mf_read_part(document, placement->part)) return false;
        Pw3mfObject *object = placed_object(document, placement);
        if (!object) return fail_placement(document, owner->part, placement, "is not defined");
        if (object->stage == PW_3MF_OPEN) return fail_placement(document, owner->part, placement, "contains itself");
        if (depth + object->height >= MOST_NESTING)
            return fail_placement(document, owner->part, placement, "is nested more than 1000 deep");
        if (object->stage == PW_3MF_UNSEEN && !measure(document, object, depth + 1)) return false;
        owner->height = PW_MAX(owner->height, object->height + 1);
        owner->node_count += object->node_count;
        if (owner->node_count > PW_MAX_MODEL_NODES)
            return fail_placement(document, owner->part, placement, "makes the model pass its limit of nodes");
    }
    owner->stage = PW_3MF_MEASURED;
    return true;
}

// Adds a node that shows the pieces, in the filament's colour where they have none of their own.
static uint32_t add_pieces(Builder *builder, PwModelNode node, const PwPartPiece *pieces, size_t count,
                           uint32_t filament) {
    const PwSlicerProject *project = &builder->project;
    PwRgba color = filament - 1 < project->filaments.count ? project->filaments.items[filament - 1] : 0;
    PwPartPiece *copies = pw_copy(pieces, count, sizeof *pieces);
    for (size_t i = 0; color && i < count; i++) {
        if (copies[i].material.colored || copies[i].geometry->data.colors) continue;
        copies[i].material.colored = true;
        copies[i].material.color = pw_color_unpack(color);
    }
    uint32_t index = pw_reader_add_part(builder->document.reader, node, copies, count);
    free(copies);
    return index;
}

static uint32_t filament_of(const PwSlicerItem *settings, uint32_t inherited) {
    return settings && settings->filament ? settings->filament : inherited;
}

// A mesh of several volumes becomes a group with a child for each.
static uint32_t add_mesh(Builder *builder, PwModelNode node, const PwPartPieces *pieces, const PwSlicerItem *settings,
                         uint32_t filament) {
    const PwPartPiece *items = pieces->items;
    if (!pieces->count || !settings) return add_pieces(builder, node, items, pieces->count, filament);
    if (items->part == items[pieces->count - 1].part)
        return add_pieces(builder, node, items, pieces->count, filament_of(&settings[items->part], filament));
    uint32_t group = add_pieces(builder, node, NULL, 0, 0);
    for (size_t begin = 0, end = 0; group != PW_NONE && begin < pieces->count; begin = end) {
        const PwSlicerItem *volume = &settings[items[begin].part];
        while (end < pieces->count && items[end].part == items[begin].part) end++;
        if (add_pieces(builder, pw_model_node(volume->name, group), items + begin, end - begin,
                       filament_of(volume, filament)) == PW_NONE)
            return PW_NONE;
    }
    return group;
}

// What an object gets from the one that places it.
typedef struct Heritage {
    uint32_t parent, filament;
    const char *name; // For an object that has none.
} Heritage;

// `volume` has a slicer's settings for this placement, or is NULL.
static bool place(Builder *builder, const Pw3mfPlacement *placement, const PwSlicerItem *volume, Heritage heritage) {
    Pw3mfDocument *document = &builder->document;
    Pw3mfObject *object = placed_object(document, placement);
    bool in_root = object->part == document->root;
    const PwSlicerItem *settings = in_root ? pw_slicer_object(&builder->project, object->id) : NULL;
    const char *left_out = object->is_modifier ? "modifiers" : volume ? volume->left_out : NULL;
    if (left_out) {
        pw_3mf_leave_out(document, left_out);
        return true;
    }
    if (object->stage != PW_3MF_CUT && !pw_3mf_cut_mesh(document, object, settings)) return false;
    object->stage = PW_3MF_CUT;
    const char *name = object->name ? object->name : heritage.name;
    if (settings && settings->name) name = settings->name;
    if (volume && volume->name) name = volume->name;
    PwModelNode node = pw_model_node(name, heritage.parent);
    pw_model_place_node(&node, &placement->transform);
    heritage.filament = filament_of(volume, filament_of(settings, heritage.filament));
    heritage.parent = add_mesh(builder, node, &object->pieces, settings, heritage.filament);
    heritage.name = object->components.count == 1 ? name : NULL;
    bool ok = heritage.parent != PW_NONE;
    for (size_t i = 0; ok && i < object->components.count; i++)
        ok = place(builder, &object->components.items[i],
                   in_root ? pw_slicer_component(&builder->project, object, i) : NULL, heritage);
    return ok;
}

static bool build(Builder *builder) {
    Pw3mfDocument *document = &builder->document;
    Pw3mfObject whole = {.part = document->root, .components = document->build};
    if (!measure(document, &whole, 0)) return false;
    for (size_t i = 0; i < document->build.count; i++)
        if (!place(builder, &document->build.items[i], NULL, (Heritage){.parent = PW_NONE, .filament = 1}))
            return false;
    for (size_t i = 0; i < document->objects.count; i++)
        if (document->objects.items[i]->stage == PW_3MF_UNSEEN)
            pw_3mf_leave_out(document, "objects that the build does not place");
    if (!document->reader->model->triangles && *document->left_out.text)
        return pw_source_fail(&document->reader->source, "it holds no faces that can be shown, only %s",
                              document->left_out.text);
    pw_reader_leave_out(document->reader, "some features", &document->left_out);
    return true;
}

bool pw_read_3mf(PwReader *reader) {
    Builder builder = {.document = {.reader = reader,
                                    .root = PW_NONE,
                                    .parts.key_size = sizeof(uint32_t),
                                    .resource_keys.key_size = 2 * sizeof(uint32_t)}};
    Pw3mfDocument *document = &builder.document;
    reader->model->up = pw_vec3(0, 0, 1);
    bool ok = pw_package_open(&document->package, &reader->source) && find_root(document) &&
              pw_3mf_read_part(document, document->root) && pw_slicer_read(&builder.project, document) &&
              build(&builder);
    pw_slicer_free(&builder.project);
    pw_3mf_free(document);
    return ok;
}
