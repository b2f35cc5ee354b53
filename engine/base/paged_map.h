// A map like PwMap, for keys that come in runs, such as the faces of a region. Neighbours share a page, so that a
// million of them take a few bytes each and are visited in the order of memory. A zeroed one is empty and ready.
#pragma once
#include "base/array.h"
#include "base/map.h"

enum { PW_PAGE_KEYS = 16 };

typedef struct PwMapPage {
    uint64_t number;  // A key, divided by PW_PAGE_KEYS.
    uint32_t present; // A bit for each key.
    uint64_t values[PW_PAGE_KEYS];
} PwMapPage;

typedef struct PwPagedMap {
    PW_ARRAY(PwMapPage) pages;
    PwMap places;  // Of the pages, by their numbers.
    size_t recent; // The place of the page that was last used.
    size_t count;  // Keys.
} PwPagedMap;

// Adds the key with `initial` if it is absent. The pointer holds until the next key is added.
uint64_t *pw_paged_map_at(PwPagedMap *map, uint64_t key, uint64_t initial);
void pw_paged_map_remove(PwPagedMap *map, uint64_t key);
void pw_paged_map_free(PwPagedMap *map);

// A walk over a map's keys. Start with a zeroed one.
typedef struct PwMapWalk {
    size_t next;
    uint64_t key, *value;
} PwMapWalk;

// False at the end.
bool pw_paged_map_next(const PwPagedMap *map, PwMapWalk *walk);
