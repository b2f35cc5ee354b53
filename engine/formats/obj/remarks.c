// The lines of an OBJ file that make no elements: comments, statements that are left out, and stray text.
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

// ZBrush lists its vertex colours in order, in comments, as eight hexadecimal digits each: a mask, red, green and blue.
static bool read_polypaint(PwObj *obj, const char *text) {
    text += strspn(text, " \t");
    for (size_t left = strspn(text, HEX_DIGITS); left >= 8; left -= 8, text += 8) {
        char digits[7] = {0};
        memcpy(digits, text + 2, 6);
        PwRgba color = __builtin_bswap32((uint32_t)strtoul(digits, NULL, 16) << 8 | UINT8_MAX);
        if (!pw_source_push(obj->lines.source, &obj->remarks.polypaint, color)) return false;
    }
    return true;
}

static bool read_comment(PwObj *obj) {
    if (pw_lines_is(&obj->lines, 0, "#mrgb"))
        return read_polypaint(obj, pw_lines_text(&obj->lines, 0) + strlen("#MRGB"));
    if (obj->vertices.count) return true; // Programs say who they are, and what unit they use, at the top.
    char *text = pw_lines_comment(&obj->lines);
    obj->remarks.is_ours |= strcmp(text, PW_OBJ_SIGNATURE) == 0;
    if (pw_reader_heed_comment(obj->reader, text)) pw_reader_keep_comment(obj->reader, "comment", text);
    free(text);
    return true;
}

// Closes the faces that were read under the group in force.
static void change_smoothing(PwObj *obj, double group) {
    PwObjRemarks *remarks = &obj->remarks;
    if (obj->faces.count > remarks->smoothing_from) {
        remarks->has_smoothing_seams |= remarks->smoothing_from && remarks->smoothing != remarks->earlier_smoothing;
        remarks->earlier_smoothing = remarks->smoothing;
        remarks->smoothing_from = obj->faces.count;
    }
    remarks->smoothing = group;
}

// A line that lost its keyword, or the blank after it. To pass over it would shift the numbers of all that follow.
static bool is_damaged_element(const PwLines *lines) {
    const char *text = pw_lines_text(lines, 0);
    size_t length = *text == 'f' ? 1 : *text != 'v' ? 0 : text[1] == 't' || text[1] == 'n' ? 2 : 1;
    bool is_glued = length && strspn(text + length, "0123456789.-,") > 0;
    if (!is_glued && (lines->tokens->kind == PW_TOKEN_WORD || lines->count < 3)) return false;
    for (uint32_t i = 1; i < lines->count; i++)
        if (lines->tokens[i].kind == PW_TOKEN_WORD) return false;
    return true;
}

static bool is_among(const PwLines *lines, const char *const *keywords) {
    while (*keywords && !pw_lines_is(lines, 0, *keywords)) keywords++;
    return *keywords != NULL;
}

#define IS_AMONG(lines, ...) is_among(lines, (const char *const[]){__VA_ARGS__, NULL})

bool pw_obj_read_remark(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    PwObjRemarks *remarks = &obj->remarks;
    const char *text = pw_lines_text(lines, 0);
    if (lines->tokens->kind == PW_TOKEN_COMMENT) return read_comment(obj);
    if (is_damaged_element(lines)) return pw_lines_expected(lines, 0, "an OBJ statement, such as 'v' or 'f'");
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_0123456789");
    if (pw_lines_is(lines, 0, "s"))
        change_smoothing(obj, lines->count < 2 ? 0 : pw_lines_is(lines, 1, "on") ? 1 : lines->tokens[1].number);
    else if (IS_AMONG(lines, "curv", "curv2", "surf"))
        pw_name_list_add(&remarks->curves, text, strcspn(text, " \t\r\n"));
    else if (IS_AMONG(lines, "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "vp"))
        return true; // These only describe the curves and surfaces.
    else if (lines->tokens->kind == PW_TOKEN_WORD && pw_is_blank(text[length]))
        pw_name_list_add(&remarks->statements, text, length);
    else
        pw_tally_line(&remarks->strays, pw_lines_offset(lines));
    return true;
}

bool pw_obj_settle_remarks(PwObj *obj) {
    PwReader *reader = obj->reader;
    PwObjRemarks *remarks = &obj->remarks;
    if (remarks->strays.count && !obj->vertices.count)
        return pw_source_fail_line(&reader->source, remarks->strays.first,
                                   "expected an OBJ statement, such as 'v' or 'f'");
    if (*remarks->curves.text && !obj->whole.ranges.count)
        return pw_source_fail(&reader->source, "free-form curves and surfaces are not supported; export polygons");
    obj->whole.has_spare_vertices = *remarks->curves.text; // Their control points.
    change_smoothing(obj, 0);
    pw_reader_warn_lines(reader, remarks->strays, "a line that is no OBJ statement is left out");
    pw_reader_warn_short_faces(reader, remarks->short_faces);
    pw_reader_leave_out(reader, "free-form curves and surfaces", &remarks->curves);
    pw_reader_leave_out(reader, "statements", &remarks->statements);
    if (remarks->has_smoothing_seams && !obj->normals.values.count)
        pw_reader_warn(reader, "smoothing groups are left out: crease_angle decides which edges are sharp");
    if (remarks->polypaint.count && remarks->polypaint.count != obj->vertices.count) {
        pw_reader_warn(reader, "the #MRGB colours are left out: there are %zu of them for %zu vertices",
                       remarks->polypaint.count, obj->vertices.count);
        remarks->polypaint.count = 0;
    }
    return true;
}
