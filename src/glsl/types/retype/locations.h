/* What the new shapes mean for locations and for transform feedback. */
#ifndef GLL_GLSL_TYPES_RETYPE_LOCATIONS_H
#define GLL_GLSL_TYPES_RETYPE_LOCATIONS_H

#include "ir/ir.h"

/* Fails if a retyped variable cannot keep its words where they were. Gives, by a variable's id,
 * null or a flag for each member of its block (or one, for itself): whether that 3-vector must be
 * split. */
bool **gll_wide_check_locations(ir_shader *shader, bool locates_uniforms);

#endif
