// WebP, through libwebp.
#include "formats/decode/decoders.h"

#include <webp/decode.h>
#include <webp/demux.h>

static void read_exif(PwDecoding *decoding) {
    WebPDemuxer *chunks = WebPDemux(&(WebPData){decoding->bytes, decoding->size});
    WebPChunkIterator exif;
    if (chunks && WebPDemuxGetChunk(chunks, "EXIF", 1, &exif)) {
        pw_decoding_read_exif(decoding, exif.chunk.bytes, exif.chunk.size);
        WebPDemuxReleaseChunkIterator(&exif);
    }
    WebPDemuxDelete(chunks);
}

bool pw_decode_webp(PwDecoding *decoding) {
    WebPBitstreamFeatures header;
    if (WebPGetFeatures(decoding->bytes, decoding->size, &header) != VP8_STATUS_OK)
        return pw_decoding_fail_damaged(decoding, "its WebP header cannot be read");
    if (header.has_animation) return pw_fail(decoding->err, "an animated WebP image is not supported");
    if (!pw_decoding_allocate(decoding, header.width, header.height)) return false;
    int stride = 4 * header.width;
    if (!WebPDecodeRGBAInto(decoding->bytes, decoding->size, decoding->bitmap.pixels, (size_t)stride * header.height,
                            stride))
        return pw_decoding_fail_damaged(decoding, "its WebP data cannot be read");
    read_exif(decoding);
    return true;
}
