// A struct of properties that a script declares and that a reload merges: the window's, a view's or a camera's.
#pragma once
#include "scene/properties.h"

// A bit for each row of a table of properties. Every struct starts with the set of those that somebody has given.
typedef uint32_t PwGiven;

typedef struct PwSettingsType {
    const PwProperty *properties; // Ends with a row that has no name.
    size_t size;
    const void *defaults;
    // Refuses a value that has been given, in the light of the rest of the struct. May be NULL.
    bool (*check)(const void *owner, const PwProperty *property, PwError *err);
} PwSettingsType;

typedef struct PwSettings {
    const PwSettingsType *type;
    void *now;
    void *cold;     // What each run starts from.
    void *declared; // As the last run left it.
    void *live;     // During a run: as it was before.
} PwSettings;

void pw_settings_init(PwSettings *settings, const PwSettingsType *type);
void pw_settings_free(PwSettings *settings);
// Copies one of the four structs to another.
void pw_settings_copy(const PwSettings *settings, void *to, const void *from);

static inline PwGiven pw_setting_bit(const PwSettings *settings, const PwProperty *property) {
    return 1U << (property - settings->type->properties);
}

// NULL restores the default. Returns whether the value has changed.
bool pw_settings_set(PwSettings *settings, const PwProperty *property, const PwValue *value);

// Sets the live values aside. If the run `declares` the struct, it starts cold; the first run defines what that is.
void pw_settings_begin_run(PwSettings *settings, bool declares, bool first_run);
void pw_settings_abort_run(PwSettings *settings);
// Merges what the run has declared into the live values, but for those `ignored`. Returns those that it changed.
PwGiven pw_settings_commit_run(PwSettings *settings, PwGiven ignored);
// Whether any of those properties has a say in how the scene is framed.
bool pw_settings_affect_framing(const PwSettings *settings, PwGiven changed);
