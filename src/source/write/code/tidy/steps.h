/* The steps of tidying, in their order. Each takes time in proportion to the shader. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_STEPS_H
#define GLL_SOURCE_WRITE_CODE_TIDY_STEPS_H

#include "source/write/code/tidy/usage.h"

/* Makes every value one that GLSL can spell, and calls values. */
void gll_tidy_legalise(ir_shader *shader, const glsl_language *language);

/* Makes inout parameters plain ones, where no caller can tell. */
void gll_tidy_parameters(tidy_usage *usage);

/* Puts together what the IR has in pieces. */
void gll_tidy_gather(tidy_usage *usage);

/* Moves the values of temporaries to their uses. */
void gll_tidy_fold(tidy_usage *usage);

/* Finds the `for`, `while` and `do` loops. */
void gll_tidy_loops(tidy_usage *usage);

/* Declares each local that is left, as late as can be. */
void gll_tidy_declare(tidy_usage *usage);

#endif
