#include "gpu/trash.h"

#include "gpu/program.h"

static void destroy(void *value) {
    PwTrash *trash = value;
    pw_array_free(&trash->textures);
    pw_array_free(&trash->points);
    pw_array_free(&trash->programs);
}

PwTrash *pw_trash_new(void) { return pw_shared_new(sizeof(PwTrash), destroy); }

void pw_trash_empty(PwTrash *trash) {
    while (trash->textures.count) pw_texture_free(&trash->textures.items[--trash->textures.count]);
    while (trash->points.count) pw_point_buffer_free(&trash->points.items[--trash->points.count]);
    while (trash->programs.count) pw_program_free(trash->programs.items[--trash->programs.count]);
}
