#include "lua/core.h"
#include "lua/models/models.h"

void pw_open_models(lua_State *L) {
    pw_open_model_reading(L);
    pw_open_model_writing(L);
    pw_open_json(L);
}
