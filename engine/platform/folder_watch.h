// The names in one folder that something has happened to.
#pragma once
#include "platform/events.h"

typedef struct PwFolderWatch {
    uv_fs_event_t handle;
    PW_ARRAY(char *) names; // Since pw_folder_watch_clear. The folder's own name stands for its removal or renaming.
} PwFolderWatch;

// NULL on failure.
PwFolderWatch *pw_folder_watch_start(PwEvents *events, const char *folder, PwError *err);
void pw_folder_watch_clear(PwFolderWatch *watch);
// Frees the watch.
void pw_folder_watch_stop(PwFolderWatch *watch);
