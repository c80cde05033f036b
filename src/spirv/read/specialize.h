/* The values that the options give to a module's specialisation constants. */
#ifndef GLL_SPIRV_READ_SPECIALIZE_H
#define GLL_SPIRV_READ_SPECIALIZE_H

#include "spirv/read/module.h"

typedef struct spirv_specialized {
    const uint32_t *constant; /* an OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse */
    uint64_t bits; /* 0 or 1 for a bool; a signed integer is sign-extended, as in its words */
} spirv_specialized;

typedef UTIL_ARRAY(spirv_specialized) spirv_specializations;

/* The constants that `specializations` or `constants` set, in the module's order. The later of two
 * values counts, and `constants` is the later. Only in that is an id that no constant has an error,
 * as is a value that is not of its constant's type. */
spirv_specializations gll_spirv_specialize(spirv_module *module, const gll_options *options);

#endif
