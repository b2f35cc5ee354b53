// Declaring a mesh that was declared before, so that it keeps its identity and what has been edited in it since. A run
// of the script and a run of a kind's function both do this. merge_meshes.c merges the outcome.
#pragma once
#include "scene/document/meshes.h"
#include "scene/document/reload/matcher.h"

void pw_declare_mesh(PwDeclarations *declarations, PwMesh *mesh);
// The next of the old meshes that can stand for `fresh`, borrowed; or NULL. `chains` starts out zeroed.
PwMesh *pw_take_mesh(PwChains *chains, const PwDeclarations *old, const PwMesh *fresh);
// Whether `old`, which may be NULL, is free to be declared in the place of `fresh`.
bool pw_mesh_can_stand_for(const PwMesh *old, const PwMesh *fresh);
// Sets an older mesh's live state aside. Until it is merged, it has the geometry and data that a cold start gives it.
void pw_restage_mesh(PwDocument *document, PwMesh *of, PwGeometry *geometry, PwFields *fields);
void pw_unstage_mesh(PwDocument *document, PwMesh *of);
// Gives the declared meshes their live state back, without a merge.
void pw_restore_meshes(PwDocument *document, const PwDeclarations *declarations);
