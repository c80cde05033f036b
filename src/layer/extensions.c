/* Adds the extensions that the driver lacks to the lists that a program reads. */
#include "layer/layer.h"

#include "glsl-lower/polyfill.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define for_each_extension(extension, set)                                                         \
    for (uint32_t extension = 1; gll_polyfill_extension_name(extension); (extension) <<= 1)        \
        if ((set) & (extension))

/* Reading the driver's list takes about as long as rewriting a shader, so each thread keeps its
 * last answer for as long as the context describes itself in the same words. */
typedef struct known_context {
    char version[256];
    char renderer[256];
    GLuint extension_count;
    uint32_t offered;
} known_context;

/* GL's strings have no owner who frees them, so each longer list is made once and kept. */
typedef struct extended_list {
    struct extended_list *next;
    char text[];
} extended_list;

static const char *driver_string(GLenum name)
{
    return DRIVER(glGetString) ? (const char *)DRIVER(glGetString)(name) : NULL;
}

static GLuint driver_extension_count(void)
{
    GLint count = 0;
    DRIVER(glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
    return (GLuint)count;
}

static uint32_t find_lacking(bool es, bool has_bit_casts)
{
    uint32_t lacking = GLL_MESA_SHADER_INTEGER_FUNCTIONS | GLL_INTEL_SHADER_INTEGER_FUNCTIONS2 |
                       (es ? 0 : GLL_ARB_SHADING_LANGUAGE_PACKING);
    for (GLuint i = driver_extension_count(); i-- > 0;) {
        const char *name = (const char *)DRIVER(glGetStringi)(GL_EXTENSIONS, i);
        has_bit_casts |= name && strcmp(name, "GL_ARB_shader_bit_encoding") == 0;
        for_each_extension (extension, lacking) {
            if (name && strcmp(name, gll_polyfill_extension_name(extension)) == 0)
                lacking &= ~extension;
        }
    }
    return has_bit_casts ? lacking : 0;
}

uint32_t gll_layer_offered_extensions(void)
{
    static _Thread_local known_context known;
    const char *version = driver_string(GL_VERSION);
    if (!version)
        return 0;
    const char *number = version + strcspn(version, "0123456789");
    bool es = number != version;
    if (strcmp(number, "3.0") < 0 || !DRIVER(glGetIntegerv) || !DRIVER(glGetStringi))
        return 0;

    const char *renderer = driver_string(GL_RENDERER);
    GLuint count = driver_extension_count();
    if (count != known.extension_count || strcmp(version, known.version) != 0 ||
        strcmp(renderer, known.renderer) != 0) {
        snprintf(known.version, sizeof known.version, "%s", version);
        snprintf(known.renderer, sizeof known.renderer, "%s", renderer);
        known.extension_count = count;
        known.offered = find_lacking(es, es || strcmp(number, "3.3") >= 0);
    }
    return known.offered;
}

/* Takes the list, and returns it or an equal one from before. */
static const char *keep(extended_list *list)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static extended_list *lists;
    pthread_mutex_lock(&lock);
    extended_list *kept = lists;
    while (kept && strcmp(kept->text, list->text) != 0)
        kept = kept->next;
    if (kept) {
        free(list);
    } else {
        list->next = lists;
        lists = kept = list;
    }
    pthread_mutex_unlock(&lock);
    return kept->text;
}

static const char *extend(const char *theirs, uint32_t offered)
{
    size_t length = strlen(theirs);
    size_t size = length + 1;
    for_each_extension (extension, offered)
        size += strlen(gll_polyfill_extension_name(extension)) + 1;
    extended_list *list = malloc(sizeof *list + size);
    if (!list)
        return theirs;

    memcpy(list->text, theirs, length + 1);
    const char *format = length > 0 && theirs[length - 1] != ' ' ? " %s" : "%s ";
    for_each_extension (extension, offered)
        length += (size_t)snprintf(list->text + length, size - length, format,
                                   gll_polyfill_extension_name(extension));
    return keep(list);
}

const GLubyte *glGetString(GLenum name)
{
    const char *theirs = driver_string(name);
    uint32_t offered = theirs && name == GL_EXTENSIONS ? gll_layer_offered_extensions() : 0;
    return (const GLubyte *)(offered ? extend(theirs, offered) : theirs);
}

const GLubyte *glGetStringi(GLenum name, GLuint index)
{
    uint32_t offered = name == GL_EXTENSIONS ? gll_layer_offered_extensions() : 0;
    GLuint next = offered ? driver_extension_count() : 0;
    for_each_extension (extension, offered) {
        if (next++ == index)
            return (const GLubyte *)gll_polyfill_extension_name(extension);
    }
    return DRIVER(glGetStringi)(name, index);
}

void glGetIntegerv(GLenum name, GLint *value)
{
    DRIVER(glGetIntegerv)(name, value);
    if (name == GL_NUM_EXTENSIONS && value)
        *value += __builtin_popcount(gll_layer_offered_extensions());
}

void glGetInteger64v(GLenum name, GLint64 *value)
{
    DRIVER(glGetInteger64v)(name, value);
    if (name == GL_NUM_EXTENSIONS && value)
        *value += __builtin_popcount(gll_layer_offered_extensions());
}
