// GLFW's callbacks. Each only adds to the window's list of input, so none is lost and no script runs inside GLFW.
#include "platform/display.h"
#include "platform/os/clock.h"
#include "platform/window_state.h"

#include <string.h>

static PwWindow *window_of(GLFWwindow *handle) { return glfwGetWindowUserPointer(handle); }

static PwInput *add(PwWindow *window, PwInputType type) {
    double points = window->pixels_per_unit / window->size.scale;
    pw_array_push(&window->inputs, (PwInput){.type = type,
                                             .ctrl = window->modifiers & GLFW_MOD_CONTROL,
                                             .shift = window->modifiers & GLFW_MOD_SHIFT,
                                             .alt = window->modifiers & GLFW_MOD_ALT,
                                             .super = window->modifiers & GLFW_MOD_SUPER,
                                             .time = pw_clock_seconds(),
                                             .x = window->x * points,
                                             .y = window->y * points});
    return &window->inputs.items[window->inputs.count - 1];
}

static void on_move(GLFWwindow *handle, double x, double y) {
    PwWindow *window = window_of(handle);
    window->x = x;
    window->y = y;
    add(window, PW_INPUT_MOVE);
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (!entered) add(window_of(handle), PW_INPUT_EXIT);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    static const char *const names[] = {"left", "right", "middle"};
    if (button >= (int)PW_COUNT(names)) return;
    PwWindow *window = window_of(handle);
    window->modifiers = modifiers;
    add(window, action == GLFW_PRESS ? PW_INPUT_PRESS : PW_INPUT_RELEASE)->button = names[button];
}

static void on_wheel(GLFWwindow *handle, double dx, double dy) {
    PwInput *input = add(window_of(handle), PW_INPUT_WHEEL);
    input->dx = dx;
    input->dy = dy;
}

static void on_key(GLFWwindow *handle, int glfw_key, int scancode, int action, int modifiers) {
    PwWindow *window = window_of(handle);
    bool down = action != GLFW_RELEASE;
    PwKey key = pw_keyboard_report(window->keyboard, glfw_key, scancode, down, &modifiers);
    window->modifiers = modifiers;
    if (key.name[0]) add(window, down ? PW_INPUT_KEY_DOWN : PW_INPUT_KEY_UP)->key = key;
}

static void on_character(GLFWwindow *handle, unsigned character) {
    PwWindow *window = window_of(handle);
    // GLFW holds back the text of a shortcut with ctrl or alt, but not of one with super.
    if (!(window->modifiers & GLFW_MOD_SUPER)) add(window, PW_INPUT_TEXT)->character = character;
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    size_t size = 1;
    for (int i = 0; i < count; i++) size += strlen(paths[i]) + 1;
    char *next = add(window_of(handle), PW_INPUT_FILE_DROP)->paths = pw_alloc(size, 1);
    for (int i = 0; i < count; i++) next = stpcpy(next, paths[i]) + 1;
}

// GLFW reports a lost Wayland compositor in this way too, but then there is nobody left to ask about unsaved work.
static void on_close(GLFWwindow *handle) {
    if (!pw_display_lost()) add(window_of(handle), PW_INPUT_CLOSE);
}

static void on_focus(GLFWwindow *handle, int focused) {
    if (focused) return;
    window_of(handle)->modifiers = 0;
    pw_keyboard_reset(window_of(handle)->keyboard);
    add(window_of(handle), PW_INPUT_BLUR);
}

static void on_refresh(GLFWwindow *handle) { window_of(handle)->exposed = window_of(handle)->uncovered = true; }

static void on_minimise(GLFWwindow *handle, int minimised) {
    window_of(handle)->minimised = minimised;
    window_of(handle)->exposed = true;
}

void pw_window_listen(PwWindow *window) {
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    window->keyboard = pw_keyboard_open();
    glfwSetInputMode(handle, GLFW_LOCK_KEY_MODS, GLFW_TRUE);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetWindowRefreshCallback(handle, on_refresh);
    glfwSetWindowIconifyCallback(handle, on_minimise);
}
