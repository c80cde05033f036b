/* glslang has a number of its own for each gl_Max constant. For GLSL output, one becomes a uniform
 * of the same name, which the writer leaves to the driver:
 *
 *                                         uniform highp int glslLower_gl_MaxDrawBuffers;
 *     n = gl_MaxDrawBuffers;   becomes    n = glslLower_gl_MaxDrawBuffers;
 *
 * A limit that some constant expression needs stays a number in all its uses, which must agree. The
 * exception is `out vec4 c[gl_MaxDrawBuffers]`: no driver has as many as glslang, so the writer
 * knows that length for what it is, in a shader that declares the uniform.
 */
#include "source/glslang/calls.h"
#include "source/glslang/legacy.h"

/* What every driver has. With more outputs than its own, a shader would not compile. */
enum { DRAW_BUFFERS = 8, ES_DRAW_BUFFERS = 4 };

static bool is_limit(const scan_token *word)
{
    return word->kind == SCAN_WORD && !word->in_directive &&
           (scan_starts_with(word, "gl_Max") || scan_starts_with(word, "gl_Min"));
}

/* Whether the limit is the length of a global output that is only ever indexed. ES takes no varying
 * index there, and the choice that replaces one would name every element. */
static bool is_open_length(const scan_token *tokens, const scan_token *limit, bool is_for_es)
{
    if (!scan_is(limit, "gl_MaxDrawBuffers") || !scan_is(limit - 1, "[") ||
        !scan_is(limit + 1, "]") || !scan_is(limit + 2, ";") || limit - tokens < 5 ||
        !(scan_is(limit - 4, "out") || scan_is(limit - 5, "out")))
        return false;
    const scan_token *name = limit - 2;
    for (const scan_token *use = limit; use->kind != SCAN_END; use++) {
        if (use->length != name->length || memcmp(use->text, name->text, name->length) != 0)
            continue;
        if (!scan_is(use + 1, "[") ||
            (is_for_es && (use[2].kind != SCAN_NUMBER || !scan_is(use + 3, "]"))))
            return false;
    }
    return true;
}

/* Only one output can have that length, so the first of the limit's uses is tried. */
static const scan_token *find_open_length(const scan_token *tokens, bool is_for_es)
{
    scan_for_each (token, tokens) {
        if (scan_is(token, "gl_MaxDrawBuffers"))
            return is_open_length(tokens, token, is_for_es) ? token : NULL;
    }
    return NULL;
}

/* In a global declaration, between brackets, or in a statement with one of a few words. */
static util_map find_constant_uses(util_arena *arena, const scan_token *tokens,
                                   const scan_token *open_length)
{
    util_map needed = {0};
    unsigned braces = 0, brackets = 0;
    bool is_constant = false;
    scan_for_each (token, tokens) {
        braces += scan_is(token, "{") - scan_is(token, "}");
        brackets += scan_is(token, "[") - scan_is(token, "]");
        is_constant = gll_scan_is_any(token, "const case layout struct") ||
                      (is_constant && !scan_is(token, ";"));
        if (is_limit(token) && token != open_length && (braces == 0 || brackets > 0 || is_constant))
            *scan_entry(arena, &needed, token) = (void *)token;
    }
    return needed;
}

const char *gll_front_leave_limits(util_arena *arena, const char *text, bool is_for_es)
{
    if (!strstr(text, "gl_M"))
        return text;
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    const scan_token *open_length = find_open_length(tokens, is_for_es);
    util_map constants = find_constant_uses(arena, tokens, open_length), declared = {0};
    util_text declarations = {.arena = arena}, body = {.arena = arena};
    scan_editor editor = {&body, text};
    scan_for_each (token, tokens) {
        if (!is_limit(token))
            continue;
        bool is_number = scan_find(&constants, token);
        if (is_number && !scan_is(token, "gl_MaxDrawBuffers"))
            continue;
        const char *name = gll_arena_format(arena, FRONT_RENAMED "%.*s", SCAN_TEXT(token));
        if (is_number || token != open_length)
            gll_scan_replace(&editor, token, token, name);
        if (scan_find(&declared, token))
            continue;
        *scan_entry(arena, &declared, token) = (void *)token;
        if (is_number)
            gll_text_format(&declarations, "const highp int %s = %u;\n", name,
                            is_for_es ? ES_DRAW_BUFFERS : DRAW_BUFFERS);
        else
            gll_text_format(&declarations, "uniform highp %s %s;\n",
                            scan_starts_with(token, "gl_MaxComputeWorkGroup") ? "ivec3" : "int",
                            name);
    }
    gll_scan_copy_to(&editor, text + strlen(text));
    util_put_bytes(&declarations, body.bytes, body.size);
    return gll_text_string(&declarations);
}
