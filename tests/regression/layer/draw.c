/* Draws a pixel and prints its colour, or else the driver's logs. Several threads do so at once,
 * each in its own context, and check what a strict program can see: errors, debug output and
 * sources. Usage: draw linked|separable SHADER...   The first is the vertex shader; each is its
 * text. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 2, TEXT_SIZE = 4096, SKIP = 77 };

typedef struct drawing {
    EGLContext context;
    bool is_separable;
    int count;
    const char *const *sources;
    int debug_errors;
    char result[TEXT_SIZE];
} drawing;

static void say(drawing *d, const char *text)
{
    size_t used = strlen(d->result);
    snprintf(d->result + used, sizeof d->result - used, "%s", text);
}

static void count_error(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                        const GLchar *message, const void *context)
{
    (void)source, (void)id, (void)severity, (void)length, (void)message;
    ((drawing *)context)->debug_errors += type == GL_DEBUG_TYPE_ERROR;
}

static bool is_linked(drawing *d, GLuint program)
{
    GLint status = 0;
    char log[TEXT_SIZE] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    say(d, status ? "" : log);
    return status;
}

static bool use_linked(drawing *d)
{
    GLuint program = glCreateProgram(), shaders[8] = {0};
    char text[TEXT_SIZE];
    for (int i = 0; i < d->count; i++) {
        shaders[i] = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shaders[i], 1, &d->sources[i], NULL);
        glCompileShader(shaders[i]);
        glGetShaderInfoLog(shaders[i], sizeof text, NULL, text);
        say(d, strstr(text, "error") ? text : "");
        glAttachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    glLinkProgram(program);
    for (int i = 0; i < d->count; i++) {
        glGetShaderSource(shaders[i], sizeof text, NULL, text);
        say(d, strcmp(text, d->sources[i]) ? "the source has changed; " : "");
        glDetachShader(program, shaders[i]);
        say(d, glIsShader(shaders[i]) ? "a shader is left over; " : "");
    }
    if (!is_linked(d, program))
        return false;
    glUseProgram(program);
    return true;
}

static bool use_separable(drawing *d)
{
    GLuint vertex = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &d->sources[0]);
    GLuint fragment = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &d->sources[1]), pipeline;
    if (!is_linked(d, vertex) || !is_linked(d, fragment))
        return false;
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    glBindProgramPipeline(pipeline);
    return true;
}

static void draw_pixel(drawing *d)
{
    GLuint vertex_array, framebuffer, pixels;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenRenderbuffers(1, &pixels);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    glViewport(0, 0, 1, 1);
    glDrawArrays(GL_POINTS, 0, 1);

    float c[4];
    char text[100];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, c);
    snprintf(text, sizeof text, "%g %g %g %g", c[0], c[1], c[2], c[3]);
    say(d, text);
}

static void *draw(void *context)
{
    drawing *d = context;
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, d->context);
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(count_error, d);
    if (d->is_separable ? use_separable(d) : use_linked(d))
        draw_pixel(d);
    say(d, d->debug_errors ? "; debug output has an error" : "");
    say(d, glIsEnabled(GL_DEBUG_OUTPUT) && !glGetError() ? "" : "; the context has changed");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

int main(int argc, char **argv)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return SKIP;
    static drawing drawings[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        drawings[i] = (drawing){
            .context = eglCreateContext(display, NULL, drawings[0].context, version),
            .is_separable = strcmp(argv[1], "separable") == 0,
            .count = argc - 2,
            .sources = (const char *const *)argv + 2,
        };
    }
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, draw, &drawings[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        if (i == 0 || strcmp(drawings[i].result, drawings[0].result) != 0)
            puts(drawings[i].result);
    }
}
