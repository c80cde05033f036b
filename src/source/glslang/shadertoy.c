/* Completes a Shadertoy shader, which has a mainImage in place of main and declares none of the
 * site's uniforms. */
#include "source/glslang/language.h"

static const char prologue[] =
    "precision highp float;\n"
    "precision highp int;\n"
    "#define HW_PERFORMANCE 1\n"
    "uniform vec3 iResolution, iChannelResolution[4];\n"
    "uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];\n"
    "uniform int iFrame;\n"
    "uniform vec4 iMouse, iDate;\n"
    "uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;\n"
    "out vec4 shadertoy_colour;\n"
    "void mainImage(out vec4, in vec2);\n"
    "void main() {\n"
    "    mainImage(shadertoy_colour, gl_FragCoord.xy);\n"
    "    shadertoy_colour.a = 1.0;\n"
    "}\n"
    "#line 1\n";

static bool is_shadertoy(const scan_token *tokens)
{
    bool has_main_image = false;
    scan_for_each (token, tokens) {
        if (scan_is(token, "void") && scan_is(token + 1, "main"))
            return false;
        has_main_image |= scan_is(token, "mainImage") &&
                          (scan_is(token + 1, "(") || scan_is_directive(token - 2, "define"));
    }
    return has_main_image;
}

const char *gll_front_complete_shadertoy(util_arena *arena, const front_file *source)
{
    if (!is_shadertoy(source->tokens))
        return NULL;
    util_text out = {.arena = arena};
    util_put(&out, prologue);
    scan_editor editor = {&out, source->text};
    const scan_token *version = source->tokens;
    while (version->kind != SCAN_END && !scan_is_directive(version, "version"))
        version++;
    if (version->kind != SCAN_END)
        gll_scan_replace(&editor, version, gll_scan_directive_end(version), "");
    util_put(&out, editor.copied);
    return gll_text_string(&out);
}
