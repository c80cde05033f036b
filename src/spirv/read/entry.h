/* What the options choose in a module: an entry point, and its specialisation constants. */
#ifndef GLL_SPIRV_READ_ENTRY_H
#define GLL_SPIRV_READ_ENTRY_H

#include "spirv/read/module.h"

/* Makes the values of `specializations` and `constants` the defaults. The later of two counts, and
 * `constants` is the later. Only in that is an id that no constant has an error, as is a value that
 * is not of its constant's type. The module may then lie in a copy, so earlier pointers to its
 * instructions do not hold. */
void gll_spirv_set_defaults(spirv_module *module, const gll_options *options);

/* The OpEntryPoint that has the options' `entry` and `stage`, as far as they are given. Of several
 * such, the one named main. Fails, with a list of them, unless that leaves exactly one. */
const uint32_t *gll_spirv_choose_entry(spirv_module *module, const gll_options *options);

static inline bool spirv_gives_group_size(const gll_options *options)
{
    return options->group_size[0] | options->group_size[1] | options->group_size[2];
}

/* Fails if the options give a work group other than the entry point's `own`, which may be zeros. */
void gll_spirv_check_group_size(spirv_module *module, const gll_options *options,
                                const uint32_t *own);

static inline const char *spirv_entry_name(const uint32_t *entry)
{
    return (const char *)&entry[3];
}

/* The ids of its variables, which end with the instruction. */
static inline const uint32_t *spirv_entry_interface(const uint32_t *entry)
{
    return entry + 4 + strlen(spirv_entry_name(entry)) / sizeof *entry;
}

/* GLL_STAGE_UNKNOWN for a stage that GLSL 4.60 lacks. */
static inline gll_stage spirv_entry_stage(const uint32_t *entry)
{
    return entry[1] <= SpvExecutionModelGLCompute ? (gll_stage)(GLL_STAGE_VERTEX + entry[1])
                                                  : GLL_STAGE_UNKNOWN;
}

#endif
