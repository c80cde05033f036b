/* Completes a Shadertoy shader, which has a mainImage in place of main and declares none of the
 * site's uniforms. The site lets its user choose each channel's type, so we have to guess. */
#include "source/glslang/language.h"

static const char prologue[] =
    "precision highp float;\n"
    "precision highp int;\n"
    "precision highp sampler3D;\n"
    "#define HW_PERFORMANCE 1\n"
    "uniform vec3 iResolution, iChannelResolution[4];\n"
    "uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];\n"
    "uniform int iFrame;\n"
    "uniform vec4 iMouse, iDate;\n"
    "out vec4 shadertoy_colour;\n"
    "void mainImage(out vec4, in vec2);\n"
    "void main() {\n"
    "    mainImage(shadertoy_colour, gl_FragCoord.xy);\n"
    "    shadertoy_colour.a = 1.0;\n"
    "}\n"
    "#line 1\n";

front_shadertoy gll_front_detect_shadertoy(const scan_token *tokens)
{
    bool has_main = false, has_main_image = false;
    int conditions = 0;
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_DIRECTIVE)
            conditions += scan_starts_with(token + 1, "if") - scan_is(token + 1, "endif");
        bool is_main = scan_is(token, "void") && scan_is(token + 1, "main");
        if (is_main && conditions == 0)
            return SHADERTOY_NO;
        has_main |= is_main;
        has_main_image |= scan_is(token, "mainImage") &&
                          (scan_is(token + 1, "(") || scan_is_directive(token - 2, "define"));
    }
    return !has_main_image ? SHADERTOY_NO : has_main ? SHADERTOY_PERHAPS : SHADERTOY_YES;
}

static bool mentions(const scan_token *tokens, const char *name)
{
    scan_for_each (token, tokens)
        if (scan_is(token, name))
            return true;
    return false;
}

/* The guess has a digit for each channel that is mentioned. Returns whether it has no more. */
static bool declare_channels(util_text *out, const scan_token *tokens, unsigned guess)
{
    static const char *const types[] = {"sampler2D", "samplerCube", "sampler3D"};
    static const char *const names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    for (unsigned channel = 0; channel < UTIL_COUNT(names); channel++) {
        unsigned choices = mentions(tokens, names[channel]) ? UTIL_COUNT(types) : 1;
        util_put(out, gll_arena_format(out->arena,
                                       "#ifndef GLL_CHANNEL%u\n"
                                       "#define GLL_CHANNEL%u %s\n"
                                       "#endif\n"
                                       "uniform highp GLL_CHANNEL%u %s;\n",
                                       channel, channel, types[guess % choices], channel,
                                       names[channel]));
        guess /= choices;
    }
    return guess == 0;
}

/* The shortest shaders are only a macro, `#define mainImage(O, U) O = ...`. Our main comes before
 * that, so it needs a function that expands it. Errors in there are on the macro's line. */
static void wrap_macro(util_text *out, const scan_token *tokens)
{
    const scan_token *macro = NULL;
    scan_for_each (token, tokens) {
        if (!scan_is(token, "mainImage"))
            continue;
        if (!scan_is_directive(token - 2, "define"))
            return;
        macro = token;
    }
    if (!macro)
        return;
    util_put(out, gll_arena_format(out->arena,
                                   "\n\n#line %u\n"
                                   "void shadertoy_macro(out vec4 shadertoy_out, vec2 shadertoy_at)"
                                   " { mainImage(shadertoy_out, shadertoy_at); }\n"
                                   "#undef mainImage\n"
                                   "void mainImage(out vec4 shadertoy_out, vec2 shadertoy_at)"
                                   " { shadertoy_macro(shadertoy_out, shadertoy_at); }\n",
                                   macro->line));
}

const char *gll_front_complete_shadertoy(util_arena *arena, const front_file *source,
                                         const char *version_line, unsigned guess)
{
    util_text out = {.arena = arena};
    util_put(&out, version_line);
    if (!declare_channels(&out, source->tokens, guess))
        return NULL;
    util_put(&out, prologue);
    scan_editor editor = {&out, source->text};
    const scan_token *version = source->tokens;
    while (version->kind != SCAN_END && !scan_is_directive(version, "version"))
        version++;
    if (version->kind != SCAN_END)
        gll_scan_replace(&editor, version, gll_scan_directive_end(version), "");
    util_put(&out, editor.copied);
    wrap_macro(&out, source->tokens);
    return gll_text_string(&out);
}
