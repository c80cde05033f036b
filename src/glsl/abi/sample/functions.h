/* A function for each kind of lookup, and the calls to it. */
#ifndef GLL_GLSL_ABI_SAMPLE_FUNCTIONS_H
#define GLL_GLSL_ABI_SAMPLE_FUNCTIONS_H

#include "glsl/abi/sample/lookup.h"
#include "util/map.h"

/* Start with zeros. */
typedef struct sample_functions {
    util_map by_signature;
    ir_block definitions; /* for the caller to put into the shader */
} sample_functions;

/* A sampler, and when it is the one to use. */
typedef struct sample_choice {
    const gll_sampler *sampler;
    ir_value *applies; /* null for the first, which takes the rest */
} sample_choice;

typedef UTIL_ARRAY(sample_choice) sample_choices;

/* Appends to the lookup's block what gives its result to `target`. */
void gll_sample_call(sample_functions *functions, sample_lookup *l, const sample_choices *samplers,
                     ir_value *target);

#endif
