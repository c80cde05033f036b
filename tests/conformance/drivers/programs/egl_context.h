/* A context with no window. Include EGL's header, or libepoxy's, first. */
#ifndef GLL_TESTS_DRIVERS_EGL_CONTEXT_H
#define GLL_TESTS_DRIVERS_EGL_CONTEXT_H

#include <stdbool.h>

/* ES 3.0 or desktop 3.3. The environment has EGL_PLATFORM=surfaceless. */
static inline bool make_egl_context(bool es)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3,
                              EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;
    EGLContext context = eglCreateContext(display, NULL, EGL_NO_CONTEXT, version);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

#endif
