#include "gpu/target.h"

#include "gpu/counts.h"

#include <assert.h>
#include <glad/gl.h>

enum { VIEWPORT_MARGIN = 768 };

static bool attach(unsigned *framebuffer, unsigned color, unsigned depth) {
    glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    return color && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static PwTexture new_texture(const PwTargetDesc *desc, PwFormat format) {
    return desc->samples ? pw_texture_new_multisampled(format, desc->width, desc->height, desc->samples)
                         : pw_texture_new(format, desc->width, desc->height, NULL);
}

bool pw_target_ensure(PwTarget *target, const PwTargetDesc *desc, PwError *err) {
    assert(!desc->with_depth || !desc->depth_of);
    if (target->color.width == desc->width && target->color.height == desc->height) return true;
    pw_target_free(target);
    GLint most[2];
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, most);
    target->margin = PW_MIN(VIEWPORT_MARGIN, PW_MIN(most[0] - desc->width, most[1] - desc->height) / 2);
    target->color = new_texture(desc, desc->format);
    target->samples = desc->samples;
    target->owns_depth = desc->with_depth;
    if (desc->with_depth) target->depth = new_texture(desc, PW_FORMAT_DEPTH);
    if (desc->depth_of) target->depth = desc->depth_of->depth;
    if ((!desc->with_depth || (target->depth.name && attach(&target->color_framebuffer, target->color.name, 0))) &&
        attach(&target->framebuffer, target->color.name, target->depth.name))
        return true;
    pw_target_free(target);
    return pw_fail(err, "not enough graphics memory for a picture of %d x %d pixels", desc->width, desc->height);
}

void pw_target_free(PwTarget *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteFramebuffers(1, &target->color_framebuffer);
    pw_texture_free(&target->color);
    if (target->owns_depth) pw_texture_free(&target->depth);
    *target = (PwTarget){0};
}

static void begin(const PwTarget *target, unsigned framebuffer, PwRect region) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    (target->samples ? glEnable : glDisable)(GL_MULTISAMPLE);
    int margin = target->margin;
    glViewport(-margin, -margin, target->color.width + 2 * margin, target->color.height + 2 * margin);
    glEnable(GL_SCISSOR_TEST);
    glScissor(region.x0, region.y0, pw_rect_width(region), pw_rect_height(region));
}

void pw_target_begin(const PwTarget *target, PwRect region) { begin(target, target->framebuffer, region); }

void pw_target_begin_color(const PwTarget *target, PwRect region) {
    begin(target, target->owns_depth ? target->color_framebuffer : target->framebuffer, region);
}

void pw_target_clear(const PwTarget *target, const float color[4]) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_FRAMEBUFFER_SRGB);
    if (pw_format_is_integer(target->color.format))
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    else
        glClearBufferfv(GL_COLOR, 0, color);
    glDepthMask(GL_TRUE);
    if (target->owns_depth) glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){1});
}

static void blit(const PwTarget *from, const PwTarget *to, PwRect region, int x, int y, GLbitfield what) {
    if (pw_rect_is_empty(region)) return;
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to ? to->framebuffer : 0);
    glBlitFramebuffer(region.x0, region.y0, region.x1, region.y1, region.x0 + x, region.y0 + y, region.x1 + x,
                      region.y1 + y, what, GL_NEAREST);
}

void pw_target_copy(const PwTarget *from, const PwTarget *to, PwRect region, int x, int y) {
    // Between two sRGB targets the conversions cancel out, and only with them on does Mesa see a plain copy.
    (to ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
    blit(from, to, region, x, y, GL_COLOR_BUFFER_BIT);
}

void pw_target_copy_depth(const PwTarget *from, const PwTarget *to, PwRect region) {
    blit(from, to, region, 0, 0, GL_DEPTH_BUFFER_BIT);
}

void pw_target_pack(const PwTarget *target, bool depth, PwRect region, void *first, int stride) {
    assert(target->framebuffer && !target->samples && region.x0 >= 0 && region.y0 >= 0 &&
           region.x1 <= target->color.width && region.y1 <= target->color.height);
    GLenum layout, type;
    pw_format_layout(depth ? PW_FORMAT_DEPTH : target->color.format, &layout, &type);
    glDisable(GL_FRAMEBUFFER_SRGB); // Or else some drivers convert what is read.
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, stride);
    glReadPixels(region.x0, region.y0, pw_rect_width(region), pw_rect_height(region), layout, type, first);
}

void pw_target_read(const PwTarget *target, bool depth, PwRect region, void *first, int stride) {
    pw_gl_counts.waits++;
    pw_target_pack(target, depth, region, first, stride);
}
