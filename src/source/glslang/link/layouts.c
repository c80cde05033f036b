/* A layout that one source states holds for the whole stage, but glslang parses each by itself. */
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"
#include "spirv/read/module.h"

/* ---- gl_FragCoord and gl_FragDepth ---- */

/* glslang's linker refuses sources that agree on these, so it never sees their redeclarations. */
static const struct {
    const char *word;
    SpvExecutionMode mode;
} modes[] = {
    {"origin_upper_left", SpvExecutionModeOriginUpperLeft},
    {"pixel_center_integer", SpvExecutionModePixelCenterInteger},
    {"depth_greater", SpvExecutionModeDepthGreater},
    {"depth_less", SpvExecutionModeDepthLess},
    {"depth_unchanged", SpvExecutionModeDepthUnchanged},
};

/* What the sources do with one built-in. */
typedef struct redeclared {
    const char *name;
    bool is_stated;
    uint32_t modes;
    const scan_token *bare_use; /* in a source that does not redeclare it */
} redeclared;

static _Noreturn void fail_to_match(front_files *files, const redeclared *r, const scan_token *at,
                                    const char *problem)
{
    gll_front_fail_link(files, at,
                        gll_arena_format(files->job->arena, "this shader %s %s, and another %s",
                                         at == r->bare_use ? "uses" : "redeclares", r->name,
                                         problem));
}

static const char *take_redeclarations(front_files *files, const char *text, redeclared *r)
{
    util_arena *arena = files->job->arena;
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    util_text out = {.arena = arena};
    scan_editor editor = {&out, text};
    front_for_each_declaration (d, tokens) {
        if (!scan_is(d.last - 1, r->name) || !gll_scan_is_any(d.last - 2, "vec4 float") ||
            !gll_front_find_outer(d, "in out varying"))
            continue;
        uint32_t stated = 0;
        for (const scan_token *token = d.first; token < d.last; token++) {
            for (size_t i = 0; i < UTIL_COUNT(modes); i++)
                stated |= (uint32_t)scan_is(token, modes[i].word) << modes[i].mode;
        }
        if (r->is_stated && stated != r->modes)
            fail_to_match(files, r, d.first, "gives it another layout");
        r->is_stated = true;
        r->modes = stated;
        gll_scan_replace(&editor, d.first, d.last, "");
    }
    for (; editor.copied == text && tokens->kind != SCAN_END && !r->bare_use; tokens++)
        r->bare_use = scan_is(tokens, r->name) ? tokens : NULL;
    gll_scan_copy_to(&editor, text + strlen(text));
    return gll_text_string(&out);
}

uint32_t gll_front_take_fragment_modes(front_files *files, const char **texts)
{
    redeclared built_ins[] = {{.name = "gl_FragCoord"}, {.name = "gl_FragDepth"}};
    uint32_t all = 0;
    for (redeclared *r = built_ins; r < built_ins + UTIL_COUNT(built_ins); r++) {
        for (size_t i = 0; i < files->input->source_count; i++)
            texts[i] = take_redeclarations(files, texts[i], r);
        if (r->is_stated && r->bare_use)
            fail_to_match(files, r, r->bare_use, "redeclares it");
        all |= r->modes;
    }
    return all;
}

/* ---- The size of a primitive, a patch or a work group ---- */

static const char *find_size(const front_files *files, const char *text)
{
    const char *words = "points lines lines_adjacency triangles triangles_adjacency vertices "
                        "local_size_x local_size_y local_size_z";
    const char *direction = files->input->stage == GLL_STAGE_TESS_CONTROL ? "out" : "in";
    front_for_each_declaration (d, gll_scan(files->job->arena, text, strlen(text))) {
        if (!scan_is(d.last - 1, direction))
            continue;
        for (const scan_token *token = d.first; token < d.last; token++) {
            if (gll_scan_is_any(token, words))
                return gll_front_spell(files->job->arena, d.first, d.last);
        }
    }
    return NULL;
}

const char **gll_front_share_size(const front_files *files, const char *const *texts)
{
    size_t count = files->input->source_count;
    const char *layout = NULL;
    for (size_t i = 0; i < count && !layout; i++)
        layout = find_size(files, texts[i]);
    if (!layout)
        return NULL;
    const char **results = UTIL_NEW_ARRAY(files->job->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        results[i] = find_size(files, texts[i])
                         ? texts[i]
                         : gll_arena_format(files->job->arena, "%s\n%s", layout, texts[i]);
    return results;
}
