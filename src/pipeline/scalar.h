/* Scalars of every type as values, as bit patterns and as bytes in a buffer. */
#ifndef GLL_PIPELINE_SCALAR_H
#define GLL_PIPELINE_SCALAR_H

#include "glsl-lower/shader.h"

const char *scalar_name(gll_scalar scalar);
size_t scalar_size(gll_scalar scalar);
uint64_t scalar_mask(gll_scalar scalar); /* all its bits */
bool scalar_is_float(gll_scalar scalar);

/* An integer type's largest value, which stands for 1 in a normalised format. */
uint64_t scalar_largest(gll_scalar scalar);

long double scalar_value(gll_scalar scalar, uint64_t bits);

/* Floats round to nearest; integers truncate and saturate. */
uint64_t scalar_from_value(gll_scalar scalar, long double value);

uint64_t scalar_load(gll_scalar scalar, const void *address);
void scalar_store(gll_scalar scalar, void *address, uint64_t bits);

#endif
