/* Finds GLSL's functions of matrices in the formulas that the tree has for them. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_MATRICES_H
#define GLL_SOURCE_WRITE_CODE_TIDY_MATRICES_H

#include "source/write/code/tidy/usage.h"

/* These formulas keep their common parts in temporaries. `resolve` gives what one holds, if that
 * may be evaluated in its place, and any other value as it is. */
typedef struct tidy_resolver {
    tidy_usage *usage;
    ir_value *(*resolve)(const struct tidy_resolver *resolver, ir_value *value);
} tidy_resolver;

/* What a value amounts to, or null. It changes no counts. */
ir_value *gll_tidy_find_matrix_idiom(const tidy_resolver *r, const ir_value *value);

#endif
