/* SPIR-V has no `smooth`, and does not tell `invariant` from the pragma. Both matter to OpenGL's
 * linker, and the first to glShadeModel, so the importer is told of them:
 *
 *     smooth in vec4 gl_Color;     gets     OpDecorateString %gl_Color UserSemantic "gll_smooth"
 *
 * Likewise of a gl_PerVertex that is redeclared, and of the uints that stand for a block's bools.
 */
#include "source/glslang/link/declarations.h"
#include "source/glslang/mend/mend.h"

static const char *const qualifiers[] = {"smooth", "invariant"};

static const char *key_of(util_arena *arena, const char *qualifier, int length, const char *name)
{
    return gll_arena_format(arena, "%s %.*s", qualifier, length, name);
}

static const char *per_vertex_key(bool is_output)
{
    return is_output ? "out gl_PerVertex" : "in gl_PerVertex";
}

void gll_mend_find_qualifiers(util_arena *arena, const scan_token *tokens, util_map *stated)
{
    front_for_each_declaration (d, tokens) {
        if (gll_front_find_outer(d, "gl_PerVertex")) {
            const char *key = per_vertex_key(!gll_front_find_outer(d, "in"));
            *gll_map_entry(arena, stated, key, strlen(key)) = stated;
        }
        for (size_t i = 0; i < UTIL_COUNT(qualifiers); i++) {
            if (!gll_front_find_outer(d, qualifiers[i]))
                continue;
            front_for_each_outer (token, d) {
                if (token->kind != SCAN_WORD || !gll_scan_is_any(token + 1, "; , ["))
                    continue;
                const char *key = key_of(arena, qualifiers[i], SCAN_TEXT(token));
                *gll_map_entry(arena, stated, key, strlen(key)) = stated;
            }
        }
    }
}

static bool has(const util_map *set, const char *key)
{
    return gll_map_find(set, key, strlen(key));
}

static void mark(spirv_stream *out, uint32_t id, const char *semantic)
{
    EMIT(out, SpvOpDecorateString, id, SpvDecorationUserSemantic);
    gll_emit_string(out, semantic);
}

static void mark_varying(spirv_stream *out, const spirv_module *module, const uint32_t *variable,
                         const util_map *stated)
{
    const char *name = spirv_name_of(module, variable[2]);
    for (size_t i = 0; i < UTIL_COUNT(qualifiers); i++) {
        if (has(stated, key_of(module->arena, qualifiers[i], (int)strlen(name), name)))
            mark(out, variable[2], gll_arena_format(module->arena, "gll_%s", qualifiers[i]));
    }
    const char *type = spirv_name_of(module, gll_spirv_innermost_type(module, variable)[1]);
    if (!strcmp(type, "gl_PerVertex") &&
        has(stated, per_vertex_key(variable[3] == SpvStorageClassOutput)))
        mark(out, variable[2], "gll_redeclared");
}

static void mark_bool(spirv_stream *out, const spirv_module *module, const uint32_t *member_name,
                      const util_map *bool_members)
{
    const char *owner = spirv_name_of(module, member_name[1]);
    if (!has(bool_members,
             gll_arena_format(module->arena, "%s.%s", owner, (const char *)(member_name + 3))))
        return;
    EMIT(out, SpvOpMemberDecorateString, member_name[1], member_name[2], SpvDecorationUserSemantic);
    gll_emit_string(out, "gll_bool");
}

void gll_mend_qualifiers(spirv_module *module, const util_map *stated, const util_map *bool_members)
{
    spirv_stream out = emit_header(module);
    const uint32_t *rest = gll_mend_copy_decorations(module, &out);
    spirv_for_each_global (at, module) {
        if (spirv_op(at) == SpvOpMemberName && bool_members->count > 0)
            mark_bool(&out, module, at, bool_members);
        if (spirv_op(at) == SpvOpVariable &&
            (at[3] == SpvStorageClassInput || at[3] == SpvStorageClassOutput))
            mark_varying(&out, module, at, stated);
    }
    gll_emit_words(&out, (uint32_t)(module->end - rest), rest);
    *module = emit_read_back(&out);
}
