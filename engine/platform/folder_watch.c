#include "platform/folder_watch.h"

#include <string.h>

static void on_event(uv_fs_event_t *handle, const char *name, int kinds, int status) {
    (void)kinds; // Editors save in so many ways that a rename and a change mean the same.
    PwFolderWatch *watch = handle->data;
    if (status < 0 || !name) return;
    pw_events_note(handle->loop);
    if (watch->names.count && strcmp(watch->names.items[watch->names.count - 1], name) == 0) return;
    pw_array_push(&watch->names, pw_copy(name, strlen(name) + 1, 1));
}

PwFolderWatch *pw_folder_watch_start(PwEvents *events, const char *folder, PwError *err) {
    PwFolderWatch *watch = pw_alloc(1, sizeof *watch);
    uv_fs_event_init(&events->loop, &watch->handle);
    watch->handle.data = watch;
    int status = uv_fs_event_start(&watch->handle, on_event, folder, 0);
    if (!status) return watch;
    bool limit = status == UV_ENOSPC || status == UV_EMFILE;
    pw_fail(err, "cannot watch '%s': %s", folder,
            limit ? "the system's limit on watches is reached (see sysctl fs.inotify)" : uv_strerror(status));
    pw_folder_watch_stop(watch);
    return NULL;
}

void pw_folder_watch_clear(PwFolderWatch *watch) {
    for (size_t i = 0; i < watch->names.count; i++) free(watch->names.items[i]);
    pw_array_free(&watch->names);
}

static void on_closed(uv_handle_t *handle) {
    pw_folder_watch_clear(handle->data);
    free(handle->data);
}

void pw_folder_watch_stop(PwFolderWatch *watch) { uv_close((uv_handle_t *)&watch->handle, on_closed); }
