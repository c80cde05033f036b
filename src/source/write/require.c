/* Collects the extensions that a shader needs, and refuses what the language lacks. */
#include "source/write/require.h"

void gll_glsl_lacks(glsl_writer *w, gll_location at, const char *what)
{
    if (w->subject)
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at, "'%s': %s has no %s", w->subject,
                 w->language->name, what);
    gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at, "%s has no %s", w->language->name, what);
}

void gll_glsl_require(glsl_writer *w, gll_location at, const char *what, unsigned desktop,
                      unsigned es, const char *extension)
{
    if (glsl_has(w->language, desktop, es))
        return;
    if (!extension || w->language->is_target ||
        (w->language->es && !strncmp(extension, "GL_ARB_", strlen("GL_ARB_"))))
        gll_glsl_lacks(w, at, what);
    util_for_each (known, &w->extensions) {
        if (*known == extension || !strcmp(*known, extension))
            return;
    }
    util_push(w->arena, &w->extensions, extension);
}

void gll_glsl_need(glsl_writer *w, gll_location at, const glsl_feature *feature)
{
    const char *extension = !w->language->es              ? feature->desktop_extension
                            : w->language->version >= 310 ? feature->es_extension
                                                          : NULL;
    gll_glsl_require(w, at, feature->what, feature->desktop, feature->es, extension);
}

void gll_glsl_need_vulkan(glsl_writer *w, gll_location at, const char *what)
{
    if (!w->language->vulkan)
        gll_glsl_lacks(w, at, what);
}
