/* Adds the extensions that the driver lacks to the lists that a program reads. */
#include "layer/gl/drivers.h"

#include "glsl-lower/polyfill.h"
#include "layer/gl/handlers.h"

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
    layer_driver *driver;
    char version[256];
    char renderer[256];
    GLuint extension_count;
    layer_context answer;
} known_context;

/* GL's strings have no owner who frees them, so each longer list is made once and kept. */
typedef struct extended_list {
    struct extended_list *next;
    char text[];
} extended_list;

static const char *driver_string(layer_driver *driver, GLenum name)
{
    const GLubyte *text = DRIVER(driver, glGetString) ? DRIVER(driver, glGetString)(name) : NULL;
    return text ? (const char *)text : "";
}

static GLuint driver_extension_count(layer_driver *driver)
{
    GLint count = 0;
    DRIVER(driver, glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
    return (GLuint)count;
}

static layer_context read_list(layer_driver *driver, bool es, bool has_bit_casts)
{
    uint32_t lacking = GLL_MESA_SHADER_INTEGER_FUNCTIONS | GLL_INTEL_SHADER_INTEGER_FUNCTIONS2 |
                       (es ? 0 : GLL_ARB_SHADING_LANGUAGE_PACKING);
    bool has_debug_output = false;
    for (GLuint i = driver_extension_count(driver); i-- > 0;) {
        const char *name = (const char *)DRIVER(driver, glGetStringi)(GL_EXTENSIONS, i);
        if (!name)
            continue;
        has_bit_casts |= strcmp(name, "GL_ARB_shader_bit_encoding") == 0;
        has_debug_output |= strcmp(name, "GL_KHR_debug") == 0;
        for_each_extension (extension, lacking) {
            if (strcmp(name, gll_polyfill_extension_name(extension)) == 0)
                lacking &= ~extension;
        }
    }
    return (layer_context){has_bit_casts ? lacking : 0, has_debug_output};
}

layer_context gll_layer_current_context(layer_driver *driver)
{
    static _Thread_local known_context known;
    const char *version = driver_string(driver, GL_VERSION);
    const char *number = version + strcspn(version, "0123456789");
    bool es = number != version;
    if (strcmp(number, "3.0") < 0 || !DRIVER(driver, glGetIntegerv) ||
        !DRIVER(driver, glGetStringi))
        return (layer_context){0};

    const char *renderer = driver_string(driver, GL_RENDERER);
    GLuint count = driver_extension_count(driver);
    if (driver != known.driver || count != known.extension_count ||
        strcmp(version, known.version) != 0 || strcmp(renderer, known.renderer) != 0) {
        known.answer = read_list(driver, es, es || strcmp(number, "3.3") >= 0);
        known.driver = driver;
        known.extension_count = count;
        snprintf(known.version, sizeof known.version, "%s", version);
        snprintf(known.renderer, sizeof known.renderer, "%s", renderer);
    }
    return known.answer;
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

const GLubyte *gll_layer_get_string(layer_driver *driver, PFNGLGETSTRINGPROC theirs, GLenum name)
{
    const GLubyte *text = theirs(name);
    uint32_t offered =
        text && name == GL_EXTENSIONS ? gll_layer_current_context(driver).offered : 0;
    return offered ? (const GLubyte *)extend((const char *)text, offered) : text;
}

const GLubyte *gll_layer_get_string_at(layer_driver *driver, PFNGLGETSTRINGIPROC theirs,
                                       GLenum name, GLuint index)
{
    uint32_t offered = name == GL_EXTENSIONS ? gll_layer_current_context(driver).offered : 0;
    GLuint next = offered ? driver_extension_count(driver) : 0;
    for_each_extension (extension, offered) {
        if (next++ == index)
            return (const GLubyte *)gll_polyfill_extension_name(extension);
    }
    return theirs(name, index);
}

void gll_layer_get_integer(layer_driver *driver, PFNGLGETINTEGERVPROC theirs, GLenum name,
                           GLint *value)
{
    theirs(name, value);
    if (name == GL_NUM_EXTENSIONS && value)
        *value += __builtin_popcount(gll_layer_current_context(driver).offered);
}

void gll_layer_get_integer_64(layer_driver *driver, PFNGLGETINTEGER64VPROC theirs, GLenum name,
                              GLint64 *value)
{
    theirs(name, value);
    if (name == GL_NUM_EXTENSIONS && value)
        *value += __builtin_popcount(gll_layer_current_context(driver).offered);
}
