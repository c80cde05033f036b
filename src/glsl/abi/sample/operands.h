/* From the operands of the tree's lookups and image calls to those of a sample_lookup. */
#ifndef GLL_GLSL_ABI_SAMPLE_OPERANDS_H
#define GLL_GLSL_ABI_SAMPLE_OPERANDS_H

#include "glsl/abi/sample/lookup.h"

/* Each needs the lookup's builder and texture, sets its operation and operands, and fails for
 * operands that do not suit the texture. */

/* With `derives`, an implicit level of detail comes from derivatives; else it is 0. */
void gll_sample_take_operands(sample_lookup *l, const ir_value *texture, bool derives);

/* A load, a store or an atomic becomes a fetch of its texel. */
void gll_sample_take_arguments(sample_lookup *l, const ir_stmt *call);

/* Gives a result the type that the shader expects. */
ir_value *gll_sample_fit_result(const sample_lookup *l, ir_value *result, const ir_type *type);

#endif
