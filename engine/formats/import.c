#include "formats/import.h"

#include "formats/assimp/exchange.h"
#include "formats/decode/decoders.h"
#include "formats/las/laz.h"

#include <string.h>

void pw_import_if_requested(int argc, char **argv) {
    if (argc >= 3 && strcmp(argv[1], PW_IMPORT_MODEL_OPTION) == 0) pw_answer_with_model(argv[2], argc > 3);
    if (argc == 4 && strcmp(argv[1], PW_IMPORT_LAZ_OPTION) == 0) pw_answer_with_laz(argv[2], argv[3]);
    if (argc == 3 && strcmp(argv[1], PW_IMPORT_IMAGE_OPTION) == 0) pw_answer_with_image(strtoull(argv[2], NULL, 10));
}
