/* Completes a Shadertoy shader with the declarations and the main that the site supplies. */
#include "cli/execute/shadertoy.h"

#include "cli/glsl.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Past white space and comments. */
static const char *skip_space(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (strncmp(text, "//", 2) == 0) {
            text += strcspn(text, "\r\n");
        } else if (strncmp(text, "/*", 2) == 0) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

/* A token is a word, or any one other character. */
static bool is_token(const char *text, const char *token)
{
    return strncmp(text, token, strlen(token)) == 0 && word_length(text) == word_length(token);
}

/* Where one token first follows another outside comments, or null. */
static const char *find_pair(const char *text, const char *first, const char *second)
{
    for (text = skip_space(text); *text;) {
        const char *next = skip_space(text + (word_length(text) ? word_length(text) : 1));
        if (is_token(text, first) && is_token(next, second))
            return text;
        text = next;
    }
    return NULL;
}

bool shadertoy_detect(const cli_input *input)
{
    const cli_bytes *bytes = &input->bytes;
    return gll_detect_format(bytes->data, bytes->size) == GLL_FORMAT_GLSL &&
           (find_pair(bytes->data, "mainImage", "(") ||
            find_pair(bytes->data, "define", "mainImage")) &&
           !find_pair(bytes->data, "void", "main");
}

static gll_status compile_as(const char *version, const cli_arguments *arguments,
                             const cli_input *input, cli_bytes *spirv, gll_error *error)
{
    size_t skipped = (size_t)(cli_skip_byte_order_mark(input->bytes.data) - input->bytes.data);
    cli_input whole = {.name = input->name};
    cli_append(&whole.bytes, version, strlen(version));
    cli_append(&whole.bytes, prologue, strlen(prologue));
    size_t start = whole.bytes.size;
    cli_append(&whole.bytes, input->bytes.data + skipped, input->bytes.size - skipped);

    /* A #version must come first, so the shader's own becomes a comment. */
    const char *stated = find_pair(whole.bytes.data + start, "#", "version");
    if (stated)
        memset(whole.bytes.data + (stated - whole.bytes.data), '/', 2);

    gll_status status = cli_glsl_to_spirv(arguments, &whole, true, spirv, error);
    free(whole.bytes.data);
    return status;
}

/* The site speaks GLSL ES 3.00, but shaders in its style often use what desktop GLSL adds. */
gll_status shadertoy_to_spirv(const cli_arguments *arguments, const cli_input *input,
                              cli_bytes *spirv, gll_error *error)
{
    if (compile_as("#version 300 es\n", arguments, input, spirv, error) == GLL_OK)
        return GLL_OK;
    gll_error as_es = *error;
    gll_status status = compile_as("#version 460\n", arguments, input, spirv, error);
    if (status == GLL_OK || error->line >= as_es.line)
        return status;
    *error = as_es;
    return as_es.status;
}
