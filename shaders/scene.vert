// Turns runs into vertices. There are no vertex attributes but the run: everything else is fetched.

layout(location = 0) in uvec2 pw_run;
uniform usamplerBuffer pw_pool, pw_records;

invariant gl_Position;

#define FAR_AWAY 1e6    // Pixels to an edge that is not drawn.
#define MAX_SLOPE 12.0  // How steeply, in depth for each pixel across, a rim follows its face: 85 degrees.
#define MIN_WIRE 0.12   // What is left of a wire on the smallest faces.

struct Item {
    int address, record;
    uint triangle, corner, flags;
    vec4 rows[3];
};

vec4 record_numbers(Item item, int texel) { return uintBitsToFloat(texelFetch(pw_records, item.record + texel)); }

vec4 unpack_color(uvec2 bits) { return vec4(uvec4(bits.x & 0xffffU, bits.x >> 16, bits.y & 0xffffU, bits.y >> 16)) / 65535.0; }

// Octahedral encoding, 16 bits a coordinate.
vec3 unpack_normal(uint bits) {
    vec2 p = vec2(ivec2(uvec2(bits << 16, bits)) >> 16) / 32767.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return vec3(p - sign(p) * max(-z, 0.0), z);
}

uint element_word(Item item, uint element) {
    uvec4 words = texelFetch(pw_pool, item.address - 1 - int(element >> 2));
    uvec2 pair = (element & 2U) != 0U ? words.zw : words.xy;
    return (element & 1U) != 0U ? pair.y : pair.x;
}

int vertex_address(Item item, uint word, uint corner) {
    return item.address + 1 + int((word >> 8U * corner & 255U) << (has(word, ELEMENT_PAINTED) ? 1 : 0));
}

uint next_corner(uint corner) { return corner == 2U ? 0U : corner + 1U; }

#ifdef DISPLACE
vec3 displace(vec3 position);

vec3 displaced(Item item, vec3 position) {
    vec3 origin = record_numbers(item, RECORD_EXTRA).xyz;
    return displace(position + origin) - origin;
}

vec3 displaced_normal(Item item, vec3 position, vec3 normal) {
    float reach = record_numbers(item, RECORD_EXTRA).w;
    vec3 u = normalize(cross(normal, abs(normal.x) < 0.5 * length(normal) ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    vec3 v = normalize(cross(normal, u)), here = displaced(item, position);
    return cross((displaced(item, position + reach * u) - here) / reach, (displaced(item, position + reach * v) - here) / reach);
}
#endif

vec3 to_view(Item item, uvec4 vertex) {
    vec4 p = vec4(uintBitsToFloat(vertex.xyz), 1.0);
#ifdef DISPLACE
    p.xyz = displaced(item, p.xyz);
#endif
    return vec3(dot(item.rows[0], p), dot(item.rows[1], p), dot(item.rows[2], p));
}

vec3 corner_in_view(Item item, uint word, uint corner) {
    return to_view(item, texelFetch(pw_pool, vertex_address(item, word, corner)));
}

vec4 to_clip(vec3 p) {
    vec2 zw = pw_lens[1].xz * p.z + pw_lens[1].yw;
    return vec4(pw_lens[0].xy * p.xy + pw_lens[0].zw * zw.y, zw);
}

// Pixels from the target's centre, in homogeneous form: right also for a point behind the camera.
vec3 to_pixels(vec4 clip) { return vec3(clip.xy * pw_lens[2].xy, clip.w); }

// The line through two such points. Its dot product with a point is that point's distance from it, times w.
vec3 line_through(vec3 a, vec3 b) {
    vec3 line = cross(a, b - a);
    return line / max(length(line.xy), 1e-30);
}

void paint(Item item, uint word, int address) {
#ifdef PAINT
    if (!has(word, ELEMENT_PAINTED)) return;
    uvec4 texel = texelFetch(pw_pool, address + 1);
    vec4 color = unpack_color(texel.zw);
    pw_uv = uintBitsToFloat(texel.xy);
    if (has(item.flags, LOOK_PLAIN)) return;
    if (has(word, ELEMENT_OWN_COLOR)) {
        pw_color.rgb = vec3(1.0);
        pw_flags &= ~LOOK_TEXTURED;
    }
    pw_color *= color;
#endif
}

void identify(Item item, uint element) {
#ifdef IDS
    pw_id.y += texelFetch(pw_pool, item.address).x + element;
#endif
}

#if defined(NORMALS) || defined(ENCODED)
vec3 normal_in_view(Item item, uvec4 vertex) {
    vec3 n = unpack_normal(vertex.w);
#ifdef DISPLACE
    n = displaced_normal(item, uintBitsToFloat(vertex.xyz), n);
#endif
    // The cofactor matrix, scaled first so that very large and very small objects stay in range.
    vec3 largest = max(abs(item.rows[0].xyz), max(abs(item.rows[1].xyz), abs(item.rows[2].xyz)));
    float scale = 1.0 / max(largest.x, max(largest.y, largest.z));
    vec3 a = item.rows[0].xyz * scale, b = item.rows[1].xyz * scale, c = item.rows[2].xyz * scale;
    n = normalize(vec3(dot(cross(b, c), n), dot(cross(c, a), n), dot(cross(a, b), n)));
    return has(item.flags, LOOK_SWAPPED) ? -n : n;
}
#endif

#ifdef ENCODED
// On a face that is flat or a few pixels wide, lighting the corners gives the same picture for less work.
void finish_color(Item item, vec3 position, vec3 normal) {
    vec3 sight = pw_lens[1].z != 0.0 ? position : vec3(0, 0, -1);
    if (has(item.flags, LOOK_TWO_SIDED) && dot(normal, sight) > 0.0) normal = -normal;
    if (has(pw_flags, LOOK_LIT)) pw_color.rgb = shade(pw_color.rgb, normal);
    pw_color.rgb = to_srgb(pw_color.rgb);
    pw_flags = pw_flags & ~LOOK_LIT | LOOK_FINISHED;
}
#endif

#ifdef WIRES
// A distance from a line, times w, is linear over the triangle, so interpolation gives each fragment all three.
void measure_edges(Item item, uint word, uint corner, vec4 clip) {
    uint next = next_corner(corner);
    vec3 a = to_pixels(clip), b = to_pixels(to_clip(corner_in_view(item, word, next)));
    vec3 c = to_pixels(to_clip(corner_in_view(item, word, next_corner(next))));
    vec3 ab = b - a, ac = c - a, w = vec3(c.z, a.z, b.z);
    float area = dot(a, cross(ab, ac));
    // From here on, x is for the edge from this corner to the next, y for the one across, and z for the last.
    mat3x2 normals = mat3x2(cross(a, ab).xy, cross(b, ac - ab).xy, cross(ac, a).xy);
    vec3 lengths = vec3(length(normals[0]), length(normals[1]), length(normals[2])) + 1e-30;
    vec3 edges = (vec3(0.0, abs(area), 0.0) - sign(area) * a.z * (NUDGE * normals)) / lengths;

    // A wire fades as its face gets narrow across it. A large polygon's slivers are no sign of that.
    bool diagonals = has(item.flags, LOOK_DIAGONALS);
    vec3 room = has(word, ELEMENT_NGON) && !diagonals ? vec3(FAR_AWAY) : abs(area) / (lengths * abs(w) + 1e-30);
    float width = 2.0 * pw_radius, ample = min(3.0 * width + pw_lens[2].z, width + 5.0 * pw_lens[2].z);
    room = min(room, 2.0 * max(lengths.x, max(lengths.y, lengths.z)) / (a.z * a.z + 1e-30));
    vec3 strengths = mix(vec3(MIN_WIRE), vec3(1.0), clamp((room - width) / (ample - width), 0.0, 1.0));
    if (min(w.x, min(w.y, w.z)) <= 0.0) strengths = vec3(1.0);

    pw_edges = corner == 0U ? edges : corner == 1U ? edges.zxy : edges.yzx;
    pw_strengths = pw_wire.a * (corner == 0U ? strengths : corner == 1U ? strengths.zxy : strengths.yzx);
    uvec3 real = uvec3(word >> ELEMENT_EDGES_SHIFT) & uvec3(1U, 2U, 4U);
    if (!diagonals) pw_edges = mix(pw_edges, vec3(FAR_AWAY * clip.w), equal(real, uvec3(0U)));
}
#endif

#ifdef FACES
vec4 face_vertex(Item item) {
    uint word = element_word(item, item.triangle);
    uint corner = has(item.flags, LOOK_SWAPPED) && item.corner != 0U ? 3U - item.corner : item.corner;
    int address = vertex_address(item, word, corner);
    uvec4 vertex = texelFetch(pw_pool, address);
    vec3 position = to_view(item, vertex);
    vec4 clip = to_clip(position);
    identify(item, item.triangle);
    paint(item, word, address);
#ifdef NORMALS
    pw_normal = normal_in_view(item, vertex);
#endif
#ifdef ENCODED
    if (pw_run.x >> RUN_ADDRESS_BITS != 0U) finish_color(item, position, normal_in_view(item, vertex));
#endif
#ifdef POSITIONS
    pw_position = position;
#endif
#ifdef SURFACE
    pw_barycentric = vec3(equal(uvec3(corner), uvec3(0U, 1U, 2U)));
#endif
#ifdef WIRES
    measure_edges(item, word, corner, clip);
#endif
    return clip;
}
#endif

// The corners of a quad's two triangles, counter-clockwise, each coordinate 0 or 1.
vec2 quad_corner(Item item) {
    uint index = 3U * (item.triangle & 1U) + item.corner;
    return vec2(uvec2(0x16U, 0x34U) >> index & 1U);
}

#ifdef STROKES
// The part of a segment, from 0 to 1, that is past the near plane and near enough to the target for floats to place.
vec2 visible_span(vec4 a, vec4 b, float radius) {
    vec2 guard = 1.0 + (2.0 * radius + 4.0) / pw_lens[2].xy, span = vec2(0.0, 1.0);
    vec4 planes[5] = vec4[5](vec4(0, 0, 1, 1), vec4(1, 0, 0, guard.x), vec4(-1, 0, 0, guard.x), vec4(0, 1, 0, guard.y),
                             vec4(0, -1, 0, guard.y));
    for (int i = 0; i < 5; i++) {
        float from = dot(planes[i], a), to = dot(planes[i], b);
        if (from < 0.0) span.x = max(span.x, to < 0.0 ? 2.0 : from / (from - to));
        else if (to < 0.0) span.y = min(span.y, from / (from - to));
    }
    return span;
}

// How much normalised depth changes over as much distance as one pixel spans at that w.
float depth_per_pixel(float w) {
    float rate = abs(pw_lens[1].x * pw_lens[1].w - pw_lens[1].y * pw_lens[1].z) / w;
    return rate / (pw_lens[0].y * pw_lens[2].y);
}

// A rim lies in its face's plane, so it neither sinks into that face nor rises through one just in front of it.
float rim_slope(vec3 a, vec3 b, vec4 apex, vec3 line, float limit) {
    vec3 c = to_pixels(apex);
    vec2 along = b.xy - a.xy;
    float t = dot(c.xy - a.xy * c.z, along) / max(dot(along, along), 1e-12), height = dot(line, c);
    float rise = apex.z - a.z * c.z - t * (b.z - a.z);
    return abs(rise) < limit * abs(height) ? rise / height : limit * sign(rise * height);
}

vec4 stroke_vertex(Item item, bool is_rim) {
    uint element = item.triangle >> 1, word = element_word(item, element), form = pw_run.y >> RUN_FORM_SHIFT;
    uint first = pw_run.y >> RUN_EDGE_SHIFT & 3U, second = form == FORM_DOT ? first : next_corner(first);
    uint third = next_corner(next_corner(first));
    bool is_dot = form == FORM_DOT || (!is_rim && (word & 0xffffffU) == (word & 255U) * 0x010101U);
    is_rim = is_rim && !is_dot;
    vec4 stroke = record_numbers(item, RECORD_STROKE);
    float strength = float(pw_run.x >> RUN_ADDRESS_BITS) / float(RUN_FULL_STRENGTH);
    pw_radius = is_dot ? stroke.w : is_rim ? stroke.z * strength : stroke.z;

    vec3 from = corner_in_view(item, word, first), to = corner_in_view(item, word, second);
    vec4 apex = to_clip(corner_in_view(item, word, third)), clip_from = to_clip(from), clip_to = to_clip(to);
    vec2 span = visible_span(clip_from, clip_to, pw_radius), corner = quad_corner(item);
    if (span.x > span.y) return vec4(0, 0, 2, 1);
    vec4 a = mix(clip_from, clip_to, span.x), b = mix(clip_from, clip_to, span.y), end = corner.x > 0.5 ? b : a;
    vec3 pa = vec3(to_pixels(a).xy, a.z) / a.w, pb = vec3(to_pixels(b).xy, b.z) / b.w;
    float size = distance(pa.xy, pb.xy), reach = pw_radius + 0.05, t = corner.x > 0.5 ? span.y : span.x;
    vec2 along = size > 1e-3 ? (pb.xy - pa.xy) / size : vec2(1, 0), across = vec2(-along.y, along.x);
    vec3 line = vec3(across, -dot(across, pa.xy));

    bool outside_only = is_rim && has(item.flags, LOOK_WIRED), inner = is_rim && form == FORM_INNER;
    float inward = dot(line, to_pixels(apex)) < 0.0 ? -1.0 : 1.0;
    vec2 offset = (2.0 * corner - 1.0) * reach;
    if (inner && offset.y * inward < 0.0) offset.y = -0.05 * inward;
    if (inner && outside_only) offset.x = 0.0;
    vec2 aside = form == FORM_OUTSIDE ? -inward * (pw_radius - 0.1) * across : vec2(0.0);
    vec3 p = (corner.x > 0.5 ? pb : pa) + vec3(offset.x * along + offset.y * across + aside, 0.0);

    float pixel_depth = depth_per_pixel(end.w), limit = MAX_SLOPE * pixel_depth;
    if (is_rim) {
        p.z += (form == FORM_OUTSIDE ? 0.0 : offset.y * rim_slope(pa, pb, apex, line, limit)) - 0.05 * pixel_depth;
        p.z += offset.x * clamp((pb.z - pa.z) / max(size, 1e-3), -limit, limit) * size / (size + 1e-3);
    } else {
        p.z -= (pw_radius + 0.5) * pixel_depth; // As if it were round, so that it shows on a surface it lies on.
    }
    if (end.z <= end.w) p.z = clamp(p.z, -1.0, 1.0);

    pw_ends = vec4(pa.xy, pb.xy) + aside.xyxy + pw_lens[2].xyxy;
    if (outside_only) {
        vec3 here = vec3(p.xy, 1.0), c = to_pixels(apex);
        pw_edges = inward * end.w * vec3(dot(line, here), dot(line_through(to_pixels(clip_to), c), here),
                                         dot(line_through(c, to_pixels(clip_from)), here));
    }
    identify(item, element);
    paint(item, word, vertex_address(item, word, corner.x > 0.5 ? second : first));
    if (is_rim) {
        pw_color = unpack_color(texelFetch(pw_records, item.record + RECORD_STROKE).xy);
    } else if (!is_dot && apex != clip_from && apex.z > -apex.w && span.x == 0.0) {
        pw_joint = vec3(to_pixels(apex).xy / apex.w + pw_lens[2].xy, 1.0);
    }
    pw_flags &= ~(LOOK_LIT | LOOK_WIRED | LOOK_TEXTURED);
#ifdef POSITIONS
    pw_position = mix(from, to, t);
#endif
    return vec4(p.xy / pw_lens[2].xy, p.z, 1.0) * end.w;
}
#endif

#ifdef GLYPHS
// Glyphs lie among the records: a rectangle of the target, then one of the atlas. They take no part in jitter.
vec4 glyph_vertex(Item item) {
    int address = item.address + 2 * int(item.triangle >> 1);
    vec4 place = uintBitsToFloat(texelFetch(pw_records, address)), source = uintBitsToFloat(texelFetch(pw_records, address + 1));
    vec2 corner = quad_corner(item), pixel = place.xy + corner * place.zw - pw_lens[2].xy;
    pw_uv = source.xy + corner * source.zw;
#ifdef POSITIONS
    pw_position = vec3(item.rows[0].w, item.rows[1].w, item.rows[2].w);
    if (has(item.flags, LOOK_SCREEN)) pw_position.xy = pixel;
#endif
    return vec4(pixel / pw_lens[2].xy, 2.0 * record_numbers(item, RECORD_DEPTH).z - 1.0, 1.0);
}
#endif

void set_defaults(Item item, uvec4 main_texel, uint kind) {
    pw_color = unpack_color(main_texel.xy);
    pw_flags = item.flags | kind << LOOK_TAG_SHIFT;
#if defined(IDS)
    pw_id = uvec2(main_texel.w, main_texel.z >> LOOK_TAG_SHIFT << ID_KIND_SHIFT);
#elif defined(MASK)
    pw_id = uvec2(main_texel.w, texelFetch(pw_records, item.record + RECORD_MASK).x);
#endif
#ifdef NORMALS
    pw_normal = vec3(0, 0, 1);
#endif
#ifdef POSITIONS
    pw_position = vec3(0);
#endif
#ifdef SURFACE
    pw_barycentric = vec3(1, 0, 0);
#endif
#if defined(PAINT) || defined(GLYPHS)
    pw_uv = vec2(0);
#endif
#ifdef EDGES
    uvec4 stroke = texelFetch(pw_records, item.record + RECORD_STROKE);
    pw_edges = vec3(0);
    pw_radius = uintBitsToFloat(stroke.z);
#endif
#ifdef WIRES
    pw_strengths = vec3(0);
    pw_wire = unpack_color(stroke.xy); // In sRGB already if the batch is encoded.
#endif
#ifdef STROKES
    pw_ends = vec4(0);
    pw_joint = vec3(0);
#endif
#if defined(FLAT_DEPTH) || defined(TEXTURE)
    pw_depth = record_numbers(item, RECORD_DEPTH);
#endif
}

void main() {
    // gl_VertexID / 3, for numbers this small, without a division.
    uint vertex = uint(gl_VertexID), third = uint((float(gl_VertexID) + 0.5) * (1.0 / 3.0));
    uint along = pw_lens[2].w > 0.0 ? third : 0U, kind = pw_run.y >> RUN_KIND_SHIFT & 3U;
    Item item;
    item.address = int(pw_run.x & (1U << RUN_ADDRESS_BITS) - 1U);
    item.record = int(pw_run.y & (1U << RUN_RECORD_BITS) - 1U) * RECORD_TEXELS;
    uint last = (pw_run.y >> RUN_COUNT_SHIFT & 127U) - 1U;
    item.triangle = (pw_run.y >> RUN_FIRST_SHIFT & 127U) + min(along, last);
    item.corner = along > last ? 0U : vertex - 3U * third; // Triangles past the run's end collapse to a point.
    for (int i = 0; i < 3; i++) item.rows[i] = record_numbers(item, i);
    uvec4 main_texel = texelFetch(pw_records, item.record + RECORD_MAIN);
    item.flags = main_texel.z & LOOK_BITS;
    set_defaults(item, main_texel, kind);

    vec4 clip = vec4(0, 0, 2, 1);
#ifdef FACES
    if (kind == KIND_FACE) clip = face_vertex(item);
#endif
#ifdef STROKES
    if (kind == KIND_STROKE || kind == KIND_RIM) clip = stroke_vertex(item, kind == KIND_RIM);
#endif
#ifdef GLYPHS
    if (kind == KIND_GLYPH) clip = glyph_vertex(item);
#endif
    gl_Position = clip;
}
