/* Desktop GLSL counts some limits in components where ES counts vectors, so for WebGL2
 *
 *     gl_MaxVertexUniformComponents    becomes    (gl_MaxVertexUniformVectors * 4)
 *
 * The versions are from section 7.3 of the specifications.
 */
#include "source/write/limits.h"

#include "source/write/require.h"

typedef struct limit_row {
    const char *part; /* of the name, after `gl_` */
    unsigned desktop, es;
    const char *otherwise; /* what the others have in its place, or null */
} limit_row;

/* The first row whose part is in the name counts. */
static const limit_row rows[] = {
    {"MaxVertexUniformComponents", 110, 0, "(gl_MaxVertexUniformVectors * 4)"},
    {"MaxFragmentUniformComponents", 110, 0, "(gl_MaxFragmentUniformVectors * 4)"},
    {"MaxVertexOutputComponents", 150, 0, "(gl_MaxVertexOutputVectors * 4)"},
    {"MaxFragmentInputComponents", 150, 0, "(gl_MaxFragmentInputVectors * 4)"},
    {"MaxVaryingComponents", 130, 0, "(gl_MaxFragmentInputVectors * 4)"},
    {"MaxVertexUniformVectors", 410, 100, "(gl_MaxVertexUniformComponents / 4)"},
    {"MaxFragmentUniformVectors", 410, 100, "(gl_MaxFragmentUniformComponents / 4)"},
    {"MaxVertexOutputVectors", 0, 300, "(gl_MaxVertexOutputComponents / 4)"},
    {"MaxFragmentInputVectors", 0, 300, "(gl_MaxFragmentInputComponents / 4)"},
    {"ProgramTexelOffset", 420, 300, NULL},
    {"MaxCombinedShaderOutputResources", 430, 310, NULL},
    {"Compute", 430, 310, NULL},
    {"Atomic", 420, 310, NULL},
    {"ImageUniforms", 420, 310, NULL},
    {"MaxImageUnits", 420, 310, NULL},
    {"ImageUnitsAnd", 420, 0, NULL},
    {"ImageSamples", 420, 0, NULL},
    {"Geometry", 150, 320, NULL},
    {"Tess", 400, 320, NULL},
    {"Patch", 400, 320, NULL},
    {"Viewports", 410, 0, NULL},
    {"TransformFeedback", 440, 0, NULL},
    {"Cull", 450, 0, NULL},
    {"Clip", 130, 0, NULL},
    {"MaxSamples", 450, 320, NULL},
};

const char *gll_glsl_spell_limit(glsl_writer *w, const char *name, gll_location at)
{
    if (!strcmp(name, "gl_MaxVaryingVectors") && !glsl_has(w->language, 410, 0))
        name = "gl_MaxFragmentInputVectors";
    for (const limit_row *row = rows; row < rows + UTIL_COUNT(rows); row++) {
        if (!strstr(name, row->part))
            continue;
        if (glsl_has(w->language, row->desktop, row->es))
            break;
        if (!row->otherwise)
            gll_glsl_lacks(w, at, name);
        return row->otherwise;
    }
    return name;
}
