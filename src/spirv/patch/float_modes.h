/* The execution modes of SPV_KHR_float_controls and SPV_KHR_float_controls2.
 *
 * A driver applies them to float instructions, but most recipes work on a float's bits. These round
 * to nearest even and keep subnormals, zeros' signs, infinities and NaNs. So a recipe flushes by
 * itself where a mode asks for that, and is refused where it would have to round otherwise.
 */
#ifndef GLL_SPIRV_PATCH_FLOAT_MODES_H
#define GLL_SPIRV_PATCH_FLOAT_MODES_H

#include "spirv/patch/patcher.h"

/* The float types that an execution mode is about, if any. */
ir_type_set gll_patch_mode_types(const patcher *p, const uint32_t *mode);

/* The float types on which a recipe works out of the driver's sight. */
typedef struct patch_float_use {
    ir_type_set computed; /* operands and results */
    ir_type_set rounded;
    ir_type_set packed; /* inside an integer */
} patch_float_use;

/* Adds an expression that is about to be lowered. */
void gll_patch_note_floats(patch_float_use *use, const ir_value *expression, bool is_wide);

/* Fails if the recipe for a result cannot obey its modes. Gives the types that it must flush. */
ir_type_set gll_patch_check_float_modes(patcher *p, uint32_t function, uint32_t result,
                                        patch_float_use use);

/* Subnormals become zeros of their sign. */
ir_value *gll_patch_flush(ir_builder *b, ir_value *x);

/* Doubles that are exact as floats, and that round to the same halves as `x` in every mode. */
ir_value *gll_patch_shorten_for_half(ir_builder *b, ir_value *x);

#endif
