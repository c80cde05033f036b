/* Times how long GL takes to compile and link a program, in CPU microseconds: the best of N.
 *
 *   cc -O2 gl_compile.c -o gl_compile -lEGL -lGL
 *   EGL_PLATFORM=surfaceless ./gl_compile VERTEX FRAGMENT N
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../../conformance/drivers/programs/egl_context.h"

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static const char *read_file(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return text;
}

int main(int count, char **arguments)
{
    if (count != 4 || !make_egl_context(false))
        return 2;
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *sources[] = {read_file(arguments[1]), read_file(arguments[2])};
    double best_source = INFINITY, best_total = INFINITY;
    for (long round = strtol(arguments[3], NULL, 10); round > 0; round--) {
        GLuint program = glCreateProgram();
        GLuint shaders[] = {glCreateShader(stages[0]), glCreateShader(stages[1])};
        double start = microseconds();
        for (int i = 0; i < 2; i++)
            glShaderSource(shaders[i], 1, &sources[i], NULL);
        best_source = fmin(best_source, microseconds() - start);

        for (int i = 0; i < 2; i++) {
            glCompileShader(shaders[i]);
            glAttachShader(program, shaders[i]);
            glDeleteShader(shaders[i]);
        }
        GLint is_linked = 0;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
        best_total = fmin(best_total, microseconds() - start);
        glDeleteProgram(program);
        if (!is_linked)
            return 1;
    }
    printf("source_us=%.1f total_us=%.1f\n", best_source, best_total);
    return 0;
}
