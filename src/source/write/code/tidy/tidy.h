/* Gives functions the shape that a person would write. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_TIDY_H
#define GLL_SOURCE_WRITE_CODE_TIDY_TIDY_H

#include "source/write/writer.h"

/* Locals come and go, and an inout parameter may become in or out. Afterwards the bodies are no
 * longer IR (see syntax.h), and are good only for writing. The interface must have its names. */
void gll_glsl_tidy(glsl_writer *w);

#endif
