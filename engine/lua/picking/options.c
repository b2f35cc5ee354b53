#include "lua/picking/options.h"

#include "lua/check.h"
#include "lua/context.h"
#include "lua/objects.h"
#include "scene/properties.h"

typedef struct Filter {
    const PwScene *scene;
    const char *tag; // Or NULL.
    size_t tag_length, count;
    PwKeyed ignored[]; // Their keys are slots, ascending.
} Filter;

// A tag, and being ignored, cover an object's children too.
static bool accepts(const void *context, PwSlot slot) {
    const Filter *filter = context;
    bool tagged = !filter->tag;
    for (; slot; slot = pw_scene_object(filter->scene, slot)->props.parent) {
        if (bsearch(&slot, filter->ignored, filter->count, sizeof(PwKeyed), pw_compare_uint32)) return false;
        tagged = tagged || pw_has_tag(&pw_scene_object(filter->scene, slot)->props, filter->tag, filter->tag_length);
    }
    return tagged;
}

PwFilter pw_lua_check_filter(lua_State *L, int index) {
    int ignore = index + 1;
    bool listed = lua_istable(L, ignore), single = pw_lua_is_object(L, ignore);
    if (!listed && !single && !lua_isnil(L, ignore))
        pw_lua_raise_type(L, ignore, "ignore", "an object or a list of objects");
    size_t count = listed ? lua_rawlen(L, ignore) : single;
    if (count > PW_MAX_OBJECTS) pw_lua_raise(L, "ignore lists more objects than a scene can hold");
    if (!count && lua_isnil(L, index)) return (PwFilter){0};

    Filter *filter = lua_newuserdatauv(L, sizeof *filter + count * sizeof(PwKeyed), 0);
    *filter = (Filter){.scene = pw_lua_scene(L), .count = count};
    if (!lua_isnil(L, index)) filter->tag = pw_lua_check_string(L, index, "tag", &filter->tag_length);
    for (size_t i = 0; i < count; i++) {
        if (listed)
            lua_rawgeti(L, ignore, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, ignore);
        if (!pw_lua_is_object(L, -1)) pw_lua_raise_type(L, -1, "each entry of ignore", "an object");
        filter->ignored[i] = (PwKeyed){.key = pw_lua_test_object(L, -1)}; // One that is removed is absent already.
        lua_pop(L, 1);
    }
    pw_sort_keyed(filter->ignored, count);
    return (PwFilter){accepts, filter};
}

PwElementChoice pw_lua_check_element_choice(lua_State *L, int index) {
    static const char *const names[] = {"object", "instance", "face", "edge", "vertex", NULL};
    return lua_isnil(L, index) ? PW_CHOOSE_OBJECT : (PwElementChoice)pw_lua_check_choice(L, index, "element", names);
}
