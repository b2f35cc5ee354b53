// The ZIP archive that a 3MF file is. Its members are called parts, and are unpacked a block at a time.
#pragma once
#include "formats/interner.h"
#include "formats/read/xml.h"

#include <zip.h>

typedef struct PwPackage {
    const PwSource *source;
    zip_t *archive;
    PwInterner names;  // Those of the parts,
    PwIndices indices; // and where each is in the archive.
    uint64_t offset;   // Where libzip reads next.
    uint64_t unpacked; // Bytes so far, over all parts.
    zip_error_t error;
} PwPackage;

typedef struct PwPackagePart {
    PwPackage *package;
    const char *name; // Lasts as long as the package.
    zip_file_t *file;
    uint64_t left; // Of the size that the archive states.
} PwPackagePart;

// The package must not move afterwards. Close it whatever happens.
bool pw_package_open(PwPackage *package, const PwSource *source);
void pw_package_close(PwPackage *package);

// The index of the part with that name, or PW_NONE. Names are URIs, and their letter case does not count.
uint32_t pw_package_find(const PwPackage *package, const char *name);
const char *pw_package_name(const PwPackage *package, uint32_t index);

// Refuses a part that would unpack to more than the package's size explains. Close it whatever happens.
bool pw_part_open(PwPackagePart *part, PwPackage *package, uint32_t index);
void pw_part_close(PwPackagePart *part);
// Reads exactly `size` bytes, which must not be more than are left. With the last, the part's checksum is checked.
bool pw_part_read(PwPackagePart *part, void *out, size_t size);

// A whole part with a zero byte after it, to free(); or NULL with a failure recorded.
char *pw_package_load(PwPackage *package, uint32_t index, size_t *size);
// Faults of the XML go to `failures`, and faults of the archive to the package's own source.
bool pw_package_read_xml(PwPackage *package, uint32_t index, PwXmlHandler handler, const PwSource *failures);
