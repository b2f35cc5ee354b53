#include "render/damage.h"

#include <stdint.h>

enum { DRAW_COST = 48 * 48 }; // One more draw costs about as much as this many more pixels.

// Merges the new rectangle with those that are cheaper to draw together with it, or with the best one if the list is
// full.
void pw_damage_add(PwDamageRects *damage, PwRect rect) {
    if (pw_rect_is_empty(rect)) return;
    for (;;) {
        int best = -1;
        int64_t least = damage->count < PW_DAMAGE_RECTS ? DRAW_COST : INT64_MAX;
        for (int i = 0; i < damage->count; i++) {
            PwRect other = damage->rects[i];
            int64_t waste =
                (int64_t)pw_rect_area(pw_rect_union(rect, other)) - (int64_t)(pw_rect_area(rect) + pw_rect_area(other));
            if (waste >= least) continue;
            least = waste;
            best = i;
        }
        if (best < 0) break;
        rect = pw_rect_union(rect, damage->rects[best]);
        damage->rects[best] = damage->rects[--damage->count];
    }
    damage->rects[damage->count++] = rect;
}
