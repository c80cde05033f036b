/* What the layer can add to the current context. */
#ifndef GLL_LAYER_GL_EXTENSIONS_H
#define GLL_LAYER_GL_EXTENSIONS_H

#include "layer/gl/drivers.h"

#include <stdint.h>

typedef struct layer_context {
    uint32_t offered; /* the extensions of polyfill.h that it lacks and can be given */
    bool has_debug_output;
} layer_context;

layer_context gll_layer_current_context(layer_driver *driver);

#endif
