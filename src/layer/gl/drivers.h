/* The functions that a program would have called without the layer. */
#ifndef GLL_LAYER_GL_DRIVERS_H
#define GLL_LAYER_GL_DRIVERS_H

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

/* One source of GL functions: a library, or a function such as eglGetProcAddress. A process may
 * have several, whose functions must not be mixed. Each lasts as long as the process. */
typedef struct layer_driver layer_driver;

/* The system's dlsym. */
typedef void *layer_dlsym(void *library, const char *name);
layer_dlsym *gll_layer_system_dlsym(void);

/* Whether a function is one of those that the layer exports. */
bool gll_layer_is_export(layer_function *function);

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

typedef struct layer_context {
    uint32_t offered; /* the extensions of polyfill.h that it lacks and can be given */
    bool has_debug_output;
} layer_context;

/* extensions.c. What the layer can add to the driver's current context. */
layer_context gll_layer_current_context(layer_driver *driver);

#endif
