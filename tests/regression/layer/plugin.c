/* A plug-in that links GL. */
#include <EGL/egl.h>
#include <GL/gl.h>
#include <stddef.h>
#include <string.h>

const char *run(void);

const char *run(void)
{
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, NULL));
    GLint size = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &size);
    if (!size || !eglGetProcAddress("glCreateShader"))
        return "no GL";
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    return strstr(extensions, "GL_MESA_shader_integer_functions") ? "GL, extended" : "GL";
}
