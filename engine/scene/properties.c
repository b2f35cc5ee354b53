// The table of object properties.
#include "scene/properties.h"

#include <stddef.h>

#define FIELD(field, kind) .name = #field, .type = PW_TYPE_##kind, .offset = offsetof(PwProps, field)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define RANGE(from, usual, to) .low = (from), .initial.single = (usual), .high = (to)
#define AXIS(axis, bit)                                                                                                \
    .name = #axis, .type = PW_TYPE_DOUBLE, .offset = offsetof(PwProps, position.axis), .low = -1e15, .high = 1e15,     \
    .part_of_position = (bit)
#define STYLES CHOICES("solid", "wire", "solid_wire", "hidden_line", "points")

const PwProperty pw_properties[] = {
    {FIELD(name, STRING), .doc = "What pw.find looks for, and what a reload knows the object by."},
    {FIELD(parent, OBJECT), .affects_bounds = true,
     .doc = "The object that this one moves, hides and is removed with."},
    {FIELD(mesh, MESH), .affects_bounds = true, .doc = "The shape. An object with neither mesh nor text is a group."},
    {FIELD(position, VECTOR), .affects_bounds = true, .doc = "Where the object's origin lies, in its parent's frame."},
    {FIELD(data, DATA), .doc = "Whatever the script wants to keep with the object."},
    {FIELD(tags, TAGS), .doc = "Names that handlers, bindings, pw.all and picks can select by."},
    {AXIS(x, 1), .doc = "The first number of position."},
    {AXIS(y, 2), .doc = "The second number of position."},
    {AXIS(z, 4), .doc = "The third number of position."},
    {FIELD(rotation, ROTATION), .affects_bounds = true,
     .doc = "Degrees about the parent's X axis, then its Y, then its Z. A single number turns about Z."},
    {FIELD(scale, SCALE), .affects_bounds = true, .initial.vector = {{1, 1, 1}},
     .doc = "One factor, or one for each axis. A negative one mirrors."},
    {FIELD(space, CHOICE), .affects_bounds = true, CHOICES("world", "screen"), .inherited = true,
     .doc = "A screen object is placed in window points, y down, and drawn unlit over the world."},
    {FIELD(layer, FLOAT), RANGE(-1e7, 0, 1e7),
     .doc = "Settles what depth leaves open: the higher layer is on top, and within a layer the newer object."},
    {FIELD(visible, BOOLEAN), .affects_bounds = true, .initial.byte = true, .inherited = true,
     .doc = "A hidden object is neither drawn nor picked."},
    {FIELD(lit, BOOLEAN), .initial.byte = true, .doc = "Without light, every pixel has exactly the given colour."},
    {FIELD(color, COLOR), .initial.color = {0.8F, 0.8F, 0.82F, 1},
     .doc = "Of faces, lines, points and text. With an alpha of 0 nothing is drawn or picked."},
    {FIELD(texture, TEXTURE), .doc = "An image, laid on by the mesh's uvs and multiplied by the colour."},
    {FIELD(alpha_mode, CHOICE), CHOICES("auto", "opaque", "mask", "blend"),
     .doc = "Whether alpha is ignored, cuts holes or blends. Left to itself, it follows the colours and the texture."},
    {FIELD(alpha_cutoff, FLOAT), RANGE(0, 0.5F, 1), .doc = "Under a mask, a pixel with less alpha is a hole."},
    {FIELD(pick, CHOICE), CHOICES("true", "block", "false"),
     .doc = "A blocker stops picks without being hit. With false, picks go through it and its children."},
    {FIELD(style, CHOICE), STYLES, .doc = "Faces, edges, both, the edges that faces don't hide, or vertices."},
    {FIELD(edges, CHOICE), CHOICES("polygon", "triangle", "feature"),
     .doc = "Which edges wires follow: those of the faces, of their triangles, or only borders and creases."},
    {FIELD(crease_angle, FLOAT), RANGE(0, 30, 180),
     .doc = "Faces that meet at more degrees than this form a crease: a feature edge, shaded sharp."},
    {FIELD(wire_color, OPTIONAL_COLOR), .doc = "The colour of wires. Without one, the style chooses."},
    {FIELD(wire_width, FLOAT), RANGE(0, 1, 1000), .doc = "Of wires and lines, in points at any distance."},
    {FIELD(point_size, FLOAT), RANGE(0, 4, 1000), .doc = "The diameter of points, in points at any distance."},
    {FIELD(cull, CHOICE), CHOICES("none", "back", "front", "both"), .doc = "Which faces are left out, edges and all."},
    {FIELD(winding, CHOICE), CHOICES("ccw", "cw"), .doc = "Which way a face's corners run when seen from the front."},
    {FIELD(back_color, OPTIONAL_COLOR),
     .doc = "Of back faces, where a transparent one leaves their edges; or of a plate behind a label."},
    {FIELD(back_style, CHOICE), STYLES, .initial.byte = PW_STYLE_UNSET, .doc = "Another style for back faces."},
    {FIELD(depth_test, CHOICE), CHOICES("lequal", "less", "equal", "greater", "gequal", "notequal", "always", "never"),
     .doc = "How a pixel's depth must compare with what is there. An object with another test is drawn last."},
    {FIELD(depth_write, BOOLEAN), .initial.byte = true,
     .doc = "With false the object hides nothing by its depth, and is drawn last."},
    {FIELD(fixed_size, BOOLEAN), .affects_bounds = true,
     .doc = "Takes scale as window points, so that the size is the same at any distance."},
    {FIELD(outline, EFFECT), .inherited = true, .doc = "A line around what shows of the object."},
    {FIELD(glow, EFFECT), .inherited = true, .doc = "A halo around what shows of the object."},
    {FIELD(highlight, EFFECT), .inherited = true, .passing = true,
     .doc = "An outline for tools, such as the selection's. It is never undone, saved or cloned."},
    {FIELD(clip, CLIP), .inherited = true,
     .doc = "Up to six planes in the world. Each cuts away the side that its normal points to."},
    {FIELD(shader, SHADER), .doc = "GLSL that moves vertices or colours the surface."},
    {FIELD(uniforms, UNIFORMS), .doc = "The values of the shader's uniforms, by name."},
    {FIELD(text, STRING), .affects_bounds = true, .doc = "A UTF-8 label at the object's position."},
    {FIELD(font, CHOICE), CHOICES("sans", "mono"), .doc = "The label's typeface."},
    {FIELD(font_size, FLOAT), RANGE(0.5, 14, 2000), .doc = "The label's size in points."},
    {FIELD(align, CHOICE),
     CHOICES("top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"),
     .doc = "The spot of the label's box that lies at the position."},
    {FIELD(tooltip, TOOLTIP), .doc = "What shows beside a resting pointer: text, or a function from a Hit to text."},
    {FIELD(draggable, CHOICE), CHOICES("false", "true", "x", "y", "z", "xy", "xz", "yz"),
     .doc = "Lets the pointer move the object: across the view, along an axis or in a plane."},
    {FIELD(cursor, CHOICE),
     CHOICES("auto", "arrow", "hand", "crosshair", "text", "move", "resize_x", "resize_y", "none"),
     .doc = "The pointer's shape over the object and its children, in place of the window's."},
    {FIELD(transient, BOOLEAN), .inherited = true, .doc = "Marks a preview or a handle: undo and pw.save pass it by."},
    {FIELD(overlay, BOOLEAN), .affects_bounds = true, .inherited = true,
     .doc = "Marks part of a tool: transient, and left out of lists, counts, bounds and framing too."},
    {0},
};

_Static_assert(PW_COUNT(pw_properties) <= PW_MAX_PROPERTIES, "sets of properties are 64-bit masks");
