// pw.color, and every way to write a colour.
#include "lua/arrays.h"
#include "lua/values.h"
#include "lua/values/color_names.h"
#include "lua/values/tuple.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void pw_lua_push_float(lua_State *L, float value) {
    static const double denominators[] = {1e4, 255, 1e6};
    for (size_t i = 0; i < PW_COUNT(denominators); i++) {
        double written = rint(value * denominators[i]) / denominators[i];
        if ((float)written != value) continue;
        lua_pushnumber(L, written);
        return;
    }
    lua_pushnumber(L, value);
}

static void push_field(lua_State *L, const void *value, int field) {
    const PwColor *color = value;
    pw_lua_push_float(L, (float[]){color->r, color->g, color->b, color->a}[field]);
}

static const PwTupleType color_type = {.kind = PW_TUPLE_COLOR,
                                       .name = "pw.color",
                                       .fields = "rgba",
                                       .advice = "assign a whole colour, such as color:with_alpha(0.5)",
                                       .push_field = push_field};

void pw_lua_push_color(lua_State *L, PwColor color) { *(PwColor *)pw_tuple_new(L, &color_type, sizeof color) = color; }

const PwColor *pw_lua_test_color(lua_State *L, int index) { return pw_tuple_test(L, index, &color_type); }

static float unit(double channel) { return channel > 0 ? (float)PW_MIN(channel, 1) : 0; }
static PwColor clamped(double r, double g, double b, double a) { return (PwColor){unit(r), unit(g), unit(b), unit(a)}; }

static PwColor from_bytes(uint32_t rgba) {
    return clamped((rgba >> 24) / 255.0, (rgba >> 16 & 255) / 255.0, (rgba >> 8 & 255) / 255.0, (rgba & 255) / 255.0);
}

static PwColor from_numbers(lua_State *L, const double numbers[4], const char *what) {
    for (int i = 0; i < 4; i++)
        if (!pw_is_color_channel(numbers[i]))
            pw_lua_raise(L, "the %c of %s must be from 0 to 1, not %g", color_type.fields[i], what, numbers[i]);
    return clamped(numbers[0], numbers[1], numbers[2], numbers[3]);
}

static PwColor from_hex(lua_State *L, int index, const char *what, const char *digits) {
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 4 && count != 6 && count != 8))
        pw_lua_raise_type(L, index, what, "written #rgb, #rgba, #rrggbb or #rrggbbaa");
    uint32_t written = (uint32_t)strtoul(digits, NULL, 16), bytes = count > 4 ? written : 0;
    for (size_t i = 0; count <= 4 && i < count; i++) bytes |= (written >> 4 * i & 15) * 17 << 8 * i;
    return from_bytes(count % 3 ? bytes : bytes << 8 | 255);
}

static int compare_name(const void *name, const void *entry) {
    return strcasecmp(name, ((const PwColorName *)entry)->name);
}

static PwColor from_name(lua_State *L, int index, const char *name) {
    const PwColorName *found = bsearch(name, pw_color_names, PW_COLOR_NAME_COUNT, sizeof *found, compare_name);
    if (found) return from_bytes(found->rgb << 8 | 255);
    if (!strcasecmp(name, "transparent")) return from_bytes(0);
    const char *names[PW_COLOR_NAME_COUNT + 2] = {"transparent"};
    for (size_t i = 0; i < PW_COLOR_NAME_COUNT; i++) names[i + 1] = pw_color_names[i].name;
    pw_lua_raise_unknown(L, index, "color", names);
}

PwColor pw_lua_check_color(lua_State *L, int index, const char *what) {
    if (lua_istable(L, index)) {
        double numbers[4] = {0, 0, 0, 1};
        if (!pw_tuple_read_three(L, index, numbers)) pw_tuple_read(L, index, &color_type, what, 3, numbers);
        return from_numbers(L, numbers, what);
    }
    if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = pw_lua_check_string(L, index, what, NULL);
        return text[0] == '#' ? from_hex(L, index, what, text + 1) : from_name(L, index, text);
    }
    const PwColor *color = pw_lua_test_color(L, index);
    if (color) return *color;
    PwNumbers array;
    if (!pw_lua_view_array(L, index, &array))
        pw_lua_raise_type(L, index, what, "a colour such as \"gold\", \"#ffd700\" or {1, 0.8, 0}");
    double numbers[4] = {0, 0, 0, 1};
    int count = pw_tuple_read(L, index, &color_type, what, 3, numbers);
    for (int i = 0; array.type == PW_U8 && i < count; i++) numbers[i] /= 255;
    return from_numbers(L, numbers, what);
}

static PwColor self(lua_State *L) { return *(PwColor *)pw_tuple_check(L, 1, &color_type); }
static PwColor operand(lua_State *L, int index) { return pw_lua_check_color(L, index, "the other operand"); }

static int give(lua_State *L, PwColor color) {
    pw_lua_push_color(L, color);
    return 1;
}

static int l_add(lua_State *L) {
    PwColor a = operand(L, 1), b = operand(L, 2);
    return give(L, clamped(a.r + b.r, a.g + b.g, a.b + b.b, PW_MAX(a.a, b.a)));
}

static int l_sub(lua_State *L) {
    PwColor a = operand(L, 1), b = operand(L, 2);
    return give(L, clamped(a.r - b.r, a.g - b.g, a.b - b.b, a.a));
}

// A number brightens or darkens, and leaves alpha alone.
static PwColor factor(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER) return operand(L, index);
    float number = (float)pw_lua_check_number(L, index, "the factor");
    return (PwColor){number, number, number, 1};
}

static int l_mul(lua_State *L) {
    PwColor a = factor(L, 1), b = factor(L, 2);
    return give(L, clamped(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a));
}

static int l_div(lua_State *L) {
    PwColor a = operand(L, 1);
    double divisor = pw_lua_check_number(L, 2, "the divisor");
    return give(L, clamped(a.r / divisor, a.g / divisor, a.b / divisor, a.a));
}

static int l_lerp(lua_State *L) {
    PwColor a = self(L), b = operand(L, 2);
    double t = pw_lua_check_number(L, 3, "t"), s = 1 - t;
    return give(L, clamped(a.r * s + b.r * t, a.g * s + b.g * t, a.b * s + b.b * t, a.a * s + b.a * t));
}

static int l_with_alpha(lua_State *L) {
    PwColor color = self(L);
    color.a = (float)pw_lua_check_range(L, 2, "alpha", 0, 1);
    return give(L, color);
}

static int l_hex(lua_State *L) {
    PwRgba rgba = pw_color_pack(self(L));
    char text[16];
    (void)snprintf(text, sizeof text, "#%02x%02x%02x%02x", rgba & 255, rgba >> 8 & 255, rgba >> 16 & 255, rgba >> 24);
    lua_pushlstring(L, text, rgba >> 24 == 255 ? 7 : 9);
    return 1;
}

static int l_new(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER) return give(L, pw_lua_check_color(L, 1, "pw.color's argument"));
    double numbers[4] = {pw_lua_check_number(L, 1, "r"), pw_lua_check_number(L, 2, "g"), pw_lua_check_number(L, 3, "b"),
                         lua_isnoneornil(L, 4) ? 1 : pw_lua_check_number(L, 4, "a")};
    return give(L, from_numbers(L, numbers, "a colour"));
}

void pw_open_color(lua_State *L) {
    static const luaL_Reg operators[] = {
        {"__add", l_add}, {"__sub", l_sub}, {"__mul", l_mul}, {"__div", l_div}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"lerp", l_lerp}, {"with_alpha", l_with_alpha}, {"hex", l_hex}, {NULL, NULL}};
    pw_tuple_register(L, &color_type, operators, methods);
    lua_pushcfunction(L, l_new);
    lua_setfield(L, -2, "color");
}
