#include "formats/gltf/json.h"
#include "formats/import.h"
#include "lua/vm.h"
#include "platform/os/memory.h"
#include "platform/signals.h"

#include <stdio.h>

int main(int argc, char **argv) {
    pw_import_if_requested(argc, argv);
    pw_signals_harden();
    pw_memory_init();
    pw_json_use_arenas();
    PwContext context;
    PwError err;
    if (!pw_context_init(&context, &err)) {
        fprintf(stderr, "pickwire: %s\n", err.message);
        return EXIT_FAILURE;
    }
    int code = pw_vm_run(&context, argv);
    pw_signals_catch(NULL);
    pw_context_free(&context);
    fflush(NULL);
    pw_signals_obey();
    return code;
}
