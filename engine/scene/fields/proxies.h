// An object with a `warp` or with `instances` is not drawn itself. The scene gives it proxies: slots of their own, one
// for each instance, that have its properties but the warped mesh and that instance's place and colour. To drawing,
// picks and rays they are objects like any other, so all of those follow with no code of their own.
//
// A proxy's parent is its owner, but it is none of that one's children, and it is never attached. So nothing that walks
// the hierarchy meets one. Whatever reports a slot to a script must report pw_owner_of that slot.
#pragma once
#include "scene/scene.h"

// Makes the object's proxies match it, and marks them as dirty. Its own placement must be up to date.
void pw_proxies_update(PwScene *scene, PwSlot owner);
void pw_proxies_free(PwPlacements *placements);

// Its proxies, in the order of the instances; or NULL if it has none. The scene must be up to date.
const PwSlots *pw_proxies_of(const PwScene *scene, PwSlot owner);
