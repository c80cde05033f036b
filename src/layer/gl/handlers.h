/* The hooks, and the handler of each, which also gets the driver and the driver's own function. */
#ifndef GLL_LAYER_GL_HANDLERS_H
#define GLL_LAYER_GL_HANDLERS_H

#include "layer/gl/drivers.h"

#define LAYER_EXPORT __attribute__((visibility("default")))
#define LAYER_LIST(...) __VA_ARGS__
#define LAYER_HOOK(name, handler, kind, result, parameters, arguments)                             \
    LAYER_EXPORT result name parameters;                                                           \
    result gll_layer_##handler(layer_driver *driver, __typeof__(name) *theirs,                     \
                               LAYER_LIST parameters);
#include "layer/gl/hooks.def"
#undef LAYER_HOOK

#endif
