#include "platform/display.h"

#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wayland-client.h>

static atomic_bool x_server_lost;

#ifdef GLFW_PLATFORM // Since GLFW 3.4.
static void on_global(void *found, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version) {
    (void)registry;
    (void)name;
    (void)version;
    if (strcmp(interface, "zxdg_decoration_manager_v1") == 0) *(bool *)found = true;
}

static void on_global_removed(void *found, struct wl_registry *registry, uint32_t name) {
    (void)found;
    (void)registry;
    (void)name;
}

static bool compositor_draws_title_bars(void) {
    static const struct wl_registry_listener listener = {on_global, on_global_removed};
    struct wl_display *display = wl_display_connect(NULL);
    if (!display) return false;
    bool found = false;
    struct wl_registry *registry = wl_display_get_registry(display);
    wl_registry_add_listener(registry, &listener, &found);
    wl_display_roundtrip(display);
    wl_registry_destroy(registry);
    wl_display_disconnect(display);
    return found;
}

void pw_display_choose(void) {
    if (getenv("WAYLAND_SOCKET")) return; // That connection can be made only once.
    if (!getenv("WAYLAND_DISPLAY")) {
        // Left alone, GLFW would try a default Wayland socket first, though DISPLAY names another screen.
        if (glfwPlatformSupported(GLFW_PLATFORM_X11)) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    } else if (compositor_draws_title_bars()) {
        // Through libdecor, GLFW never learns that a window is tiled. Without it, a tiled window counts as maximised.
        glfwInitHint(GLFW_WAYLAND_LIBDECOR, GLFW_WAYLAND_DISABLE_LIBDECOR);
    }
}
#else
void pw_display_choose(void) {}
#endif

// GLFW has such a function only for the window systems that it was built for, and it gives NULL for one not in use.
static void *native_display(const char *getter) {
    void *(*get)(void);
    *(void **)&get = dlsym(RTLD_DEFAULT, getter);
    return get ? get() : NULL;
}

struct wl_display *pw_display_wayland(void) {
    static struct wl_display *display;
    static bool known;
    if (!known) display = native_display("glfwGetWaylandDisplay");
    known = true;
    return display;
}

// Another program can cause a failed request, by closing in the middle of a drop or a paste.
static int ignore_failed_request(void *display, void *error) {
    (void)display;
    (void)error;
    return 0;
}

static int note_broken_connection(void *display) {
    (void)display;
    x_server_lost = true;
    glfwPostEmptyEvent(); // Otherwise GLFW would go on waiting for an event from the server.
    return 0;
}

static void stay_alive(void *display, void *data) {
    (void)display;
    (void)data;
}

// Xlib's own handlers call exit. GLFW has loaded Xlib if it uses it.
void pw_display_survive_errors(void) {
    void *display = native_display("glfwGetX11Display");
    void *xlib = display ? dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!xlib) return;
    void *(*on_failed_request)(int (*handler)(void *display, void *error));
    void *(*on_broken_connection)(int (*handler)(void *display));
    void (*in_place_of_exit)(void *display, void (*handler)(void *display, void *data), void *data);
    *(void **)&on_failed_request = dlsym(xlib, "XSetErrorHandler");
    *(void **)&on_broken_connection = dlsym(xlib, "XSetIOErrorHandler");
    *(void **)&in_place_of_exit = dlsym(xlib, "XSetIOErrorExitHandler"); // Since libX11 1.7.
    on_failed_request(ignore_failed_request);
    if (in_place_of_exit) {
        on_broken_connection(note_broken_connection);
        in_place_of_exit(display, stay_alive, NULL);
    }
    dlclose(xlib);
}

bool pw_display_lost(void) {
    struct wl_display *wayland = pw_display_wayland();
    return wayland ? wl_display_get_error(wayland) != 0 : x_server_lost;
}
