/* Rewrites shader sources on their way to the driver, and gives programs the originals back.
 *
 * The original travels in a comment at the end of the rewritten text. So the driver keeps it for
 * just as long as the shader lives, in whichever contexts share it.
 */
#include "layer/gl/sources.h"

#include "layer/gl/handlers.h"
#include "source/polyfill/rewrite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* After it, each byte that could end or continue the comment is `%` and two letters from a to p. */
static const char original_mark[] = "\n\n// The source before glsl-lower: ";

/* Until then, no shader needs a second look. */
static _Atomic bool has_rewritten_any;

static void report_unchanged(GLuint shader, uint32_t line, const char *reason)
{
    if (line > 0)
        gll_layer_report("shader %u is unchanged: line %u: %s", shader, line, reason);
    else
        gll_layer_report("shader %u is unchanged: %s", shader, reason);
}

static size_t length_of(const GLchar *const *strings, const GLint *lengths, GLsizei index)
{
    bool has_length = lengths && lengths[index] >= 0;
    return has_length ? strnlen(strings[index], (size_t)lengths[index]) : strlen(strings[index]);
}

/* Null if memory runs out, or if the call is wrong and the driver is to say so. */
static char *join(GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    size_t size = 1;
    for (GLsizei i = 0; i < count; i++) {
        if (!strings || !strings[i])
            return NULL;
        size += length_of(strings, lengths, i);
    }
    char *joined = calloc(size, 1);
    size_t used = 0;
    for (GLsizei i = 0; joined && i < count; i++) {
        size_t length = length_of(strings, lengths, i);
        memcpy(joined + used, strings[i], length);
        used += length;
    }
    return joined;
}

static bool names_an_extension(const char *source)
{
    for (uint32_t extension = 1; gll_polyfill_extension_name(extension); extension <<= 1) {
        if (strstr(source, gll_polyfill_extension_name(extension)))
            return true;
    }
    return false;
}

typedef struct rewriting {
    const char *original;
    char *text;  /* null while nothing has changed */
    size_t size; /* of what stands ahead of the original */
} rewriting;

static void encode(char *to, const char *original)
{
    for (const unsigned char *from = (const unsigned char *)original; *from; from++) {
        if (*from >= ' ' && *from <= '~' && *from != '%' && *from != '\\') {
            *to++ = (char)*from;
        } else {
            *to++ = '%';
            *to++ = (char)('a' + (*from >> 4));
            *to++ = (char)('a' + (*from & 15));
        }
    }
    *to = '\0';
}

static void decode(char *to, const char *from)
{
    for (; *from; from++) {
        if (*from == '%' && from[1] && from[2]) {
            *to++ = (char)((unsigned)(from[1] - 'a') << 4 | (unsigned)(from[2] - 'a'));
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* The rewriter writes its output in one piece. */
static bool take_rewritten(void *context, const void *bytes, size_t size)
{
    rewriting *result = context;
    size_t original_size = strlen(result->original);
    if (size == original_size && memcmp(bytes, result->original, size) == 0)
        return true;
    result->text = malloc(size + sizeof original_mark + 3 * original_size);
    if (!result->text)
        return false;
    result->size = size;
    memcpy(result->text, bytes, size);
    encode(stpcpy(result->text + size, original_mark), result->original);
    return true;
}

static gll_status rewrite(layer_driver *driver, rewriting *result, gll_error *error)
{
    static polyfill_cache cache;
    const char *source = result->original;
    uint32_t offered = names_an_extension(source) ? gll_layer_current_context(driver).offered : 0;
    return offered
               ? gll_polyfill_rewrite_cached(&cache, source, offered, take_rewritten, result, error)
               : GLL_OK;
}

char *gll_layer_rewrite(layer_driver *driver, GLuint shader, GLsizei count,
                        const GLchar *const *strings, const GLint *lengths)
{
    char *source = join(count, strings, lengths);
    if (!source) {
        report_unchanged(shader, 0, "its strings could not be joined");
        return NULL;
    }
    rewriting result = {.original = source};
    gll_error error = {.size = sizeof error};
    if (rewrite(driver, &result, &error) != GLL_OK) {
        report_unchanged(shader, error.line, error.message);
    } else if (!result.text) {
        report_unchanged(shader, 0, "it names no extension that the layer adds to this context");
    } else {
        has_rewritten_any = true;
        if (gll_layer_verbosity() == LAYER_SOURCES)
            fprintf(stderr, "%.*s\n", (int)result.size, result.text);
        gll_layer_report("shader %u is rewritten", shader);
    }
    free(source);
    return result.text;
}

bool gll_layer_was_left_out(layer_driver *driver, const char *source)
{
    rewriting result = {.original = source};
    bool was_left_out = rewrite(driver, &result, NULL) != GLL_OK || result.text;
    free(result.text);
    return was_left_out;
}

bool gll_layer_has_rewritten_any(void)
{
    return has_rewritten_any;
}

layer_source gll_layer_read_source(layer_driver *driver, GLuint shader)
{
    GLint size = 0;
    if (has_rewritten_any && DRIVER(driver, glGetShaderiv) && DRIVER(driver, glGetShaderSource))
        DRIVER(driver, glGetShaderiv)(shader, GL_SHADER_SOURCE_LENGTH, &size);
    layer_source source = {.text = size > 0 ? calloc((size_t)size, 1) : NULL};
    if (!source.text)
        return source;
    DRIVER(driver, glGetShaderSource)(shader, size, NULL, source.text);
    const char *last_line = strrchr(source.text, '\n');
    size_t mark_length = strlen(original_mark) - 1;
    if (last_line && strncmp(last_line, original_mark + 1, mark_length) == 0)
        source.original = malloc(strlen(last_line));
    if (source.original)
        decode(source.original, last_line + mark_length);
    return source;
}

void gll_layer_free_source(layer_source source)
{
    free(source.text);
    free(source.original);
}

void gll_layer_set_source(layer_driver *driver, PFNGLSHADERSOURCEPROC theirs, GLuint shader,
                          GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    char *text = gll_layer_rewrite(driver, shader, count, strings, lengths);
    if (text)
        theirs(shader, 1, (const GLchar *[]){text}, NULL);
    else
        theirs(shader, count, strings, lengths);
    free(text);
}

void gll_layer_get_source(layer_driver *driver, PFNGLGETSHADERSOURCEPROC theirs, GLuint shader,
                          GLsizei capacity, GLsizei *length, GLchar *source)
{
    layer_source held =
        capacity > 0 && source ? gll_layer_read_source(driver, shader) : (layer_source){0};
    if (held.original) {
        snprintf(source, (size_t)capacity, "%s", held.original);
        if (length)
            *length = (GLsizei)strlen(source);
    } else {
        theirs(shader, capacity, length, source);
    }
    gll_layer_free_source(held);
}

void gll_layer_get_parameter(layer_driver *driver, PFNGLGETSHADERIVPROC theirs, GLuint shader,
                             GLenum name, GLint *value)
{
    layer_source held = name == GL_SHADER_SOURCE_LENGTH && value
                            ? gll_layer_read_source(driver, shader)
                            : (layer_source){0};
    if (held.original)
        *value = (GLint)strlen(held.original) + 1;
    else
        theirs(shader, name, value);
    gll_layer_free_source(held);
}
