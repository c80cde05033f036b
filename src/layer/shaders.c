/* Rewrites shader sources on their way to the driver, and gives programs the originals back.
 *
 * The original travels in a comment at the end of the rewritten text. So the driver keeps it for
 * just as long as the shader lives, in whichever contexts share it.
 */
#include "layer/layer.h"

#include "glsl-lower/polyfill.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* After it, each byte that could end or continue the comment is `%` and two letters from a to p. */
static const char original_mark[] = "\n\n// The source before glsl-lower: ";

typedef enum verbosity { UNREAD, QUIET, REASONS, SOURCES } verbosity;

static verbosity debug_level(void)
{
    static _Atomic verbosity level;
    if (level == UNREAD) {
        const char *setting = getenv("GLSL_LOWER_DEBUG");
        bool is_off = !setting || !setting[0] || strcmp(setting, "0") == 0;
        level = is_off ? QUIET : strcmp(setting, "source") == 0 ? SOURCES : REASONS;
    }
    return level;
}

static void report_unchanged(GLuint shader, uint32_t line, const char *reason)
{
    if (debug_level() > QUIET && line > 0)
        fprintf(stderr, "glsl-lower: shader %u is unchanged: line %u: %s\n", shader, line, reason);
    else if (debug_level() > QUIET)
        fprintf(stderr, "glsl-lower: shader %u is unchanged: %s\n", shader, reason);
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
    char *text; /* null while nothing has changed */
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
    memcpy(result->text, bytes, size);
    encode(stpcpy(result->text + size, original_mark), result->original);
    if (debug_level() == SOURCES)
        fprintf(stderr, "%.*s\n", (int)size, (const char *)bytes);
    return true;
}

/* The text for the driver, from malloc; or null if the program's own is to go. */
static char *rewrite(GLuint shader, GLsizei count, const GLchar *const *strings,
                     const GLint *lengths)
{
    char *source = join(count, strings, lengths);
    if (!source) {
        report_unchanged(shader, 0, "its strings could not be joined");
        return NULL;
    }
    rewriting result = {source, NULL};
    gll_error error = {.size = sizeof error};
    uint32_t offered = names_an_extension(source) ? gll_layer_offered_extensions() : 0;
    if (offered && gll_polyfill_rewrite(source, strlen(source), offered, NULL, take_rewritten,
                                        &result, &error) != GLL_OK)
        report_unchanged(shader, error.line, error.message);
    else if (!result.text)
        report_unchanged(shader, 0, "it names no extension that the layer adds to this context");
    else if (debug_level() > QUIET)
        fprintf(stderr, "glsl-lower: shader %u is rewritten\n", shader);
    free(source);
    return result.text;
}

static void set_source(layer_shader_source_fn *driver, GLuint shader, GLsizei count,
                       const GLchar *const *strings, const GLint *lengths)
{
    char *text = rewrite(shader, count, strings, lengths);
    if (text)
        driver(shader, 1, (const GLchar *[]){text}, NULL);
    else
        driver(shader, count, strings, lengths);
    free(text);
}

static GLuint create_program(layer_create_program_fn *driver, GLenum type, GLsizei count,
                             const GLchar *const *strings)
{
    char *text = rewrite(0, count, strings, NULL);
    GLuint program =
        text ? driver(type, 1, (const GLchar *[]){text}) : driver(type, count, strings);
    free(text);
    return program;
}

/* From malloc; null unless the shader, whose text in the driver takes `size` bytes, was rewritten.
 */
static char *original_source(GLuint shader, GLint size)
{
    char *text = size > 0 && DRIVER(glGetShaderSource) ? calloc((size_t)size, 1) : NULL;
    if (!text)
        return NULL;
    DRIVER(glGetShaderSource)(shader, size, NULL, text);
    const char *last_break = strrchr(text, '\n');
    size_t mark_length = strlen(original_mark) - 1;
    if (last_break && strncmp(last_break, original_mark + 1, mark_length) == 0) {
        decode(text, last_break + mark_length);
        return text;
    }
    free(text);
    return NULL;
}

static void get_source(layer_get_source_fn *driver, GLuint shader, GLsizei capacity,
                       GLsizei *length, GLchar *source)
{
    GLint size = 0;
    if (capacity > 0 && DRIVER(glGetShaderiv))
        DRIVER(glGetShaderiv)(shader, GL_SHADER_SOURCE_LENGTH, &size);
    char *original = source ? original_source(shader, size) : NULL;
    if (!original) {
        driver(shader, capacity, length, source);
        return;
    }
    snprintf(source, (size_t)capacity, "%s", original);
    if (length)
        *length = (GLsizei)strlen(source);
    free(original);
}

static void get_parameter(layer_get_parameter_fn *driver, GLuint shader, GLenum name, GLint *value)
{
    if (name != GL_SHADER_SOURCE_LENGTH || !value) {
        driver(shader, name, value);
        return;
    }
    GLint size = -1; /* stays so if the driver refuses the call */
    driver(shader, name, &size);
    char *original = original_source(shader, size);
    if (size >= 0)
        *value = original ? (GLint)strlen(original) + 1 : size;
    free(original);
}

void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *strings,
                    const GLint *lengths)
{
    set_source(DRIVER(glShaderSource), shader, count, strings, lengths);
}

void glShaderSourceARB(GLuint shader, GLsizei count, const GLchar *const *strings,
                       const GLint *lengths)
{
    set_source(DRIVER(glShaderSourceARB), shader, count, strings, lengths);
}

GLuint glCreateShaderProgramv(GLenum type, GLsizei count, const GLchar *const *strings)
{
    return create_program(DRIVER(glCreateShaderProgramv), type, count, strings);
}

GLuint glCreateShaderProgramvEXT(GLenum type, GLsizei count, const GLchar *const *strings)
{
    return create_program(DRIVER(glCreateShaderProgramvEXT), type, count, strings);
}

void glGetShaderSource(GLuint shader, GLsizei capacity, GLsizei *length, GLchar *source)
{
    get_source(DRIVER(glGetShaderSource), shader, capacity, length, source);
}

void glGetShaderSourceARB(GLuint shader, GLsizei capacity, GLsizei *length, GLchar *source)
{
    get_source(DRIVER(glGetShaderSourceARB), shader, capacity, length, source);
}

void glGetShaderiv(GLuint shader, GLenum name, GLint *value)
{
    get_parameter(DRIVER(glGetShaderiv), shader, name, value);
}

void glGetObjectParameterivARB(GLuint shader, GLenum name, GLint *value)
{
    get_parameter(DRIVER(glGetObjectParameterivARB), shader, name, value);
}
