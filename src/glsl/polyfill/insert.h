/* Puts definitions into a source, ahead of its code. */
#ifndef GLL_GLSL_POLYFILL_INSERT_H
#define GLL_GLSL_POLYFILL_INSERT_H

#include "glsl/polyfill/scan.h"

/* `definitions` must be safe to meet twice. The source has a #version line. */
void gll_polyfill_insert(util_text *out, const char *source, size_t size, const char *definitions);

#endif
