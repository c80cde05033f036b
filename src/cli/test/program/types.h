/* The public descriptions of types, as values. */
#ifndef GLL_CLI_TEST_PROGRAM_TYPES_H
#define GLL_CLI_TEST_PROGRAM_TYPES_H

#include "glsl-lower/ir.h"

static inline gll_type_info type_info(const gll_type *type)
{
    gll_type_info info = {.size = sizeof info};
    gll_type_get_info(type, &info);
    return info;
}

/* What is left without all arrays. */
static inline const gll_type *type_without_arrays(const gll_type *type)
{
    while (type_info(type).kind == GLL_TYPE_ARRAY)
        type = type_info(type).element;
    return type;
}

#endif
