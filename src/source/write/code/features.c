/* Looks up what a feature needs. */
#include "source/write/code/features.h"

#include "source/write/require.h"

static const glsl_feature FEATURES[GLSL_FEATURE_COUNT] = {
#define GLSL_FEATURE(name, ...) [GLSL_##name] = {NULL, __VA_ARGS__},
#include "source/write/code/features.def"
#undef GLSL_FEATURE
};

void gll_glsl_need_feature(glsl_writer *w, gll_location at, const char *what, glsl_feature_id id)
{
    if (id == GLSL_CORE)
        return;
    glsl_feature feature = FEATURES[id];
    feature.what = what;
    gll_glsl_need(w, at, &feature);
}
