/* The steps of patching, in their order. Each keeps its state to itself. */
#ifndef GLL_SPIRV_PATCH_PHASES_H
#define GLL_SPIRV_PATCH_PHASES_H

#include "spirv/patch/shapes.h"

/* entries.c. The first sets the constants, checks the work group, and sets `only_entry` if the
 * options choose one of several. The second hands float modes down to callees, and drops what only
 * other entry points need. */
void gll_patch_apply_options(patcher *p, const gll_options *options);
void gll_patch_follow_entries(patcher *p);

/* constants.c. False if no wide type has a part in specialisation. Otherwise it gives a module in
 * which none has, to be patched in place of the input. */
bool gll_patch_resolve_constants(patcher *p, spirv_stream *copy);

/* locations.c. Fails where a variable would outgrow its locations, unless splitting it helps. */
void gll_patch_check_locations(patcher *p);

/* declarations.c. The first takes any but a wide variable. The second gives a constant of the input
 * as a variable of that shape holds it. */
void gll_patch_declaration(patcher *p, const uint32_t *instruction);
uint32_t gll_patch_constant_in_shape(patcher *p, const uint32_t *constant,
                                     const patch_shape *shape);

/* variables.c */
void gll_patch_variable(patcher *p, const uint32_t *instruction, spirv_stream *to);

/* subgroups.c. Rewrites a subgroup operation with a wide operand; false for other instructions. */
bool gll_patch_subgroup_operation(patcher *p, const uint32_t *original);

/* sharing.c. The recipes start at that word of the code. */
void gll_patch_share_calls(patcher *p, uint32_t first_recipe);

/* preamble.c. The preamble ends at the first instruction after the annotations. */
const uint32_t *gll_patch_preamble_end(const spirv_module *module);
void gll_patch_write_preamble(patcher *p, spirv_stream *to);

#endif
