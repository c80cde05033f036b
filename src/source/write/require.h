/* What declarations need of the language. */
#ifndef GLL_SOURCE_WRITE_REQUIRE_H
#define GLL_SOURCE_WRITE_REQUIRE_H

#include "source/write/writer.h"

static inline bool glsl_is_webgl(const glsl_language *language)
{
    return language->is_target && language->es;
}

typedef struct glsl_feature {
    const char *what;
    unsigned desktop; /* the versions that brought it, or 0 */
    unsigned es;
    const char *desktop_extension; /* that gives it to the others, or null */
    const char *es_extension;      /* nearly all need ES 3.10 */
} glsl_feature;

/* Asks for the extension if the version lacks the feature, or else refuses it. */
void gll_glsl_need(glsl_writer *w, gll_location at, const glsl_feature *feature);
void gll_glsl_need_vulkan(glsl_writer *w, gll_location at, const char *what);

/* The same for a feature that is spelt out in place. */
#define GLSL_NEED(w, at, ...) gll_glsl_need(w, at, &(glsl_feature){.what = __VA_ARGS__})

/* Fails with "'SUBJECT': webgl2 has no WHAT". */
__attribute__((noreturn, cold)) void gll_glsl_lacks(glsl_writer *w, gll_location at,
                                                    const char *what);

#endif
