/* Takes the members that only the compatibility profile has out of gl_PerVertex.
 *
 *     in gl_PerVertex { vec4 gl_Position; vec4 gl_FrontColor; } gl_in[];
 *     ... gl_in[i].gl_FrontColor ...
 * becomes
 *     in vec4 gl_FrontColorIn[]; in gl_PerVertex { vec4 gl_Position; } gl_in[];
 *     ... gl_FrontColorIn[i] ...
 */
#include "source/glslang/edits.h"
#include "source/glslang/legacy.h"
#include "source/glslang/link/declarations.h"

static bool is_legacy_member(const scan_token *word)
{
    return gll_scan_is_any(word, LEGACY_COLORS " gl_ClipVertex gl_TexCoord gl_FogFragCoord");
}

static void split_block(front_edits *e, front_declaration block, const scan_token *open)
{
    const scan_token *close = gll_front_closing(open);
    bool is_input = gll_front_find_outer(block, "in"), keeps_some = false;
    const char *suffix = is_input ? "In[]" : scan_is(close + 1, "gl_out") ? "[]" : "";
    util_text moved = {.arena = e->arena};
    front_for_each_declaration (member, open + 1) {
        if (member.last > close)
            break;
        const scan_token *name = member.first;
        while (name < member.last && !is_legacy_member(name))
            name++;
        keeps_some |= name == member.last;
        if (name == member.last)
            continue;
        gll_text_format(&moved, "%s %s%s%s ", is_input ? "in" : "out",
                        gll_front_spell(e->arena, member.first, name), suffix,
                        gll_front_spell(e->arena, name + 1, member.last));
        gll_front_edit(e, member.first, member.last, "");
    }
    if (moved.size == 0)
        return;
    if (keeps_some)
        util_put_bytes(&moved, block.first->text, block.first->length);
    gll_front_edit(e, block.first, keeps_some ? block.first : block.last, gll_text_string(&moved));
}

static void rewrite_access(front_edits *e, const scan_token *array)
{
    const scan_token *member = gll_front_closing(array + 1) + 2;
    if (!scan_is(member - 1, ".") || !is_legacy_member(member))
        return;
    const char *name = gll_arena_format(e->arena, "%.*s%s", SCAN_TEXT(member),
                                        scan_is(array, "gl_in") ? "In" : "");
    gll_front_edit(e, array, array, name);
    gll_front_edit(e, member - 1, member, "");
}

const char *gll_front_split_per_vertex(util_arena *arena, const char *text,
                                       const scan_token *tokens)
{
    bool has_block = false, has_legacy = false;
    scan_for_each (token, tokens) {
        if (scan_starts_with(token, "gl_")) {
            has_block |= gll_scan_is_any(token, "gl_PerVertex gl_in gl_out");
            has_legacy |= is_legacy_member(token);
        }
    }
    if (!has_block || !has_legacy)
        return NULL;

    front_edits e = gll_front_start_edits(arena, tokens);
    front_for_each_declaration (d, tokens) {
        const scan_token *name = gll_front_find_outer(d, "gl_PerVertex");
        if (name && scan_is(name + 1, "{"))
            split_block(&e, d, name + 1);
    }
    scan_for_each (token, tokens) {
        if (gll_scan_is_any(token, "gl_in gl_out") && scan_is(token + 1, "["))
            rewrite_access(&e, token);
    }
    return gll_front_apply_edits(&e, text);
}
