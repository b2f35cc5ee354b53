#include "platform/keys.h"

#include "base/memory.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <stdbool.h>

// clang-format off
static const struct {
    const char *name;
    int key, twin;
} named_keys[] = {
    {"space", GLFW_KEY_SPACE, 0}, {"escape", GLFW_KEY_ESCAPE, 0}, {"return", GLFW_KEY_ENTER, GLFW_KEY_KP_ENTER},
    {"tab", GLFW_KEY_TAB, 0}, {"backspace", GLFW_KEY_BACKSPACE, 0}, {"delete", GLFW_KEY_DELETE, 0},
    {"left", GLFW_KEY_LEFT, 0}, {"right", GLFW_KEY_RIGHT, 0}, {"up", GLFW_KEY_UP, 0}, {"down", GLFW_KEY_DOWN, 0},
    {"page_up", GLFW_KEY_PAGE_UP, 0}, {"page_down", GLFW_KEY_PAGE_DOWN, 0}, {"home", GLFW_KEY_HOME, 0},
    {"end", GLFW_KEY_END, 0}, {"insert", GLFW_KEY_INSERT, 0}, {"caps_lock", GLFW_KEY_CAPS_LOCK, 0},
    {"print_screen", GLFW_KEY_PRINT_SCREEN, 0}, {"pause", GLFW_KEY_PAUSE, 0}, {"menu", GLFW_KEY_MENU, 0},
    {"f1", GLFW_KEY_F1, 0}, {"f2", GLFW_KEY_F2, 0}, {"f3", GLFW_KEY_F3, 0}, {"f4", GLFW_KEY_F4, 0},
    {"f5", GLFW_KEY_F5, 0}, {"f6", GLFW_KEY_F6, 0}, {"f7", GLFW_KEY_F7, 0}, {"f8", GLFW_KEY_F8, 0},
    {"f9", GLFW_KEY_F9, 0}, {"f10", GLFW_KEY_F10, 0}, {"f11", GLFW_KEY_F11, 0}, {"f12", GLFW_KEY_F12, 0},
    {"shift", GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT}, {"ctrl", GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL},
    {"alt", GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT}, {"super", GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER},
};
// clang-format on

const char *pw_named_key(size_t index) { return index < PW_COUNT(named_keys) ? named_keys[index].name : NULL; }

// In UTF-8, the Latin blocks end at U+027F, the last character whose first byte is 0xC9.
static bool is_latin(const char *name) { return name && (unsigned char)name[0] <= 0xC9; }

static const char *character_name(int character) {
    static char name[2];
    name[0] = (char)tolower(character);
    return name;
}

const char *pw_key_name(int key, int scancode) {
    for (size_t i = 0; i < PW_COUNT(named_keys); i++)
        if (key == named_keys[i].key || (named_keys[i].twin && key == named_keys[i].twin)) return named_keys[i].name;
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_ADD) return character_name("0123456789./*-+"[key - GLFW_KEY_KP_0]);
    // Digits go by their place, since French layouts shift them. So do the letters of other scripts than Latin,
    // which keeps ctrl+z working on a Greek or Russian keyboard.
    const char *printed = key >= GLFW_KEY_0 && key <= GLFW_KEY_9 ? NULL : glfwGetKeyName(key, scancode);
    if (is_latin(printed) || key <= GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return printed;
    return character_name(key); // GLFW numbers these keys by their US characters.
}
