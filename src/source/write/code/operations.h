/* How GLSL spells each operation. */
#ifndef GLL_SOURCE_WRITE_CODE_OPERATIONS_H
#define GLL_SOURCE_WRITE_CODE_OPERATIONS_H

#include "source/write/code/spelling.h"

typedef struct glsl_operation {
    const char *symbol;   /* an operator */
    const char *function; /* for the types that have no such operator */
    uint8_t precedence;   /* of the operator */
    uint8_t feature;      /* that the function needs */

    /* A bit for each operand. Those in `vectors` need the size of the result, unless they are in
     * `scalars` and all of those are scalars. */
    uint8_t vectors;
    uint8_t scalars;
} glsl_operation;

/* The row of an expression. One with a symbol is written with that, and one with no spelling at all
 * is a constructor, has a form of its own, or is not in GLSL. */
glsl_operation gll_glsl_operation(const ir_value *expression);

#endif
