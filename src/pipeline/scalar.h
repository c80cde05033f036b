/* Scalars of every type as text, as bit patterns and as bytes in a buffer. */
#ifndef GLL_CLI_SCALAR_H
#define GLL_CLI_SCALAR_H

#include "glsl-lower/shader.h"

enum { SCALAR_TEXT_SIZE = 32 };

const char *scalar_name(gll_scalar scalar);
size_t scalar_size(gll_scalar scalar);
bool scalar_is_float(gll_scalar scalar);

/* Reads a decimal or hexadecimal literal, `true`, `false`, `inf` or `nan`. Plain hexadecimal gives
 * the bits themselves, of a float too. False unless all the text is a number that fits. */
bool scalar_parse(gll_scalar scalar, const char *text, uint64_t *bits);

/* Writes the shortest text that reads back as the same value. */
void scalar_format(gll_scalar scalar, uint64_t bits, char text[SCALAR_TEXT_SIZE]);

long double scalar_value(gll_scalar scalar, uint64_t bits);

/* Floats round to nearest; integers truncate and saturate. */
uint64_t scalar_from_value(gll_scalar scalar, long double value);

uint64_t scalar_load(gll_scalar scalar, const void *address);
void scalar_store(gll_scalar scalar, void *address, uint64_t bits);

#endif
