#include "platform/keys.h"

#include "base/memory.h"
#include "platform/keymap.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

enum { KEYCODES = 776, KEYCODE_A = 38 }; // The kernel has 768 key codes, and XKB counts them from 8.

typedef struct HeldKey {
    PwKey key;
    bool down, is_altgr;
} HeldKey;

struct PwKeyboard {
    PwKeymap *keymap;
    HeldKey held[KEYCODES];
};

// clang-format off
static const struct {
    const char *name;
    xkb_keysym_t keysyms[4];
    int modifier;
} named_keys[] = {
#define KEY(word, ...) {.name = word, .keysyms = {__VA_ARGS__}}
#define PAD_TOO(word, keysym) KEY(word, XKB_KEY_##keysym, XKB_KEY_KP_##keysym)
#define F(number) KEY("f" #number, XKB_KEY_F##number)
    KEY("space", XKB_KEY_space, XKB_KEY_KP_Space), KEY("escape", XKB_KEY_Escape),
    KEY("return", XKB_KEY_Return, XKB_KEY_KP_Enter), PAD_TOO("tab", Tab), KEY("backspace", XKB_KEY_BackSpace),
    PAD_TOO("delete", Delete), PAD_TOO("left", Left), PAD_TOO("right", Right), PAD_TOO("up", Up), PAD_TOO("down", Down),
    PAD_TOO("page_up", Page_Up), PAD_TOO("page_down", Page_Down), PAD_TOO("home", Home), PAD_TOO("end", End),
    PAD_TOO("insert", Insert), KEY("caps_lock", XKB_KEY_Caps_Lock), KEY("print_screen", XKB_KEY_Print),
    KEY("pause", XKB_KEY_Pause), KEY("menu", XKB_KEY_Menu),
    F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12),
    {"shift", {XKB_KEY_Shift_L, XKB_KEY_Shift_R}, GLFW_MOD_SHIFT},
    {"ctrl", {XKB_KEY_Control_L, XKB_KEY_Control_R}, GLFW_MOD_CONTROL},
    {"alt", {XKB_KEY_Alt_L, XKB_KEY_Alt_R, XKB_KEY_Meta_L, XKB_KEY_Meta_R}, GLFW_MOD_ALT},
    {"super", {XKB_KEY_Super_L, XKB_KEY_Super_R, XKB_KEY_Hyper_L, XKB_KEY_Hyper_R}, GLFW_MOD_SUPER},
};

// A dead key types nothing by itself, and is named for the accent that it shows.
static const xkb_keysym_t dead_keys[][2] = {
    {XKB_KEY_dead_grave, XKB_KEY_grave}, {XKB_KEY_dead_acute, XKB_KEY_acute}, {XKB_KEY_dead_tilde, XKB_KEY_asciitilde},
    {XKB_KEY_dead_circumflex, XKB_KEY_asciicircum}, {XKB_KEY_dead_diaeresis, XKB_KEY_diaeresis},
};
// clang-format on

const char *pw_named_key(size_t index) { return index < PW_COUNT(named_keys) ? named_keys[index].name : NULL; }

PwKeyboard *pw_keyboard_open(void) {
    PwKeyboard *keyboard = pw_alloc(1, sizeof *keyboard);
    keyboard->keymap = pw_keymap_open();
    return keyboard;
}

void pw_keyboard_close(PwKeyboard *keyboard) {
    pw_keymap_close(keyboard->keymap);
    free(keyboard);
}

void pw_keyboard_reset(PwKeyboard *keyboard) { memset(keyboard->held, 0, sizeof keyboard->held); }

static const char *word_for(xkb_keysym_t keysym) {
    for (size_t i = 0; keysym && i < PW_COUNT(named_keys); i++)
        for (size_t k = 0; k < PW_COUNT(named_keys[i].keysyms); k++)
            if (named_keys[i].keysyms[k] == keysym) return named_keys[i].name;
    return NULL;
}

// Leaves `name` empty if the keysym is neither a named key nor a character.
static void spell(char name[PW_KEY_NAME_SIZE], xkb_keysym_t keysym) {
    for (size_t i = 0; i < PW_COUNT(dead_keys); i++)
        if (keysym == dead_keys[i][0]) keysym = dead_keys[i][1];
    const char *word = word_for(keysym);
    snprintf(name, PW_KEY_NAME_SIZE, "%s", word ? word : "");
    if (!word && xkb_keysym_to_utf32(keysym) > ' ')
        xkb_keysym_to_utf8(xkb_keysym_to_lower(keysym), name, PW_KEY_NAME_SIZE);
}

// The Latin blocks of Unicode end at U+024F, and Vietnamese has one more.
static bool is_latin(xkb_keysym_t keysym) {
    uint32_t character = xkb_keysym_to_utf32(keysym);
    return character <= 0x2FF || (character >= 0x1E00 && character <= 0x1EFF);
}

// What a key gives in a layout. The modifiers are a mask of XKB's, whose first eight are X11's in every keymap.
enum { SHIFT = 1 << 0, NUM_LOCK = 1 << 4, ALTGR = 1 << 7 };
static xkb_keysym_t keysym_of(struct xkb_state *state, xkb_layout_index_t layout, xkb_keycode_t keycode,
                              xkb_mod_mask_t modifiers) {
    xkb_state_update_mask(state, modifiers, 0, 0, 0, 0, layout);
    return xkb_state_key_get_one_sym(state, keycode);
}

// The user's first layout for the Latin script, or XKB_LAYOUT_INVALID.
static xkb_layout_index_t latin_layout(struct xkb_state *state) {
    for (xkb_layout_index_t layout = 0; layout < xkb_keymap_num_layouts(xkb_state_get_keymap(state)); layout++)
        if (is_latin(keysym_of(state, layout, KEYCODE_A, 0))) return layout;
    return XKB_LAYOUT_INVALID;
}

// On a Russian or Greek layout, letters are named as in the user's Latin layout, or else by their place. That keeps
// ctrl+z working. `keysym` is what the key gives in the user's present layout.
static xkb_keysym_t in_latin(struct xkb_state *state, xkb_keycode_t keycode, xkb_keysym_t keysym, char physical) {
    xkb_layout_index_t layout = latin_layout(state);
    xkb_keysym_t latin = layout == XKB_LAYOUT_INVALID ? (xkb_keysym_t)physical : keysym_of(state, layout, keycode, 0);
    return latin && (!is_latin(keysym) || (latin >= XKB_KEY_a && latin <= XKB_KEY_z)) ? latin : keysym;
}

static bool is_altgr_down(const PwKeyboard *keyboard) {
    for (size_t i = 0; i < KEYCODES; i++)
        if (keyboard->held[i].down && keyboard->held[i].is_altgr) return true;
    return false;
}

static void name_place(char name[PW_KEY_NAME_SIZE], int glfw_key) {
    // GLFW numbers the keys of the main block by their US characters.
    if (glfw_key > GLFW_KEY_SPACE && glfw_key <= GLFW_KEY_GRAVE_ACCENT) spell(name, (xkb_keysym_t)glfw_key);
    if (glfw_key >= GLFW_KEY_KP_0 && glfw_key <= GLFW_KEY_KP_ADD)
        snprintf(name, PW_KEY_NAME_SIZE, "pad_%c", "0123456789./*-+"[glfw_key - GLFW_KEY_KP_0]);
}

static HeldKey identify(PwKeyboard *keyboard, int glfw_key, xkb_keycode_t keycode, int modifiers) {
    HeldKey held = {0};
    PwKey *key = &held.key;
    name_place(key->physical, glfw_key);
    xkb_layout_index_t layout;
    struct xkb_keymap *map = pw_keymap_current(keyboard->keymap, &layout);
    struct xkb_state *state = map ? xkb_state_new(map) : NULL;
    if (!state) return held;

    xkb_mod_mask_t level = (modifiers & GLFW_MOD_NUM_LOCK ? NUM_LOCK : 0) | (is_altgr_down(keyboard) ? ALTGR : 0);
    xkb_keysym_t plain = keysym_of(state, layout, keycode, level);
    xkb_keysym_t shifted = modifiers & GLFW_MOD_SHIFT ? keysym_of(state, layout, keycode, level | SHIFT) : plain;
    bool on_pad = plain >= XKB_KEY_KP_Space && plain <= XKB_KEY_KP_Equal;
    bool is_symbol = !word_for(shifted) && xkb_keysym_to_lower(shifted) != xkb_keysym_to_lower(plain);
    if (is_symbol && (on_pad || !word_for(plain))) spell(key->symbol, shifted);
    // Shift turns Num Lock around, and French and Czech layouts need it for digits.
    if (on_pad || (shifted >= XKB_KEY_0 && shifted <= XKB_KEY_9)) plain = shifted;
    if (!(level & ALTGR) && !is_latin(keysym_of(state, layout, KEYCODE_A, 0)))
        plain = in_latin(state, keycode, plain, key->physical[1] ? '\0' : key->physical[0]);
    spell(key->name, plain);
    held.is_altgr = plain == XKB_KEY_ISO_Level3_Shift;
    xkb_state_unref(state);
    return held;
}

// The system reports the modifiers as they were before the event, which is wrong for the modifier keys themselves.
static int modifiers_after(const PwKeyboard *keyboard, const char *name, int modifiers) {
    for (size_t i = 0; i < PW_COUNT(named_keys); i++) {
        if (!named_keys[i].modifier || strcmp(named_keys[i].name, name) != 0) continue;
        modifiers &= ~named_keys[i].modifier;
        for (size_t k = 0; k < KEYCODES; k++)
            if (keyboard->held[k].down && strcmp(keyboard->held[k].key.name, name) == 0)
                modifiers |= named_keys[i].modifier;
    }
    return modifiers;
}

PwKey pw_keyboard_report(PwKeyboard *keyboard, int glfw_key, int scancode, bool down, int *modifiers) {
    xkb_keycode_t keycode = pw_keymap_keycode(keyboard->keymap, scancode);
    if (keycode >= KEYCODES) return (PwKey){0};
    HeldKey *held = &keyboard->held[keycode];
    if (!held->down) *held = identify(keyboard, glfw_key, keycode, *modifiers);
    held->key.repeated = down && held->down;
    held->down = down;
    *modifiers = modifiers_after(keyboard, held->key.name, *modifiers);
    return held->key;
}
