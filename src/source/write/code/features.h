/* The groups in which built-in functions came to GLSL. */
#ifndef GLL_SOURCE_WRITE_CODE_FEATURES_H
#define GLL_SOURCE_WRITE_CODE_FEATURES_H

#include "source/write/writer.h"

typedef enum glsl_feature_id {
    GLSL_CORE, /* of 1.30 and ES 3.00 */
#define GLSL_FEATURE(name, ...) GLSL_##name,
#include "source/write/code/features.def"
#undef GLSL_FEATURE
    GLSL_FEATURE_COUNT
} glsl_feature_id;

/* Asks for its extension if the version lacks it, or else refuses `what`. */
void gll_glsl_need_feature(glsl_writer *w, gll_location at, const char *what, glsl_feature_id id);

#endif
