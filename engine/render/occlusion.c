#include "render/occlusion.h"

#include "platform/os/jobs.h"

#include <assert.h>
#include <string.h>

enum { BITS = PW_OCCLUSION_TILE_BITS, TILE = 1 << BITS };

void pw_occlusion_free(PwOcclusion *occlusion) {
    pw_array_free(&occlusion->pixels);
    pw_array_free(&occlusion->tiles);
}

// Whole tiles only: those on the known rectangle's border are marked as hiding nothing.
static void reduce_rows(void *context, size_t begin, size_t end) {
    const PwOcclusion *occlusion = context;
    PwRect known = occlusion->known;
    for (int row = (known.y0 >> BITS) + (int)begin; row < (known.y0 >> BITS) + (int)end; row++) {
        for (int column = known.x0 >> BITS; column <= (known.x1 - 1) >> BITS; column++) {
            PwRect tile = {column * TILE, row * TILE, column * TILE + TILE, row * TILE + TILE};
            float farthest[TILE] = {0}, result = 1;
            if (pw_rect_area(pw_rect_intersect(tile, known)) == (size_t)TILE * TILE) {
                const float *pixels = &occlusion->pixels.items[(size_t)tile.y0 * occlusion->stride + tile.x0];
                for (int y = 0; y < TILE; y++, pixels += occlusion->stride)
                    for (int x = 0; x < TILE; x++) farthest[x] = PW_MAX(farthest[x], pixels[x]);
                result = 0;
                for (int x = 0; x < TILE; x++) result = PW_MAX(result, farthest[x]);
            }
            occlusion->tiles.items[(size_t)row * occlusion->tile_stride + column] = result;
        }
    }
}

void pw_occlusion_read(PwOcclusion *occlusion, const PwTarget *target, PwRect rect) {
    assert(target->depth.name);
    occlusion->stride = target->depth.width;
    occlusion->tile_stride = (occlusion->stride + TILE - 1) / TILE;
    pw_array_reserve(&occlusion->pixels, (size_t)occlusion->stride * target->depth.height + 4);
    pw_array_reserve(&occlusion->tiles, (size_t)occlusion->tile_stride * (target->depth.height / TILE + 1));
    occlusion->known = rect;
    pw_target_read(target, true, rect, &occlusion->pixels.items[(size_t)rect.y0 * occlusion->stride + rect.x0],
                   occlusion->stride);
    pw_parallel_for(((rect.y1 - 1) >> BITS) - (rect.y0 >> BITS) + 1, 128, reduce_rows, occlusion);
}

typedef float Floats __attribute__((vector_size(16)));
typedef int Flags __attribute__((vector_size(16)));

// Four pixels at a time. The copy has room past its end for the last load.
static inline bool pixels_hide(const PwOcclusion *occlusion, PwRect rect, float depth) {
    Flags open = {0};
    for (int x = rect.x0; x < rect.x1; x += 4) {
        Flags column = {0};
        for (int y = rect.y0; y < rect.y1; y++) {
            Floats four;
            memcpy(&four, &occlusion->pixels.items[(size_t)y * occlusion->stride + x], sizeof four);
            column |= four >= depth;
        }
        open |= column & ((Flags){0, 1, 2, 3} < rect.x1 - x);
    }
    return !(open[0] | open[1] | open[2] | open[3]);
}

bool pw_occlusion_hides_known(const PwOcclusion *occlusion, PwRect rect, float depth) {
    if (pw_rect_width(rect) <= 12 && pw_rect_height(rect) <= 12) return pixels_hide(occlusion, rect, depth);
    for (int row = rect.y0 >> BITS; row <= (rect.y1 - 1) >> BITS; row++) {
        for (int column = rect.x0 >> BITS; column <= (rect.x1 - 1) >> BITS; column++) {
            if (occlusion->tiles.items[(size_t)row * occlusion->tile_stride + column] < depth) continue;
            PwRect tile = {column * TILE, row * TILE, column * TILE + TILE, row * TILE + TILE};
            if (!pixels_hide(occlusion, pw_rect_intersect(rect, tile), depth)) return false;
        }
    }
    return true;
}
