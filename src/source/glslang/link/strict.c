/* The declarations that OpenGL demands of a stage, and of which SPIR-V shows no lack. */
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"

void gll_front_fail_link(front_files *files, const scan_token *token, const char *cause)
{
    files->position = (front_position){0};
    if (token)
        gll_front_go_to(files, token);
    gll_front_fail(files, GLL_ERROR_INVALID, GLL_GLSL_LINK_ERROR "the stage: %s", cause);
}

static void require_group_size(front_files *files, const scan_token *const *sources)
{
    for (size_t i = 0; i < files->input->source_count; i++) {
        scan_for_each (token, sources[i]) {
            if (scan_starts_with(token, "local_size_"))
                return;
        }
    }
    gll_front_fail_link(files, NULL, "no compute shader states the size of the work group");
}

/* GLSL 4.60, 7.1. */
static void require_per_vertex(front_files *files, const scan_token *source)
{
    bool has_input = false, has_output = false;
    front_for_each_declaration (d, source) {
        if (gll_front_find_outer(d, "gl_PerVertex"))
            *(gll_front_find_outer(d, "in") ? &has_input : &has_output) = true;
    }
    scan_for_each (token, source) {
        if (!has_input && scan_is(token, "gl_in"))
            gll_front_fail_link(files, token, "a separable program must redeclare in gl_PerVertex");
        if (!has_output && !scan_is(token - 1, ".") && !gll_scan_is_declared(token) &&
            gll_scan_is_any(token, "gl_out gl_Position gl_PointSize gl_ClipDistance "
                                   "gl_CullDistance"))
            gll_front_fail_link(files, token,
                                "a separable program must redeclare out gl_PerVertex");
    }
}

/* The words that stand before an index. */
static util_map find_indexed(front_files *files, const scan_token *const *sources)
{
    util_map words = {0};
    for (size_t i = 0; i < files->input->source_count; i++) {
        scan_for_each (token, sources[i]) {
            if (token->kind == SCAN_WORD && scan_is(token + 1, "[") && !scan_is(token + 2, "]"))
                *scan_entry(files->job->arena, &words, token) = files;
        }
    }
    return words;
}

/* GLSL 4.60, 4.1.9: but for a buffer's last member, an array needs a size or a use to give one. */
static void require_sizes(front_files *files, front_declaration block, const util_map *indexed)
{
    const scan_token *open = gll_front_find_outer(block, "{");
    const scan_token *close = open ? gll_front_closing(open) : NULL;
    for (const scan_token *token = open; token != close; token++) {
        if (token->kind != SCAN_WORD || !scan_is(token + 1, "[") || !scan_is(token + 2, "]"))
            continue;
        const scan_token *name = token[3].kind == SCAN_WORD ? token + 3 : token; /* `vec4[] name` */
        const scan_token *end = gll_front_next_declaration(token).last;
        bool is_last = !gll_front_find_outer((front_declaration){token, end}, ",") &&
                       gll_front_next_declaration(end + 1).first == close;
        if (!is_last && !scan_find(indexed, name))
            gll_front_fail_link(
                files, name,
                gll_arena_format(files->job->arena,
                                 "'%.*s' has no size, and is not its block's last member",
                                 SCAN_TEXT(name)));
    }
}

static void require_member_sizes(front_files *files, const scan_token *const *sources)
{
    util_map indexed = find_indexed(files, sources);
    for (size_t i = 0; i < files->input->source_count; i++) {
        front_for_each_declaration (d, sources[i]) {
            if (gll_front_find_outer(d, "buffer"))
                require_sizes(files, d, &indexed);
        }
    }
}

void gll_front_check_declared(front_files *files, scan_version version,
                              const scan_token *const *sources)
{
    const gll_glsl_input *input = files->input;
    if (input->flags & GLL_GLSL_STRICT && input->stage == GLL_STAGE_COMPUTE)
        require_group_size(files, sources);
    if (input->flags & GLL_GLSL_STRICT)
        require_member_sizes(files, sources);
    if (input->flags & GLL_GLSL_SEPARABLE && input->stage < GLL_STAGE_FRAGMENT && !version.es &&
        version.number >= 150) {
        for (size_t i = 0; i < input->source_count; i++)
            require_per_vertex(files, sources[i]);
    }
}
