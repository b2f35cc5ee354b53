#include "formats/3mf/slicer.h"

#include "formats/json.h"

enum { CONFIG = 1, OBJECT, VOLUME };

// Real settings take some 50 KB, and JSON takes many times its size to parse.
enum { LARGEST_SETTINGS = 4 << 20 };

typedef struct Config {
    PwSlicerProject *project;
    const PwSource *source;
    uint32_t object_id;
    size_t object; // Its place among the items.
} Config;

static const char *left_out_for(const char *type) {
    static const char *const types[][3] = {
        {"modifier_part", "ParameterModifier", "modifiers"},
        {"negative_part", "NegativeVolume", "negative volumes"},
        {"support_blocker", "SupportBlocker", "support blockers"},
        {"support_enforcer", "SupportEnforcer", "support enforcers"},
    };
    for (size_t i = 0; type && i < PW_COUNT(types); i++)
        if (strcmp(type, types[i][0]) == 0 || strcmp(type, types[i][1]) == 0) return types[i][2];
    return NULL;
}

static bool add_item(Config *config, PwSlicerItem item) {
    PwSlicerProject *project = config->project;
    uint32_t key[] = {config->object_id, item.id}, number = pw_intern(&project->keys, key, sizeof key);
    if (number == PW_NONE) return pw_source_fail_memory(config->source);
    return (number < project->places.count ||
            pw_source_push(config->source, &project->places, (uint32_t)project->items.count)) &&
           pw_source_push(config->source, &project->items, item);
}

static void read_setting(PwSlicerItem *item, const PwXml *xml) {
    const char *key = pw_xml_text(xml, "key"), *value = pw_xml_text(xml, "value");
    if (!key || !value || !*value) return;
    if (strcmp(key, "name") == 0 && !item->name) item->name = pw_text_copy(value, strlen(value));
    if (strcmp(key, "extruder") == 0) item->filament = (uint32_t)strtoul(value, NULL, 10);
    if (strcmp(key, "volume_type") == 0) item->left_out = left_out_for(value);
    if (strcmp(key, "modifier") == 0 && *value == '1' && !item->left_out) item->left_out = "modifiers";
}

static int on_start(void *context, PwXml *xml, int parent) {
    Config *config = context;
    PwSlicerProject *project = config->project;
    PwSlicerItem item = {.id = PW_NONE, .first = PW_NONE, .last = PW_NONE};
    if (parent == PW_XML_DOCUMENT) return CONFIG;
    if (parent == CONFIG) {
        config->object = project->items.count;
        bool added = pw_xml_is(xml, "object") && pw_xml_index(xml, "id", &config->object_id) && add_item(config, item);
        return added ? OBJECT : PW_XML_SKIP;
    }
    if (pw_xml_is(xml, "metadata"))
        read_setting(&project->items.items[parent == OBJECT ? config->object : project->items.count - 1], xml);
    if (parent != OBJECT || !(pw_xml_is(xml, "part") || pw_xml_is(xml, "volume"))) return PW_XML_SKIP;
    item.left_out = left_out_for(pw_xml_text(xml, "subtype"));
    if (!pw_xml_optional_index(xml, "id", &item.id) || !pw_xml_optional_index(xml, "firstid", &item.first) ||
        !pw_xml_optional_index(xml, "lastid", &item.last) || !add_item(config, item))
        return PW_XML_SKIP;
    project->items.items[config->object].volume_count++;
    return VOLUME;
}

// A filament with no colour gets zero.
static void add_filament(PwSlicerProject *project, const char *text) {
    PwRgba color;
    pw_array_push(&project->filaments, text && pw_3mf_scan_color(text, &color) ? color | PW_RGBA_OPAQUE : 0);
}

// Bambu Studio's settings are JSON.
static void read_bambu_filaments(PwSlicerProject *project, const char *text) {
    json_t *settings = pw_json_parse(text, &(json_error_t){0}), *colors = json_object_get(settings, "filament_colour");
    for (size_t i = 0; i < json_array_size(colors); i++)
        add_filament(project, json_string_value(json_array_get(colors, i)));
    json_decref(settings);
}

// PrusaSlicer's are lines such as `; filament_colour = #FF8000;#DB5182`. An extruder's own colour wins, if it has one.
static void read_prusa_filaments(PwSlicerProject *project, const char *text) {
    static const char *const starts[] = {"; filament_colour =", "; extruder_colour ="};
    for (size_t i = 0; i < PW_COUNT(starts); i++) {
        const char *at = strstr(text, starts[i]);
        if (at) at += strlen(starts[i]) - 1;
        for (size_t filament = 0; at && (*at == '=' || *at == ';') && filament < UINT16_MAX; filament++) {
            PwRgba color;
            at += 1 + strspn(at + 1, " \"");
            if (filament == project->filaments.count) add_filament(project, NULL);
            if (pw_3mf_scan_color(at, &color)) project->filaments.items[filament] = color | PW_RGBA_OPAQUE;
            at += strcspn(at, ";\r\n");
        }
    }
}

static const struct {
    const char *objects, *settings;
    void (*read_filaments)(PwSlicerProject *project, const char *text);
} slicers[] = {
    {"Metadata/model_settings.config", "Metadata/project_settings.config", read_bambu_filaments},
    {"Metadata/Slic3r_PE_model.config", "Metadata/Slic3r_PE.config", read_prusa_filaments},
};

static void read_objects(PwSlicerProject *project, Pw3mfDocument *document, uint32_t part) {
    PwReader *reader = document->reader;
    PwFailure failure = {0};
    PwSource lenient = {.path = "a slicer's settings are left out", .failure = &failure};
    Config config = {.project = project, .source = &reader->source};
    pw_package_read_xml(&document->package, part, (PwXmlHandler){.start = on_start, .context = &config}, &lenient);
    if (failure.failed) pw_reader_warn(reader, "%s", failure.error.message);
}

bool pw_slicer_read(PwSlicerProject *project, Pw3mfDocument *document) {
    *project = (PwSlicerProject){.keys.key_size = 2 * sizeof(uint32_t)};
    for (size_t i = 0; i < PW_COUNT(slicers); i++) {
        uint32_t objects = pw_package_find(&document->package, slicers[i].objects);
        if (objects == PW_NONE) continue;
        read_objects(project, document, objects);
        uint32_t settings = pw_package_find(&document->package, slicers[i].settings);
        size_t size = 0;
        char *text = settings == PW_NONE ? NULL : pw_package_load(&document->package, settings, &size);
        if (size > LARGEST_SETTINGS) pw_3mf_leave_out(document, "the filaments' colours");
        if (text && size <= LARGEST_SETTINGS) slicers[i].read_filaments(project, text);
        free(text);
        break;
    }
    return !document->reader->source.failure->failed;
}

void pw_slicer_free(PwSlicerProject *project) {
    for (size_t i = 0; i < project->items.count; i++) free(project->items.items[i].name);
    free(project->items.items);
    free(project->places.items);
    free(project->filaments.items);
    pw_interner_free(&project->keys);
}

static const PwSlicerItem *find(const PwSlicerProject *project, uint32_t object_id, uint32_t id) {
    uint32_t key[] = {object_id, id};
    uint32_t number = project->places.count ? pw_interner_find(&project->keys, key, sizeof key) : PW_NONE;
    return number == PW_NONE ? NULL : &project->items.items[project->places.items[number]];
}

const PwSlicerItem *pw_slicer_object(const PwSlicerProject *project, uint32_t id) { return find(project, id, PW_NONE); }

// Two volumes may place the same mesh, and then only their order tells them apart.
const PwSlicerItem *pw_slicer_component(const PwSlicerProject *project, const Pw3mfObject *object, size_t position) {
    const PwSlicerItem *owner = pw_slicer_object(project, object->id);
    uint32_t id = object->components.items[position].id;
    if (owner && position < owner->volume_count && owner[1 + position].id == id) return &owner[1 + position];
    return find(project, object->id, id);
}
