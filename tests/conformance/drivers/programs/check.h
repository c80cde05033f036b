/* What each small GL program does once it has a context, however it finds its functions. */
#ifndef GLL_TESTS_DRIVERS_CHECK_H
#define GLL_TESTS_DRIVERS_CHECK_H

#include <stdbool.h>

enum { SKIP = 77 };

#define GL_FUNCTIONS(F)                                                                            \
    F(glAttachShader, PFNGLATTACHSHADERPROC)                                                       \
    F(glBindFramebuffer, PFNGLBINDFRAMEBUFFERPROC)                                                 \
    F(glBindRenderbuffer, PFNGLBINDRENDERBUFFERPROC)                                               \
    F(glBindVertexArray, PFNGLBINDVERTEXARRAYPROC)                                                 \
    F(glCompileShader, PFNGLCOMPILESHADERPROC)                                                     \
    F(glCreateProgram, PFNGLCREATEPROGRAMPROC)                                                     \
    F(glCreateShader, PFNGLCREATESHADERPROC)                                                       \
    F(glDrawArrays, PFNGLDRAWARRAYSPROC)                                                           \
    F(glFramebufferRenderbuffer, PFNGLFRAMEBUFFERRENDERBUFFERPROC)                                 \
    F(glGenFramebuffers, PFNGLGENFRAMEBUFFERSPROC)                                                 \
    F(glGenRenderbuffers, PFNGLGENRENDERBUFFERSPROC)                                               \
    F(glGenVertexArrays, PFNGLGENVERTEXARRAYSPROC)                                                 \
    F(glGetError, PFNGLGETERRORPROC)                                                               \
    F(glGetIntegerv, PFNGLGETINTEGERVPROC)                                                         \
    F(glGetProgramiv, PFNGLGETPROGRAMIVPROC)                                                       \
    F(glGetShaderInfoLog, PFNGLGETSHADERINFOLOGPROC)                                               \
    F(glGetShaderSource, PFNGLGETSHADERSOURCEPROC)                                                 \
    F(glGetShaderiv, PFNGLGETSHADERIVPROC)                                                         \
    F(glGetString, PFNGLGETSTRINGPROC)                                                             \
    F(glGetStringi, PFNGLGETSTRINGIPROC)                                                           \
    F(glGetUniformLocation, PFNGLGETUNIFORMLOCATIONPROC)                                           \
    F(glLinkProgram, PFNGLLINKPROGRAMPROC)                                                         \
    F(glReadPixels, PFNGLREADPIXELSPROC)                                                           \
    F(glRenderbufferStorage, PFNGLRENDERBUFFERSTORAGEPROC)                                         \
    F(glShaderSource, PFNGLSHADERSOURCEPROC)                                                       \
    F(glUniform1ui, PFNGLUNIFORM1UIPROC)                                                           \
    F(glUseProgram, PFNGLUSEPROGRAMPROC)                                                           \
    F(glViewport, PFNGLVIEWPORTPROC)

typedef void gl_function(void);

#define GL_ADDRESS(name, type) (gl_function *)(name),

/* `functions` are those of GL_FUNCTIONS, in order. Returns the program's exit status. */
int check_layer(gl_function *const *functions);

/* The same, with functions from a loader. */
int check_layer_through(gl_function *(*load)(const char *name));

#endif
