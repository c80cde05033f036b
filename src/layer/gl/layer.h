/* The GL layer. It stands between a program and its driver, adds extensions to the driver's list,
 * and rewrites the shaders that use them. It keeps nothing about contexts or shaders. */
#ifndef GLL_LAYER_GL_LAYER_H
#define GLL_LAYER_GL_LAYER_H

#define GL_GLEXT_PROTOTYPES /* only for their types */
#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdint.h>

typedef void layer_function(void);
typedef layer_function *layer_getter(const char *name);

/* POSIX promises that the two kinds of pointer are alike; ISO C has no cast between them. */
typedef union layer_address {
    void *data;
    layer_function *code;
} layer_address;

#define LAYER_EXPORT __attribute__((visibility("default")))

/* The driver's functions that the layer needs. Those that it stands in for come first. */
typedef enum layer_name {
#define LAYER_HOOK(name, ...) LAYER_##name,
#include "layer/gl/hooks.def"
#undef LAYER_HOOK
    LAYER_HOOK_COUNT,
    LAYER_LAST_HOOK = LAYER_HOOK_COUNT - 1,
#define LAYER_CALLED(name) LAYER_##name,
#include "layer/gl/called.def"
#undef LAYER_CALLED
    LAYER_NAME_COUNT
} layer_name;

/* ---- drivers.c ---- */

/* One source of GL functions: a library, or a function such as eglGetProcAddress. A process may
 * have several, whose functions must not be mixed. Each lasts as long as the process. */
typedef struct layer_driver layer_driver;

/* The system's dlsym. */
typedef void *layer_dlsym(void *library, const char *name);
layer_dlsym *gll_layer_system_dlsym(void);

/* LAYER_HOOK_COUNT for any other name. */
layer_name gll_layer_find_hook(const char *name);

/* These give null if there is none. */
layer_driver *gll_layer_driver_of_getter(layer_getter *getter);
layer_driver *gll_layer_driver_of_symbol(const void *symbol);

/* Where code at `caller` would have found a hook's name without the layer. A null `caller` sees
 * only the global libraries. */
layer_driver *gll_layer_driver_in_scope(layer_name hook, const void *caller);

/* The same for a call that has come through the layer's symbol, and so must have some driver. */
layer_driver *gll_layer_driver_of_call(layer_name hook, const void *return_address);

/* Null if the driver is null or lacks it. */
layer_function *gll_layer_function(layer_driver *driver, layer_name name);
#define DRIVER(driver, name) ((__typeof__(name) *)gll_layer_function(driver, LAYER_##name))

/* ---- hooks.c ---- */

/* Whether an address is that of the layer's own symbol for a name. */
bool gll_layer_is_export(layer_name name, layer_function *function);

/* ---- extensions.c ---- */

typedef struct layer_context {
    uint32_t offered; /* the extensions of polyfill.h that it lacks and can be given */
    bool has_debug_output;
} layer_context;

layer_context gll_layer_current_context(layer_driver *driver);

/* ---- sources.c ---- */

/* Says what became of a shader or a program, if GLSL_LOWER_DEBUG asks. */
__attribute__((format(printf, 1, 2))) void gll_layer_report(const char *format, ...);

/* The text for the driver, from malloc; or null if the program's own is to go. */
char *gll_layer_rewrite(layer_driver *driver, GLuint shader, GLsizei count,
                        const GLchar *const *strings, const GLint *lengths);

bool gll_layer_has_rewritten_any(void);

/* What the driver holds for a shader. Both are from malloc. */
typedef struct layer_source {
    char *text;     /* null if it holds none, or if the layer has never rewritten any shader */
    char *original; /* null unless `text` is rewritten */
} layer_source;

layer_source gll_layer_read_source(layer_driver *driver, GLuint shader);
void gll_layer_free_source(layer_source source);

/* Whether a source that is not rewritten asks for an extension that the layer offers. */
bool gll_layer_was_left_out(layer_driver *driver, const char *source);

/* ---- The hooks' handlers, which also get the driver and its own function ---- */

#define LAYER_LIST(...) __VA_ARGS__
#define LAYER_HOOK(name, handler, kind, result, parameters, arguments)                             \
    LAYER_EXPORT result name parameters;                                                           \
    result gll_layer_##handler(layer_driver *driver, __typeof__(name) *theirs,                     \
                               LAYER_LIST parameters);
#include "layer/gl/hooks.def"
#undef LAYER_HOOK

#endif
