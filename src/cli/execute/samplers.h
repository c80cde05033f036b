/* The words of --sampler. */
#ifndef GLL_CLI_SAMPLERS_H
#define GLL_CLI_SAMPLERS_H

#include "glsl-lower/texture.h"

/* What words say something about. */
enum { SAMPLER_FILTER = 1, SAMPLER_WRAP = 2, SAMPLER_FORMAT = 4 };

/* Applies WORD,... to a state, and adds what they were about to `*topics`. Reports a wrong word,
 * and returns the exit status. */
int sampler_parse(const char *words, gll_texture_state *state, unsigned *topics);

#endif
