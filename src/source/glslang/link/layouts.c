/* A layout that one source states holds for the whole stage, but glslang parses each by itself. So
 * the others get a copy:
 *
 *     layout(vertices = 3) out;                     layout(vertices = 3) out;
 *     -------------------------------     become    ---------------------------------------------
 *     void f() { gl_out[i]... }                     layout(vertices = 3) out; void f() { ... }
 */
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"

typedef bool declaration_test(front_declaration d, gll_stage stage);

/* Null for a source that has such a declaration itself, and for all if none has. */
static const char **share(const front_files *files, const scan_token *const *sources,
                          declaration_test *is_wanted)
{
    util_arena *arena = files->job->arena;
    size_t count = files->input->source_count;
    const char *shared = NULL, **copies = UTIL_NEW_ARRAY(arena, const char *, count);
    bool *has_own = UTIL_NEW_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        front_for_each_declaration (d, sources[i]) {
            if (!has_own[i] && is_wanted(d, files->input->stage)) {
                has_own[i] = true;
                shared = gll_front_spell(arena, d.first, d.last);
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        copies[i] = has_own[i] ? NULL : shared;
    return copies;
}

static bool redeclares_frag_coord(front_declaration d, gll_stage stage)
{
    return stage == GLL_STAGE_FRAGMENT && scan_is(d.last - 1, "gl_FragCoord") &&
           scan_is(d.last - 2, "vec4");
}

const char **gll_front_share_frag_coord(front_files *files, const scan_token *const *sources)
{
    const char **copies = share(files, sources, redeclares_frag_coord);
    for (size_t i = 0; i < files->input->source_count; i++) {
        for (const scan_token *token = sources[i]; copies[i] && token->kind != SCAN_END; token++) {
            if (scan_is(token, "gl_FragCoord"))
                gll_front_fail_link(files, token,
                                    "gl_FragCoord redeclarations must match across shaders, and "
                                    "this one uses it without any");
        }
    }
    return copies;
}

static bool states_vertex_count(front_declaration d, gll_stage stage)
{
    bool is_geometry = stage == GLL_STAGE_GEOMETRY;
    if (!scan_is(d.last - 1, is_geometry ? "in" : "out"))
        return false;
    const char *words =
        is_geometry ? "points lines lines_adjacency triangles triangles_adjacency" : "vertices";
    for (const scan_token *token = d.first; token < d.last; token++) {
        if (gll_scan_is_any(token, words))
            return true;
    }
    return false;
}

const char **gll_front_share_vertex_count(front_files *files, const scan_token *const *sources)
{
    return share(files, sources, states_vertex_count);
}
