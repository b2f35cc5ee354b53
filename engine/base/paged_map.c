#include "base/paged_map.h"

static PwMapPage *page_for(PwPagedMap *map, uint64_t key) {
    uint64_t number = key / PW_PAGE_KEYS;
    if (!map->pages.count || map->pages.items[map->recent].number != number) {
        map->recent = *pw_map_at(&map->places, number, map->pages.count);
        if (map->recent == map->pages.count) pw_array_push(&map->pages, (PwMapPage){.number = number});
    }
    return &map->pages.items[map->recent];
}

uint64_t *pw_paged_map_at(PwPagedMap *map, uint64_t key, uint64_t initial) {
    PwMapPage *page = page_for(map, key);
    unsigned place = key % PW_PAGE_KEYS;
    if (!(page->present >> place & 1)) {
        page->present |= 1U << place;
        page->values[place] = initial;
        map->count++;
    }
    return &page->values[place];
}

void pw_paged_map_remove(PwPagedMap *map, uint64_t key) {
    const uint64_t *found = pw_map_find(&map->places, key / PW_PAGE_KEYS);
    if (!found) return;
    uint32_t *present = &map->pages.items[*found].present, bit = 1U << key % PW_PAGE_KEYS;
    map->count -= (*present & bit) != 0;
    *present &= ~bit;
}

void pw_paged_map_free(PwPagedMap *map) {
    free(map->pages.items);
    pw_map_free(&map->places);
    *map = (PwPagedMap){0};
}

bool pw_paged_map_next(const PwPagedMap *map, PwMapWalk *walk) {
    while (walk->next < map->pages.count * PW_PAGE_KEYS) {
        PwMapPage *page = &map->pages.items[walk->next / PW_PAGE_KEYS];
        unsigned place = walk->next++ % PW_PAGE_KEYS;
        if (!(page->present >> place & 1)) continue;
        walk->key = page->number * PW_PAGE_KEYS + place;
        walk->value = &page->values[place];
        return true;
    }
    return false;
}
