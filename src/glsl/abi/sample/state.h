/* What the options say of each texture and sampler. */
#ifndef GLL_GLSL_ABI_SAMPLE_STATE_H
#define GLL_GLSL_ABI_SAMPLE_STATE_H

#include "glsl-lower/texture.h"
#include "glsl/pass.h"

/* The state with this name, or null. */
const gll_texture_state *gll_sample_named_state(const lower_plan *plan, const char *name);

/* The state that has no name, or else the library's defaults. */
const gll_texture_state *gll_sample_default_state(const lower_plan *plan);

/* Which element of an array a state names, or -1. `shape` has the array's lengths in place of
 * indices: "maps[1][2]" is element 5 of "maps[2][3]". */
int64_t gll_sample_named_element(const gll_texture_state *state, const char *shape);

bool gll_sample_same_sampler(const gll_sampler *a, const gll_sampler *b);

#endif
