// What settles a tie between two objects where depth does not.
#pragma once
#include "scene/scene.h"

// Of two objects, the one with the higher rank belongs on top.
typedef struct PwRank {
    float layer;
    uint64_t age;
} PwRank;

static inline PwRank pw_rank_of(const PwScene *scene, PwSlot slot) {
    return (PwRank){pw_scene_object(scene, slot)->props.layer, pw_scene_object(scene, slot)->order};
}

#define PW_MAX_LEVEL 16 // Layers beyond this still settle ties, but get no further depth bias.

// How many steps of depth bias bring an object of that layer toward the camera.
static inline int pw_layer_level(float layer) {
    return (int)(PW_CLAMP(layer, -PW_MAX_LEVEL, PW_MAX_LEVEL) + (layer > 0 ? 0.999F : -0.999F));
}

static inline int pw_compare_ranks(PwRank a, PwRank b) {
    return a.layer != b.layer ? (a.layer > b.layer) - (a.layer < b.layer) : (a.age > b.age) - (a.age < b.age);
}
