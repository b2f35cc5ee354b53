// Binary values have a header of 32-bit or 64-bit counts before them: their size in bytes or, if they are compressed,
// the number of blocks, the size of a block, that of the last one if it is shorter, and each block's compressed size.
#include "formats/vtk/xml_array.h"

#include "formats/read/named.h"
#include "platform/os/jobs.h"

#include <lz4.h>
#include <lzma.h>
#include <stdio.h>
#include <zlib.h>

enum { BLOCKS_A_JOB = 8 };

typedef struct Decoder {
    PwVtk *vtk;
    const PwSource *source;
    PwVtkScanner *scanner;
    const PwVtkEncoding *encoding;
    const PwVtkArray *array;
    size_t rows;
    bool is_base64;
    PwBase64 base64;
    uint64_t size, block_size, block_count; // Once unpacked.
    uint64_t *ends;                         // Of the compressed blocks.
    uint8_t *packed, *out;
} Decoder;

static bool fail(const Decoder *decoder, const char *cause) {
    return pw_source_fail_line(decoder->source, decoder->array->tag, "the array '%.80s' %s", decoder->array->name,
                               cause);
}

static bool fail_short(const Decoder *decoder) {
    return fail(decoder, decoder->is_base64 ? "is cut off, or is not valid base64" : "is cut off");
}

static bool has_room(const Decoder *decoder, uint64_t count, uint64_t size) {
    return count <= pw_vtk_left(decoder->scanner) / size || fail_short(decoder);
}

static bool read_bytes(Decoder *decoder, void *out, size_t size) {
    return (decoder->is_base64 ? pw_vtk_read_base64(decoder->scanner, &decoder->base64, out, size)
                               : pw_vtk_read_bytes(decoder->scanner, out, size)) ||
           fail_short(decoder);
}

static bool read_count(Decoder *decoder, uint64_t *out) {
    size_t size = decoder->encoding->wide_headers ? 8 : 4;
    *out = 0;
    if (!read_bytes(decoder, out, size)) return false;
    if (decoder->encoding->big_endian) *out = __builtin_bswap64(*out) >> (64 - 8 * size);
    return true;
}

static bool read_block_sizes(Decoder *decoder) {
    uint64_t last, size, total = 0;
    if (!read_count(decoder, &decoder->block_count) || !read_count(decoder, &decoder->block_size) ||
        !read_count(decoder, &last) || !has_room(decoder, decoder->block_count, 4))
        return false;
    if (decoder->block_count &&
        (decoder->block_count > UINT32_MAX || decoder->block_size > UINT32_MAX || last > decoder->block_size))
        return fail(decoder, "has a corrupt list of compressed blocks");
    if (decoder->block_count)
        decoder->size = (decoder->block_count - 1) * decoder->block_size + (last ? last : decoder->block_size);
    decoder->ends = pw_source_alloc(decoder->source, decoder->block_count, sizeof *decoder->ends);
    for (uint64_t i = 0; decoder->ends && i < decoder->block_count; i++) {
        if (!read_count(decoder, &size) || !has_room(decoder, size, 1) || !has_room(decoder, total += size, 1))
            return false;
        decoder->ends[i] = total;
    }
    decoder->packed = decoder->ends ? pw_source_alloc(decoder->source, total, 1) : NULL;
    return decoder->packed && read_bytes(decoder, decoder->packed, total);
}

static bool unpack(const Decoder *decoder, const uint8_t *in, size_t in_size, uint8_t *out, size_t size) {
    if (decoder->encoding->compressor == PW_VTK_LZ4)
        return in_size <= INT32_MAX && size <= INT32_MAX &&
               LZ4_decompress_safe((const char *)in, (char *)out, (int)in_size, (int)size) == (int)size;
    if (decoder->encoding->compressor == PW_VTK_ZLIB) {
        uLongf made = size;
        return uncompress(out, &made, in, in_size) == Z_OK && made == size;
    }
    uint64_t memory = 128 << 20; // The highest level of compression needs about half of this.
    size_t used = 0, made = 0;
    return lzma_stream_buffer_decode(&memory, 0, NULL, in, &used, in_size, out, &made, size) == LZMA_OK && made == size;
}

static void unpack_blocks(void *context, size_t begin, size_t end) {
    const Decoder *decoder = context;
    for (size_t i = begin; i < end && !decoder->source->failure->failed; i++) {
        uint64_t from = i ? decoder->ends[i - 1] : 0, to = i * decoder->block_size;
        if (!unpack(decoder, decoder->packed + from, decoder->ends[i] - from, decoder->out + to,
                    PW_MIN(decoder->block_size, decoder->size - to)))
            fail(decoder, "is corrupt: it cannot be decompressed");
    }
}

static bool check_count(Decoder *decoder, size_t values) {
    size_t width = decoder->array->width;
    if (decoder->rows == PW_VTK_ANY_COUNT) decoder->rows = (values + width - 1) / width;
    if (values == decoder->rows * width) return true;
    char cause[128];
    snprintf(cause, sizeof cause, "has %zu values, but should have %zu", values, decoder->rows * width);
    return fail(decoder, cause);
}

static PwNumbers *read_binary(Decoder *decoder) {
    const PwVtkArray *array = decoder->array;
    bool is_plain = decoder->encoding->compressor == PW_VTK_PLAIN;
    if (is_plain ? !read_count(decoder, &decoder->size) || !has_room(decoder, decoder->size, 1)
                 : !read_block_sizes(decoder))
        return NULL;
    size_t each = pw_scalar_size(array->type), values = decoder->size / each;
    if (decoder->size % each && !fail(decoder, "does not hold a whole number of values")) return NULL;
    if (!pw_vtk_spend(decoder->vtk, decoder->source, decoder->size)) return NULL;
    // The last byte of an array of bits has some to spare.
    bool bits_fit = decoder->rows != PW_VTK_ANY_COUNT && (decoder->rows * array->width + 7) / 8 == values;
    if (!check_count(decoder, !array->is_bits ? values : bits_fit ? decoder->rows * array->width : 8 * values))
        return NULL;
    PwNumbers *numbers = array->is_bits ? pw_source_numbers(decoder->source, PW_U8, values, 1)
                                        : pw_source_numbers(decoder->source, array->type, decoder->rows, array->width);
    if (!numbers) return NULL;
    decoder->out = numbers->values;
    if (is_plain)
        read_bytes(decoder, decoder->out, decoder->size);
    else
        pw_parallel_for(decoder->block_count, BLOCKS_A_JOB, unpack_blocks, decoder);
    if (decoder->encoding->big_endian) pw_vtk_swap_bytes(numbers);
    return array->is_bits ? pw_vtk_unpack_bits(decoder->source, numbers, decoder->rows, array->width) : numbers;
}

static PwNumbers *read_text(Decoder *decoder) {
    const PwVtkArray *array = decoder->array;
    size_t room = (array->end - array->begin + 1) / 2, each = pw_scalar_size(array->type);
    void *values = pw_try_alloc_sparse(room, each);
    if (!values && !pw_source_fail_memory(decoder->source)) return NULL;
    size_t found = pw_vtk_scan_numbers(decoder->scanner, array->type, values, room);
    pw_vtk_peek(decoder->scanner);
    bool ok = pw_vtk_offset(decoder->scanner) >= array->end ||
              pw_vtk_expected(decoder->scanner, "a number of type %s in the array '%.80s'", pw_scalar_name(array->type),
                              array->name);
    if (ok && check_count(decoder, found))
        return pw_numbers_adopt(array->type, decoder->rows, array->width, pw_realloc(values, found, each));
    free(values);
    return NULL;
}

static bool find_values(Decoder *decoder) {
    const PwVtkArray *array = decoder->array;
    uint64_t base = array->format == PW_VTK_APPENDED ? decoder->encoding->appended : 0;
    if (array->format == PW_VTK_APPENDED && !base) return fail(decoder, "is appended, but there is no <AppendedData>");
    if (array->begin > decoder->source->size - base) return fail(decoder, "is cut off");
    pw_vtk_seek(decoder->scanner, base + array->begin);
    return true;
}

PwNumbers *pw_vtk_read_array(PwVtk *vtk, PwVtkScanner *scanner, const PwVtkEncoding *encoding, const PwVtkArray *array,
                             size_t rows) {
    Decoder decoder = {.vtk = vtk,
                       .source = scanner->source,
                       .scanner = scanner,
                       .encoding = encoding,
                       .array = array,
                       .rows = rows,
                       .is_base64 = array->format == PW_VTK_BASE64 || encoding->appended_as_base64};
    if (!find_values(&decoder)) return NULL;
    bool is_text = array->format == PW_VTK_ASCII || (array->format == PW_VTK_BASE64 && array->begin == array->end);
    PwNumbers *numbers = is_text ? read_text(&decoder) : read_binary(&decoder);
    free(decoder.ends);
    free(decoder.packed);
    if (!decoder.source->failure->failed) return numbers;
    pw_release(numbers);
    return NULL;
}
