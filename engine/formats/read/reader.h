// What the reader of every format works with: the file, and the model that is being filled.
#pragma once
#include "formats/interner.h"
#include "formats/name_list.h"
#include "formats/read/source.h"

// An image that is decoded, along with all the others, once the model is read.
typedef struct PwImageRequest {
    char *name;  // A path, unless there are bytes. Empty for plain white under a mask.
    char *bytes; //
    size_t size;
    PwWrap wrap[2];
    const char *mask; // The path of an image that gives it its alpha, among the model's side files; or NULL.
} PwImageRequest;

typedef PW_ARRAY(char) PwNoteText;

typedef struct PwReader {
    PwSource source;
    PwModel *model;
    PwReadOptions options;
    bool needs_doubles; // The file has positions that floats would round.
    PW_ARRAY(PwImageRequest) images;
    PwInterner image_paths, image_files; // A file here is a path with its mask and wrapping.
    PwIndices image_of_file;
    PwNoteText comments, left_out; // For the fields of PwMeshData with these names.
} PwReader;

// One for each format. They report through reader->source.
bool pw_read_obj(PwReader *reader);
bool pw_read_ply(PwReader *reader);
bool pw_read_stl(PwReader *reader);
bool pw_read_off(PwReader *reader);
bool pw_read_gltf(PwReader *reader);
bool pw_read_3mf(PwReader *reader);
bool pw_read_vtk(PwReader *reader);
bool pw_read_las(PwReader *reader);
bool pw_read_pcd(PwReader *reader);
bool pw_read_xyz(PwReader *reader);
bool pw_read_imported(PwReader *reader);

// Runs `read` and finishes the model, as pw_model_read describes.
bool pw_reader_run(bool (*read)(PwReader *), PwModel *model, const char *path, const PwReadOptions *options,
                   PwError *err);

// For text whose records need not be one to a line. Tries `read` with each layout from 0 until one fits the whole file.
// If none does, the failure is that of layout 0, the usual one, which knows best where the mistake is.
bool pw_reader_try_layouts(PwReader *reader, bool (*read)(PwReader *, int layout), int layouts);

// Lines that all deserve the same warning, which is given once.
typedef struct PwLineTally {
    uint64_t count, first; // `first` is an offset in the file.
} PwLineTally;

static inline void pw_tally_line(PwLineTally *tally, uint64_t offset) {
    if (!tally->count++) tally->first = offset;
}

void pw_reader_warn(PwReader *reader, const char *format, ...) PW_PRINTF(2);
void pw_reader_warn_line(PwReader *reader, uint64_t offset, const char *format, ...) PW_PRINTF(3);
// These three say nothing if there is nothing to count or name.
void pw_reader_warn_lines(PwReader *reader, PwLineTally tally, const char *what);
void pw_reader_warn_short_faces(PwReader *reader, uint32_t count);
// `what` is a plural, such as "vertex properties". A save of the model will warn of them again.
void pw_reader_leave_out(PwReader *reader, const char *what, const PwNameList *names);
// For what no load of the format shows, such as the inside of a volume. Only a save of the model warns of it.
void pw_reader_note_unshown(PwReader *reader, const char *what);

// Takes the model's unit and up axis from the first comment that declares each. True if this is such a comment.
bool pw_reader_heed_comment(PwReader *reader, const char *comment);
// Keeps one line for when the model is saved. `keyword` is "comment" or "obj_info".
void pw_reader_keep_comment(PwReader *reader, const char *keyword, const char *text);
// Gives the model's first mesh the comments, and the note of what was left out.
void pw_reader_attach_notes(PwReader *reader);

// Checks `data` and takes it over, whatever happens; NULL on failure. Several threads may call it at once.
PwGeometry *pw_reader_geometry(const PwReader *reader, PwMeshData *data);
// Hands the reference over to the model and returns the geometry's index.
uint32_t pw_reader_keep(PwReader *reader, PwGeometry *geometry);
bool pw_reader_add_node(PwReader *reader, PwModelNode node);
// For a file of one mesh. Takes `data` over.
bool pw_reader_add_only_part(PwReader *reader, PwMeshData *data, PwMaterial material);
// pw_mesh_data_take_vertices, reporting through the reader.
bool pw_reader_take_vertices(const PwReader *reader, PwMeshData *data, PwVec3 *vertices, size_t count);
// Moves the mesh's positions out, as doubles to free(); or NULL with a failure recorded.
PwVec3 *pw_reader_take_positions(const PwReader *reader, PwMeshData *data);

// The path, to free(), of a file that `owner` mentions as `name`. Such names are often written on another system, so
// backslashes, the wrong letter case and folders that were left behind are allowed for.
char *pw_side_path(const char *owner, const char *name);
// Undoes %XX escapes in place, as URIs and the PLY writer make them. Returns `text`.
char *pw_unescape(char *text);
// Notes a file that the model depends on, and takes `path` over.
const char *pw_reader_depend(PwReader *reader, char *path);

// Both return the index that the image will have. The first gives each file one; the second takes `bytes` over.
uint32_t pw_reader_image_file(PwReader *reader, const char *owner, const char *name, const PwWrap wrap[2]);
uint32_t pw_reader_image_bytes(PwReader *reader, const char *name, char *bytes, size_t size, const PwWrap wrap[2]);
// A file whose alpha comes from another. Either name may be NULL.
uint32_t pw_reader_masked_image(PwReader *reader, const char *owner, const char *name, const char *mask,
                                const PwWrap wrap[2]);
// Decodes the images that were asked for. One that cannot be read leaves a warning.
void pw_reader_load_images(PwReader *reader);

// Lists that grow as a file is read. They keep no starts for as long as all are triangles.
typedef struct PwListBuilder {
    PwIndices starts, indices;
    uint32_t count;
} PwListBuilder;

// The slow half of pw_lists_append.
bool pw_lists_prepare(const PwSource *source, PwListBuilder *lists, uint32_t size);

// Adds a list, and returns its `size` entries for the caller to fill; or NULL with a failure recorded.
static inline uint32_t *pw_lists_append(const PwSource *source, PwListBuilder *lists, uint32_t size) {
    bool ready = size == 3 && !lists->starts.items && lists->indices.count + 3 <= lists->indices.capacity;
    if (!ready && !pw_lists_prepare(source, lists, size)) return NULL;
    lists->count++;
    lists->indices.count += size;
    return lists->indices.items + lists->indices.count - size;
}

// A list with too few vertices repeats its last one, so that the lists after it keep their numbers.
static inline void pw_lists_pad(uint32_t *entries, uint32_t given, uint32_t size) {
    for (; given < size; given++) entries[given] = entries[given - 1];
}

// Moves the lists out, and leaves the builder empty.
PwIndexLists pw_lists_take(PwListBuilder *lists);
void pw_lists_free(PwListBuilder *lists);
// Moves a mesh's vertex_numbers or face_numbers out of the list; NULL if they are the indices themselves.
uint32_t *pw_take_numbers(PwIndices *numbers);

// Channels that run from 0 to `full`.
PwRgba pw_rgba_of(double r, double g, double b, double a, double full);
// Zero where a float cannot hold it. For normals and texture coordinates, which are not worth refusing a file for.
static inline float pw_tame(double value) { return fabs(value) < 1e30 ? (float)value : 0; }
