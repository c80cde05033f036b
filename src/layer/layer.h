/* The GL layer. It stands between a program and its driver, adds extensions to the driver's list,
 * and rewrites the shaders that use them. It keeps nothing about contexts or shaders. */
#ifndef GLL_LAYER_LAYER_H
#define GLL_LAYER_LAYER_H

#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdint.h>

typedef void layer_function(void);

/* The types of the functions that the layer stands in for. */
typedef layer_function *layer_get_proc_address_fn(const char *name);
typedef const GLubyte *layer_get_string_fn(GLenum name);
typedef const GLubyte *layer_get_string_i_fn(GLenum name, GLuint index);
typedef void layer_get_integer_fn(GLenum name, GLint *value);
typedef void layer_get_integer_64_fn(GLenum name, GLint64 *value);
typedef void layer_shader_source_fn(GLuint shader, GLsizei count, const GLchar *const *strings,
                                    const GLint *lengths);
typedef GLuint layer_create_program_fn(GLenum type, GLsizei count, const GLchar *const *strings);
typedef void layer_get_source_fn(GLuint shader, GLsizei capacity, GLsizei *length, GLchar *source);
typedef void layer_get_parameter_fn(GLuint shader, GLenum name, GLint *value);

#define LAYER_HOOKS(HOOK)                                                                          \
    HOOK(eglGetProcAddress, layer_get_proc_address_fn)                                             \
    HOOK(glXGetProcAddress, layer_get_proc_address_fn)                                             \
    HOOK(glXGetProcAddressARB, layer_get_proc_address_fn)                                          \
    HOOK(glGetString, layer_get_string_fn)                                                         \
    HOOK(glGetStringi, layer_get_string_i_fn)                                                      \
    HOOK(glGetIntegerv, layer_get_integer_fn)                                                      \
    HOOK(glGetInteger64v, layer_get_integer_64_fn)                                                 \
    HOOK(glShaderSource, layer_shader_source_fn)                                                   \
    HOOK(glShaderSourceARB, layer_shader_source_fn)                                                \
    HOOK(glCreateShaderProgramv, layer_create_program_fn)                                          \
    HOOK(glCreateShaderProgramvEXT, layer_create_program_fn)                                       \
    HOOK(glGetShaderSource, layer_get_source_fn)                                                   \
    HOOK(glGetShaderSourceARB, layer_get_source_fn)                                                \
    HOOK(glGetShaderiv, layer_get_parameter_fn)                                                    \
    HOOK(glGetObjectParameterivARB, layer_get_parameter_fn)

#define LAYER_DECLARE(name, type) __attribute__((visibility("default"))) type name;
LAYER_HOOKS(LAYER_DECLARE)

#define LAYER_ENUMERATE(name, type) LAYER_##name,
typedef enum layer_hook { LAYER_HOOKS(LAYER_ENUMERATE) LAYER_HOOK_COUNT } layer_hook;

/* The driver's own function, or null if the process has loaded none. */
layer_function *gll_layer_driver(layer_hook hook);
#define DRIVER(name) ((__typeof__(name) *)gll_layer_driver(LAYER_##name))

/* The extensions of polyfill.h that the current context lacks and can be given. */
uint32_t gll_layer_offered_extensions(void);

#endif
