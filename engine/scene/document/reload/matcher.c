#include "scene/document/reload/matcher.h"

#include "base/hash.h"

void pw_chains_prepend(PwChains *chains, uint64_t key, size_t index) {
    uint64_t *first = pw_map_at(&chains->first, key, 0);
    chains->next[index] = (uint32_t)*first;
    *first = index + 1;
}

void pw_chains_free(PwChains *chains) {
    pw_map_free(&chains->first);
    free(chains->next);
}

void pw_matcher_free(PwMatcher *matcher) {
    pw_chains_free(&matcher->by_arguments);
    pw_chains_free(&matcher->by_group);
}

static void chain_objects(PwMatcher *matcher) {
    const PwDeclarations *old = matcher->old;
    matcher->by_arguments.next = pw_alloc(old->objects.count, sizeof(uint32_t));
    matcher->by_group.next = pw_alloc(old->objects.count, sizeof(uint32_t));
    for (size_t i = old->objects.count; i-- > matcher->unchanged;) {
        if (!old->objects.items[i].group) continue;
        pw_chains_prepend(&matcher->by_arguments, old->objects.items[i].arguments, i);
        pw_chains_prepend(&matcher->by_group, old->objects.items[i].group, i);
    }
}

// Returns 1 + the index of an old declaration with these arguments: a free one, or else one taken by a guess, or 0.
static uint32_t find_same(PwMatcher *matcher, uint64_t arguments) {
    PwChains *chains = &matcher->by_arguments;
    PwDeclaration *old = matcher->old->objects.items;
    uint64_t *first = pw_map_find(&chains->first, arguments);
    if (!first) return 0;
    while (*first && old[*first - 1].matched && (!old[*first - 1].guessed || old[*first - 1].reserved))
        *first = chains->next[*first - 1];
    if (!*first || !old[*first - 1].matched) return (uint32_t)*first;
    // A guess took the first. That does no harm if another with the same arguments is free, so look for one. Exact
    // matches are unlinked on the way, so that they are not walked again.
    uint32_t *link = &chains->next[*first - 1];
    while (*link && old[*link - 1].matched && !old[*link - 1].guessed) *link = chains->next[*link - 1];
    uint32_t free_one = *link;
    while (free_one && old[free_one - 1].matched) free_one = chains->next[free_one - 1];
    return free_one ? free_one : (uint32_t)*first;
}

// While the script declares just what it did before, nothing needs looking up.
static PwDeclaration *match_unchanged(PwMatcher *matcher, uint64_t arguments) {
    PwDeclaration *old = matcher->old->objects.items;
    size_t count = matcher->old->objects.count, *next = &matcher->unchanged;
    while (*next < count && !old[*next].group) ++*next;
    if (*next == count || old[*next].arguments != arguments) return NULL;
    old[*next].matched = true;
    return &old[(*next)++];
}

static PwDeclaration *match(PwMatcher *matcher, const PwDeclaration *new, bool named) {
    if (!matcher->by_group.next) {
        PwDeclaration *next = match_unchanged(matcher, new->arguments);
        if (next) return next;
        chain_objects(matcher);
    }
    uint64_t *cursor = pw_map_find(&matcher->by_group.first, new->group);
    if (!cursor) return NULL;
    PwDeclaration *all = matcher->old->objects.items;
    bool in_step = *cursor && !all[*cursor - 1].matched && all[*cursor - 1].arguments == new->arguments;
    uint32_t same = in_step ? (uint32_t)*cursor : find_same(matcher, new->arguments);
    while (!same && *cursor && all[*cursor - 1].matched) *cursor = matcher->by_group.next[*cursor - 1];
    uint32_t found = same ? same : (uint32_t)*cursor;
    if (!found || (!same && all[found - 1].reserved)) return NULL;
    if (!same && !named && matcher->is_inserted && matcher->is_inserted(matcher->context)) {
        matcher->doubtful = true;
        return NULL;
    }
    PwDeclaration *old = &all[found - 1];
    *cursor = matcher->by_group.next[found - 1];
    if (old->matched) {
        matcher->doubtful = old->reserved = true;
        return NULL;
    }
    old->matched = true;
    old->guessed = !same;
    return old;
}

uint64_t pw_matcher_group(uint64_t name, PwSlot parent) { return pw_hash(name, parent) | 1; }

void pw_matcher_describe(const PwRequest *request, const PwDeclaration *earlier, PwDeclaration *new) {
    PwSlot parent = request->parent;
    if (request->parent_staged) parent = earlier[parent].live ? earlier[parent].live : earlier[parent].slot;
    new->group = pw_matcher_group(request->name, parent);
    new->arguments = pw_hash(new->group, request->arguments);
}

PwDeclaration *pw_matcher_match(PwMatcher *matcher, const PwRequest *request, const PwDeclaration *earlier,
                                PwDeclaration *new) {
    pw_matcher_describe(request, earlier, new);
    PwDeclaration *old = match(matcher, new, request->name != 0);
    new->live = old ? old->slot : 0;
    return old;
}

void pw_matcher_forget(PwDeclarations *old, bool repeats) {
    for (size_t i = 0; i < old->objects.count; i++) {
        PwDeclaration *declaration = &old->objects.items[i];
        declaration->reserved = repeats && (declaration->reserved || (declaration->matched && !declaration->guessed));
        declaration->matched = declaration->guessed = false;
    }
}

// Matches the whole run again, without guessing at what the last try matched exactly. Returns whether a guess was
// wrong.
static bool try_again(PwDeclarations *old, PwDeclaration *trial, size_t count, const PwRequest *requests) {
    pw_matcher_forget(old, true);
    PwMatcher matcher = {.old = old};
    for (size_t i = 0; i < count; i++)
        if (trial[i].group) pw_matcher_match(&matcher, &requests[i], trial, &trial[i]);
    pw_matcher_free(&matcher);
    return matcher.doubtful;
}

bool pw_matcher_review(PwDeclarations *old, const PwDeclarations *new, const PwRequest *requests) {
    // Children are grouped by their parent's match, so each try can put only one more level of the hierarchy right.
    enum { MOST_TRIES = 16 };
    size_t count = new->objects.count;
    PwDeclaration *trial = pw_copy(new->objects.items, count, sizeof *trial);
    for (int tries = 1; try_again(old, trial, count, requests) && tries < MOST_TRIES;) tries++;
    bool same = true;
    for (size_t i = 0; i < count; i++) same &= trial[i].live == new->objects.items[i].live;
    free(trial);
    return same;
}
