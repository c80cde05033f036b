/* The draw of examples/torus on Mesa's llvmpipe, in place of the example's own driver. It takes the
 * shaders as GLSL. */
#define GL_GLEXT_PROTOTYPES
#include "../../../examples/torus/draw.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>

enum { SKIPPED = 77 };

static void create_context(void)
{
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                        EGL_NONE};
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        exit(SKIPPED);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        exit(SKIPPED);
}

static void attach_surface(GLenum attachment, GLenum format, image picture)
{
    GLuint surface;
    glCreateRenderbuffers(1, &surface);
    glNamedRenderbufferStorage(surface, format, (GLsizei)picture.width, (GLsizei)picture.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, surface);
}

static void clear(image picture, colour background)
{
    GLuint framebuffer;
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_surface(GL_COLOR_ATTACHMENT0, GL_RGBA8, picture);
    attach_surface(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, picture);
    glViewport(0, 0, (GLsizei)picture.width, (GLsizei)picture.height);
    float channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = (float)background.channels[i] / 255;
    glClearBufferfv(GL_COLOR, 0, channels);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void attach_shader(GLuint program, GLenum stage, blob source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &(const char *){source.data}, &(GLint){(GLint)source.size});
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint create_buffer(const void *data, size_t size)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static void bind_mesh(const draw_call *call)
{
    GLuint array;
    glCreateVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 create_buffer(call->indices, sizeof(uint32_t[3]) * call->triangle_count));
    glBindVertexBuffer(0, create_buffer(call->vertices, sizeof(vertex) * call->vertex_count), 0,
                       sizeof(vertex));
    for (GLuint location = 0; location < MOST_ATTRIBUTES; location++) {
        glVertexAttribFormat(location, 4, GL_FLOAT, GL_FALSE, location * sizeof(float[4]));
        glVertexAttribBinding(location, 0);
        glEnableVertexAttribArray(location);
    }
}

static void bind_texture(GLenum unit, image texture)
{
    glActiveTexture(unit);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)texture.width, (GLsizei)texture.height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, texture.pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void draw(const draw_call *call, image picture)
{
    create_context();
    clear(picture, call->background);
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, call->vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, call->fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, create_buffer(call->uniforms.data, call->uniforms.size));
    bind_texture(GL_TEXTURE1, call->texture);
    bind_mesh(call);

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * call->triangle_count), GL_UNSIGNED_INT, NULL);
    glReadPixels(0, 0, (GLsizei)picture.width, (GLsizei)picture.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.pixels);
    if (glGetError() != GL_NO_ERROR)
        exit(1);
}
