#include "scene/document/views/settings.h"

#include "base/memory.h"

#include <assert.h>

void pw_settings_init(PwSettings *settings, const PwSettingsType *type) {
    settings->type = type;
    void **copies[] = {&settings->now, &settings->cold, &settings->declared, &settings->live};
    for (size_t i = 0; i < PW_COUNT(copies); i++) *copies[i] = pw_copy(type->defaults, 1, type->size);
}

void pw_settings_free(PwSettings *settings) {
    void *copies[] = {settings->now, settings->cold, settings->declared, settings->live};
    for (size_t i = 0; i < PW_COUNT(copies); i++) {
        pw_settings_copy(settings, copies[i], settings->type->defaults);
        free(copies[i]);
    }
}

void pw_settings_copy(const PwSettings *settings, void *to, const void *from) {
    assert(to != from);
    for (const PwProperty *property = settings->type->properties; property->name; property++) {
        if (!pw_property_is_shared(property)) continue;
        pw_retain(pw_property_get(property, from).shared);
        pw_release(pw_property_get(property, to).shared);
    }
    memcpy(to, from, settings->type->size);
}

bool pw_settings_set(PwSettings *settings, const PwProperty *property, const PwValue *value) {
    PwValue old = pw_property_get(property, settings->now);
    PwValue new = value ? *value : pw_property_get(property, settings->type->defaults);
    bool changes = pw_value_difference(property, &old, &new);
    pw_property_set(property, settings->now, &new, PW_ALL_PARTS);
    PwGiven *given = settings->now, bit = pw_setting_bit(settings, property);
    *given = value ? *given | bit : *given & ~bit;
    return changes;
}

void pw_settings_begin_run(PwSettings *settings, bool declares, bool first_run) {
    if (first_run) {
        pw_settings_copy(settings, settings->cold, settings->now);
        pw_settings_copy(settings, settings->declared, settings->now);
    }
    pw_settings_copy(settings, settings->live, settings->now);
    if (declares) pw_settings_copy(settings, settings->now, settings->cold);
}

void pw_settings_abort_run(PwSettings *settings) { pw_settings_copy(settings, settings->now, settings->live); }

PwGiven pw_settings_commit_run(PwSettings *settings, PwGiven ignored) {
    const void *old = settings->declared, *new = settings->now;
    PwGiven was_given = *(const PwGiven *)old, is_given = *(const PwGiven *)new, changed = 0;
    for (const PwProperty *property = settings->type->properties; property->name; property++) {
        PwGiven bit = pw_setting_bit(settings, property) & ~ignored;
        PwValue before = pw_property_get(property, old), after = pw_property_get(property, new);
        PwValue merged = pw_property_get(property, settings->live);
        if ((was_given ^ is_given) & bit) // Giving a value, or no longer giving one, changes all of it.
            merged = after;
        else if (!(is_given & bit) || !pw_merge_value(property, &merged, &before, &after))
            continue;
        pw_property_set(property, settings->live, &merged, PW_ALL_PARTS);
        changed |= bit;
    }
    PwGiven *given = settings->live;
    *given = (*given & ~changed) | (is_given & changed);
    pw_settings_copy(settings, settings->declared, new);
    pw_settings_copy(settings, settings->now, settings->live);
    return changed;
}

bool pw_settings_affect_framing(const PwSettings *settings, PwGiven changed) {
    for (const PwProperty *property = settings->type->properties; property->name; property++)
        if (property->affects_bounds && changed & pw_setting_bit(settings, property)) return true;
    return false;
}
