/* Scalars of every type as text. */
#ifndef GLL_CLI_LITERAL_H
#define GLL_CLI_LITERAL_H

#include "pipeline/scalar.h"

enum { LITERAL_SIZE = 32 };

/* Reads a decimal or hexadecimal literal, `true`, `false`, `inf` or `nan`. Plain hexadecimal gives
 * the bits themselves, of a float too. False unless all the text is a number that fits. */
bool literal_parse(gll_scalar scalar, const char *text, uint64_t *bits);

/* Writes the shortest text that reads back as the same value. */
void literal_format(gll_scalar scalar, uint64_t bits, char text[LITERAL_SIZE]);

#endif
