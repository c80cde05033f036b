/* Completes a Shadertoy shader with the declarations and the main that the site supplies. */
#include "cli/execute/shadertoy.h"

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

/* The first use of a word outside comments, or null. */
static const char *find_word(const char *text, const char *word)
{
    while (text && *text) {
        size_t length = word_length(text);
        if (length == strlen(word) && strncmp(text, word, length) == 0)
            return text;
        if (strncmp(text, "//", 2) == 0)
            text = strchr(text, '\n');
        else if (strncmp(text, "/*", 2) == 0)
            text = (text = strstr(text + 2, "*/")) ? text + 2 : NULL;
        else
            text += length ? length : 1;
    }
    return NULL;
}

bool shadertoy_detect(const cli_input *input)
{
    const cli_bytes *bytes = &input->bytes;
    return gll_detect_format(bytes->data, bytes->size) == GLL_FORMAT_GLSL &&
           find_word(bytes->data, "mainImage") && !find_word(bytes->data, "main");
}

static gll_status compile_as(const char *version, const cli_arguments *arguments,
                             const cli_input *input, cli_bytes *spirv, gll_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(input->bytes.data, byte_order_mark, 3) == 0 ? 3 : 0;
    cli_input whole = {.name = input->name};
    cli_append(&whole.bytes, version, strlen(version));
    cli_append(&whole.bytes, prologue, strlen(prologue));
    size_t start = whole.bytes.size;
    cli_append(&whole.bytes, input->bytes.data + skipped, input->bytes.size - skipped);

    /* The shader's own #version would no longer come first, so it becomes a comment. */
    const char *stated = find_word(whole.bytes.data + start, "version");
    if (stated && stated[-1] == '#')
        memset(whole.bytes.data + (stated - 1 - whole.bytes.data), '/', 2);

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
