// Which of the last run's objects a new declaration stands for, so that the object keeps its identity over a reload.
//
// The method is greedy keyed matching, like the reconciliation of a list in a UI framework. Objects with the same
// parent and name (or none) form a group. Within it, a declaration takes the first object that had the same arguments.
// Failing that, it guesses that it is an edit of the object after the group's last match. It cannot wait to see what
// comes, because pw.add must return the object at once. So a guess turns out wrong if the guessed object's own
// arguments come later. pw_matcher_review then finds the right matches, and the script runs a second time.
#pragma once
#include "scene/document/document.h"

// A multimap from keys to the last run's declarations, as linked lists. Entries are 1 + an index; 0 is none.
typedef struct PwChains {
    PwMap first; // By key, the head of its list. It moves on past declarations that have been matched.
    uint32_t *next;
} PwChains;

void pw_chains_prepend(PwChains *chains, uint64_t key, size_t index);
void pw_chains_free(PwChains *chains);

// What a call of pw.add asked for, as fingerprints that do not depend on what has been matched.
typedef struct PwRequest {
    uint64_t name, arguments;
    uint32_t parent; // The slot; or, if the run has declared it, its place among the declarations.
    bool parent_staged;
} PwRequest;

typedef struct PwMatcher {
    PwDeclarations *old;
    size_t unchanged;                // How many of those have been declared again, unchanged and in order.
    PwChains by_arguments, by_group; // Made when they are first needed.
    // May be NULL. Whether the declaration in hand comes from lines that a save has inserted, and so is likely new.
    bool (*is_inserted)(void *context);
    void *context;
    bool doubtful; // A guess was wrong, or none was made because the lines were inserted.
} PwMatcher;

uint64_t pw_matcher_group(uint64_t name, PwSlot parent);
// Sets the group and the arguments of `new`. `earlier` is this run's declarations so far.
void pw_matcher_describe(const PwRequest *request, const PwDeclaration *earlier, PwDeclaration *new);
// Sets its live slot too, and returns the old declaration that it matches, or NULL.
PwDeclaration *pw_matcher_match(PwMatcher *matcher, const PwRequest *request, const PwDeclaration *earlier,
                                PwDeclaration *new);
// Clears the marks of a try. If another is to follow, what this one matched exactly is reserved.
void pw_matcher_forget(PwDeclarations *old, bool repeats);
void pw_matcher_free(PwMatcher *matcher);

// Matches a whole run again, with hindsight, and returns whether that gives what the run got. If not, it has reserved
// the old declarations that a repeat of the run must not guess at.
bool pw_matcher_review(PwDeclarations *old, const PwDeclarations *new, const PwRequest *requests);
