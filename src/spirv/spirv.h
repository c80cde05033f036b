/* SPIR-V in and out. The bytes are untrusted, need no alignment, and are not kept. Both calls make
 * the job's locations word offsets, with the module's OpLine as their line marks. */
#ifndef GLL_SPIRV_SPIRV_H
#define GLL_SPIRV_SPIRV_H

#include "glsl/pass.h"
#include "util/text.h"

/* The entry point that the options choose (see entry.h), as a shader in the job's arena. With
 * `lists_constants`, specialisation constants that become numbers are declared all the same. */
ir_shader *gll_spirv_import(gll_job *job, const void *bytes, size_t size,
                            const gll_options *options, bool lists_constants);

/* A bit for the stage of each entry point. */
uint32_t gll_spirv_stages(gll_job *job, const void *bytes, size_t size);

/* Whether it declares a type of 8 or 16 bits. */
bool gll_spirv_has_narrow_types(gll_job *job, const void *bytes, size_t size);

/* For a plan's flags: also replace Intel's integer functions and AMD's min3, max3 and mid3. */
enum { SPIRV_NO_VENDOR_FUNCTIONS = 1 << 16 };

/* Writes the module with what the plan removes replaced by calls to recipes, and with the 64-bit
 * types that it removes retyped. The options' constants become the defaults, and an entry point
 * that they choose the only one. If there is nothing to do, the bytes come out as they went in. */
void gll_spirv_patch(gll_job *job, const void *bytes, size_t size, const gll_options *options,
                     const lower_plan *plan, util_text *out);

#endif
