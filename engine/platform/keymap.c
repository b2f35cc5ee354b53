#include "platform/keymap.h"

#include "base/memory.h"
#include "platform/display.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>
#include <xcb/xkb.h>
#include <xkbcommon/xkbcommon-x11.h>

enum { EVDEV_OFFSET = 8 }; // What XKB adds to the kernel's key codes, which are GLFW's scancodes on Wayland.

struct PwKeymap {
    struct xkb_context *context;
    struct xkb_keymap *map;
    xkb_layout_index_t layout;
    // On X11, a connection of our own, made at the first key. Its only events say that the keymap has changed.
    xcb_connection_t *connection;
    int32_t device; // -1 if the server has no XKB.
    // On Wayland, a second keyboard on GLFW's connection. GLFW dispatches its events in order with its own.
    struct wl_registry *registry;
    struct wl_seat *seat;
    struct wl_keyboard *keyboard;
};

static void replace_map(PwKeymap *keymap, struct xkb_keymap *map) {
    xkb_keymap_unref(keymap->map);
    keymap->map = map;
}

static void connect_to_x11(PwKeymap *keymap) {
    xcb_connection_t *connection = keymap->connection = xcb_connect(NULL, NULL);
    bool has_xkb = xkb_x11_setup_xkb_extension(connection, XKB_X11_MIN_MAJOR_XKB_VERSION, XKB_X11_MIN_MINOR_XKB_VERSION,
                                               XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, NULL, NULL, NULL, NULL);
    keymap->device = has_xkb ? xkb_x11_get_core_keyboard_device_id(connection) : -1;
    if (keymap->device < 0) return;
    uint16_t events = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    uint16_t parts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS | XCB_XKB_MAP_PART_MODIFIER_MAP;
    xcb_xkb_select_events(connection, (xcb_xkb_device_spec_t)keymap->device, events, 0, events, parts, parts, NULL);
}

static void ask_x11(PwKeymap *keymap) {
    if (!keymap->connection) connect_to_x11(keymap);
    if (keymap->device < 0) return;
    xcb_connection_t *connection = keymap->connection;
    // This round trip also brings in the notice of every change that came before the key.
    xcb_xkb_get_state_reply_t *state =
        xcb_xkb_get_state_reply(connection, xcb_xkb_get_state(connection, (xcb_xkb_device_spec_t)keymap->device), NULL);
    if (!state) return;
    keymap->layout = state->group;
    free(state);
    bool stale = !keymap->map;
    for (xcb_generic_event_t *event; (event = xcb_poll_for_event(connection)); free(event)) stale = true;
    if (stale) replace_map(keymap, xkb_x11_keymap_new_from_device(keymap->context, connection, keymap->device, 0));
}

static void read_wayland_keymap(PwKeymap *keymap, uint32_t format, int file, uint32_t size) {
    char *text =
        format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (text == MAP_FAILED) return;
    replace_map(keymap,
                xkb_keymap_new_from_buffer(keymap->context, text, strnlen(text, size), XKB_KEYMAP_FORMAT_TEXT_V1, 0));
    munmap(text, size);
}

// A dispatcher, unlike a listener, needs no function for each event that it ignores.
static int on_keyboard_event(const void *unused, void *keyboard, uint32_t opcode, const struct wl_message *message,
                             union wl_argument *arguments) {
    (void)unused;
    (void)opcode;
    PwKeymap *keymap = wl_proxy_get_user_data(keyboard);
    if (strcmp(message->name, "keymap") == 0)
        read_wayland_keymap(keymap, arguments[0].u, arguments[1].h, arguments[2].u);
    if (strcmp(message->name, "modifiers") == 0) keymap->layout = arguments[4].u;
    return 0;
}

static void on_capabilities(void *data, struct wl_seat *seat, uint32_t capabilities) {
    PwKeymap *keymap = data;
    bool has_keyboard = capabilities & WL_SEAT_CAPABILITY_KEYBOARD;
    if (has_keyboard && !keymap->keyboard) {
        keymap->keyboard = wl_seat_get_keyboard(seat);
        wl_proxy_add_dispatcher((struct wl_proxy *)keymap->keyboard, on_keyboard_event, NULL, keymap);
    } else if (!has_keyboard && keymap->keyboard) {
        wl_keyboard_destroy(keymap->keyboard);
        keymap->keyboard = NULL;
    }
}

// GLFW, too, listens to the first seat alone.
static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version) {
    static const struct wl_seat_listener listener = {.capabilities = on_capabilities};
    (void)version;
    PwKeymap *keymap = data;
    if (keymap->seat || strcmp(interface, wl_seat_interface.name) != 0) return;
    keymap->seat = wl_registry_bind(registry, name, &wl_seat_interface, 1);
    wl_seat_add_listener(keymap->seat, &listener, keymap);
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name) {
    (void)data;
    (void)registry;
    (void)name;
}

PwKeymap *pw_keymap_open(void) {
    static const struct wl_registry_listener listener = {on_global, on_global_removed};
    PwKeymap *keymap = pw_alloc(1, sizeof *keymap);
    keymap->context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
    struct wl_display *display = pw_display_wayland();
    if (!display) return keymap;
    keymap->registry = wl_display_get_registry(display);
    wl_registry_add_listener(keymap->registry, &listener, keymap);
    return keymap;
}

void pw_keymap_close(PwKeymap *keymap) {
    if (keymap->keyboard) wl_keyboard_destroy(keymap->keyboard);
    if (keymap->seat) wl_seat_destroy(keymap->seat);
    if (keymap->registry) wl_registry_destroy(keymap->registry);
    if (keymap->connection) xcb_disconnect(keymap->connection);
    xkb_keymap_unref(keymap->map);
    xkb_context_unref(keymap->context);
    free(keymap);
}

struct xkb_keymap *pw_keymap_current(PwKeymap *keymap, xkb_layout_index_t *layout) {
    if (!keymap->registry) ask_x11(keymap);
    *layout = keymap->layout;
    return keymap->map;
}

xkb_keycode_t pw_keymap_keycode(const PwKeymap *keymap, int scancode) {
    return (xkb_keycode_t)scancode + (keymap->registry ? EVDEV_OFFSET : 0);
}
