/* SPIR-V has no `smooth`, and does not tell `invariant` from the pragma. Both matter to OpenGL's
 * linker, and the first to glShadeModel, so the importer is told of them:
 *
 *     smooth in vec4 gl_Color;     gets     OpDecorateString %gl_Color UserSemantic "gll_smooth"
 */
#include "source/glslang/link/declarations.h"
#include "source/glslang/mend/mend.h"

static const char *const qualifiers[] = {"smooth", "invariant"};

static const char *key_of(util_arena *arena, const char *qualifier, int length, const char *name)
{
    return gll_arena_format(arena, "%s %.*s", qualifier, length, name);
}

void gll_mend_find_qualifiers(util_arena *arena, const scan_token *tokens, util_map *stated)
{
    front_for_each_declaration (d, tokens) {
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

void gll_mend_qualifiers(spirv_module *module, const util_map *stated)
{
    spirv_stream out = emit_header(module);
    const uint32_t *rest = gll_mend_copy_decorations(module, &out);
    spirv_for_each_global (at, module) {
        if (spirv_op(at) != SpvOpVariable ||
            (at[3] != SpvStorageClassInput && at[3] != SpvStorageClassOutput))
            continue;
        const char *name = spirv_name_of(module, at[2]);
        for (size_t i = 0; i < UTIL_COUNT(qualifiers); i++) {
            const char *key = key_of(module->arena, qualifiers[i], (int)strlen(name), name);
            if (!gll_map_find(stated, key, strlen(key)))
                continue;
            EMIT(&out, SpvOpDecorateString, at[2], SpvDecorationUserSemantic);
            gll_emit_string(&out, gll_arena_format(module->arena, "gll_%s", qualifiers[i]));
        }
    }
    gll_emit_words(&out, (uint32_t)(module->end - rest), rest);
    *module = emit_read_back(&out);
}
