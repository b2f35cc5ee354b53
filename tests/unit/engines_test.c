// Engines side by side, from C and from Lua; and the document's rules as a C caller meets them.
#include "check.h"
#include "lua/vm.h"
#include "pick/point.h"
#include "pick/route.h"
#include "scene/document/meshes.h"
#include "scene/document/operations.h"

#include <assert.h>

static PwError err;

static const PwProperty *property(const char *name) {
    const PwProperty *row = pw_properties;
    while (strcmp(row->name, name) != 0) row++;
    return row;
}

// An unlit shape, which the camera frames in the middle of the window.
static PwObjectId add(PwEngine *engine, PwPrimitive shape, PwColor color) {
    PwPatch patch = pw_patch_empty();
    pw_patch_put(&patch, property("mesh"), &(PwValue){.shared = pw_document_builtin(engine->document, shape)});
    pw_patch_put(&patch, property("color"), &(PwValue){.color = color});
    pw_patch_put(&patch, property("lit"), &(PwValue){.byte = false});
    PwSlot slot = pw_object_add(engine->document, &patch, (PwScriptLine){0}, &err);
    CHECK(slot);
    return pw_document_id(engine->document, slot);
}

// Whether the middle of the window has that colour, and a pick there finds that object.
static bool shows(PwEngine *engine, PwObjectId id, int red, int green, int blue) {
    const PwCanvas *canvas = &pw_window_values(&engine->document->views)->canvas;
    PwPointQuery query = {.x = canvas->width / 2, .y = canvas->height / 2};
    PwCompositor *compositor = pw_engine_prepare(engine, &err);
    PwView *view = NULL;
    PwHit hit;
    uint8_t rgba[4];
    bool changed;
    if (!compositor || !pw_compositor_draw(compositor, false, &changed, &err) ||
        !pw_route_point(compositor, &query, &view, &err) || !pw_pick(view, &query, &hit, &err)) {
        puts(err.message);
        return false;
    }
    return pw_compositor_pixel(compositor, query.x, query.y, rgba) && rgba[0] == red && rgba[1] == green &&
           rgba[2] == blue && hit.slot && hit.slot == pw_document_find(engine->document, id);
}

static bool recolor(PwEngine *engine, PwObjectId id, PwColor color) {
    PwSlot slot = pw_document_find(engine->document, id);
    return pw_object_set(engine->document, slot, property("color"), &(PwValue){.color = color}, &err);
}

static void test_two_engines(void) {
    PwEngine *a = pw_engine_new(), *b = pw_engine_new();
    PwObjectId box = add(a, PW_BOX, (PwColor){1, 0, 0, 1});
    add(b, PW_BOX, (PwColor){0}); // Unseen, so that the two engines pick different slots.
    PwObjectId sphere = add(b, PW_SPHERE, (PwColor){0, 1, 0, 1});
    CHECK(shows(a, box, 255, 0, 0));
    CHECK(shows(b, sphere, 0, 255, 0));
    CHECK(recolor(a, box, (PwColor){0, 0, 1, 1}) && recolor(b, sphere, (PwColor){1, 1, 0, 1}));
    CHECK(shows(a, box, 0, 0, 255));
    CHECK(shows(b, sphere, 255, 255, 0));

    pw_engine_free(a);
    CHECK(recolor(b, sphere, (PwColor){1, 0, 1, 1}) && shows(b, sphere, 255, 0, 255));
    pw_engine_free(b);

    PwEngine *later = pw_engine_new();
    CHECK(shows(later, add(later, PW_BOX, (PwColor){0, 1, 1, 1}), 0, 255, 255));
    pw_engine_free(later);
}

static void test_ids_and_rules(void) {
    PwEngine *engine = pw_engine_new();
    PwDocument *document = engine->document;
    PwObjectId first = add(engine, PW_BOX, (PwColor){0});
    CHECK(pw_object_remove(document, first.slot, &err));
    PwObjectId second = add(engine, PW_BOX, (PwColor){0});
    CHECK(second.slot == first.slot);
    CHECK(!pw_document_resolve(document, first) && pw_document_find(document, second) == second.slot);
    CHECK(!pw_document_resolve(document, (PwObjectId){0}) && !pw_document_resolve(document, (PwObjectId){1000, 0}));

    PwPatch patch = pw_patch_empty();
    pw_patch_put(&patch, property("x"), &(PwValue){.number = 3});
    pw_patch_put(&patch, property("crease_angle"), &(PwValue){.single = 200});
    CHECK(!pw_object_apply(document, second.slot, &patch, &err));
    CHECK(!strcmp(err.message, "crease_angle must be from 0 to 180, not 200"));
    CHECK(pw_props(document, second.slot)->position.x == 0);
    pw_patch_clear(&patch);
    CHECK(!pw_object_reparent(document, second.slot, second.slot, &err));
    pw_engine_free(engine);
}

static bool run(PwContext *context, const char *source, const char *word) {
    int result;
    bool ok = pw_vm_run(context, source, (const char *[]){word, NULL}, &result, &err);
    if (!ok) puts(err.message);
    return ok;
}

static void test_two_lua_states(void) {
    // The label is a full block, which tells whether each engine has its own glyphs.
    static const char set_up[] = "pw, core, NAME = require 'pickwire', require 'pickwire.core', (...)[0]\n"
                                 "box = pw.add { mesh = 'box', name = NAME, lit = false, data = { NAME } }\n"
                                 "label = pw.add { space = 'screen', text = '\\u{2588}', font_size = 40, color = NAME,"
                                 "                 position = { 50, 50 }, align = 'center' }\n";
    static const char repaint[] =
        "local color = pw.color((...)[0])\n"
        "box.color = coroutine.wrap(function() return color end)()\n"
        "box.position = box.position + pw.vec3(0, 0.001, 0)\n"
        "core.draw()\n"
        "local function is(want, r, g, b) return r == want.r * 255 and g == want.g * 255 and b == want.b * 255 end\n"
        "local x, y = pw.window.width / 2, pw.window.height / 2\n"
        "assert(is(color, core.pixel(x, y)), 'the box')\n"
        "assert(is(pw.color(NAME), core.pixel(50, 50)), 'the label')\n"
        "assert(pw.pick(x, y).object == pw.find(NAME) and box.data[1] == NAME and #pw.all() == 2)\n";
    PwEngine *engines[] = {pw_engine_new(), pw_engine_new()};
    PwContext *a = pw_vm_new(engines[0], (PwProgram){0}, &err), *b = pw_vm_new(engines[1], (PwProgram){0}, &err);
    if (!CHECK(a && b)) return;
    CHECK(run(a, set_up, "red") && run(b, set_up, "blue"));
    CHECK(run(a, repaint, "lime") && run(b, repaint, "yellow") && run(a, repaint, "cyan"));

    pw_vm_free(a);
    CHECK(shows(engines[0], add(engines[0], PW_BOX, (PwColor){1, 1, 1, 1}), 255, 255, 255));
    pw_engine_free(engines[0]);
    CHECK(run(b, repaint, "magenta"));
    pw_vm_free(b);
    pw_engine_free(engines[1]);
}

int main(void) {
    test_two_engines();
    test_ids_and_rules();
    test_two_lua_states();
    return check_status();
}
