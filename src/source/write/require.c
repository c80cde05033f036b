/* Collects the extensions that a shader needs, and refuses what the language lacks. */
#include "source/write/require.h"

void gll_glsl_lacks(glsl_writer *w, gll_location at, const char *what)
{
    if (w->subject)
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at, "'%s': %s has no %s", w->subject,
                 w->language->name, what);
    gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at, "%s has no %s", w->language->name, what);
}

static bool extends_es_300(const char *extension)
{
    return !strcmp(extension, "GL_NV_shader_noperspective_interpolation") ||
           !strcmp(extension, "GL_OES_EGL_image_external_essl3");
}

void gll_glsl_need(glsl_writer *w, gll_location at, const glsl_feature *feature)
{
    const glsl_language *language = w->language;
    if (glsl_has(language, feature->desktop, feature->es))
        return;
    const char *extension = language->es ? feature->es_extension : feature->desktop_extension;
    if (!extension || language->is_target ||
        (language->es && language->version < 310 && !extends_es_300(extension)))
        gll_glsl_lacks(w, at, feature->what);
    util_for_each (known, &w->extensions) {
        if (*known == extension || !strcmp(*known, extension))
            return;
    }
    util_push(w->arena, &w->extensions, extension);
}

void gll_glsl_need_vulkan(glsl_writer *w, gll_location at, const char *what)
{
    if (!w->language->vulkan)
        gll_glsl_lacks(w, at, what);
}
