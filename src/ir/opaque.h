/* The shapes of textures and images, and how code chooses among resources. */
#ifndef GLL_IR_OPAQUE_H
#define GLL_IR_OPAQUE_H

#include "ir/ir.h"

/* Of a gradient or an offset; a coordinate may have a layer as well. */
unsigned gll_ir_axis_count(ir_opaque opaque);

static inline unsigned ir_size_rows(ir_opaque opaque)
{
    return gll_ir_axis_count(opaque) - (opaque.dimension == GLL_DIMENSION_CUBE) + opaque.is_arrayed;
}

static inline bool ir_has_levels(ir_opaque opaque)
{
    return opaque.dimension != GLL_DIMENSION_RECT && opaque.dimension != GLL_DIMENSION_BUFFER &&
           !opaque.is_multisampled;
}

/* Whether it is an element of an array of resources, and invocations may choose different ones.
 * Counters are left out, since no language lets them differ. */
bool gll_ir_chooses_freely(const ir_shader *shader, const ir_value *value);

/* Whether some function has a parameter that is or holds a sampler or an image. */
bool gll_ir_passes_resources(const ir_shader *shader);

#endif
