/* Times how long GL takes to compile and link a program: from its original source through the
 * preloaded layer, and from the rewritten text straight to the driver. The two take turns, since a
 * machine's speed drifts by more than they differ. Prints medians, in CPU microseconds.
 *
 *   cc -O2 gl_compile.c -o gl_compile -lEGL -lGL
 *   EGL_PLATFORM=surfaceless LD_PRELOAD=LAYER ./gl_compile VERTEX ORIGINAL REWRITTEN PAIRS
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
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

typedef struct timing {
    double source; /* in glShaderSource */
    double total;
} timing;

/* Those that the layer stands in for. */
typedef struct functions {
    PFNGLSHADERSOURCEPROC set_source;
    PFNGLCOMPILESHADERPROC compile;
    PFNGLLINKPROGRAMPROC link;
} functions;

static timing build(functions gl, const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    GLuint shaders[] = {glCreateShader(GL_VERTEX_SHADER), glCreateShader(GL_FRAGMENT_SHADER)};
    double start = microseconds();
    gl.set_source(shaders[0], 1, &vertex, NULL);
    gl.set_source(shaders[1], 1, &fragment, NULL);
    timing took = {.source = microseconds() - start};

    for (int i = 0; i < 2; i++) {
        gl.compile(shaders[i]);
        glAttachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    GLint is_linked = 0;
    gl.link(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    took.total = microseconds() - start;
    glDeleteProgram(program);
    if (!is_linked) {
        fputs("the program does not link\n", stderr);
        exit(1);
    }
    return took;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

int main(int count, char **arguments)
{
    enum { MOST_PAIRS = 1000 };
    size_t pairs = count == 5 ? strtoul(arguments[4], NULL, 10) : 0;
    if (pairs == 0 || pairs > MOST_PAIRS || !make_egl_context(false))
        return 2;
    const char *vertex = read_file(arguments[1]);
    const char *original = read_file(arguments[2]), *rewritten = read_file(arguments[3]);

    /* The layer has its own dlsym, so the driver's functions have to come from libc's. */
    void *(*look_up)(void *, const char *) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "dlsym");
    void *library = dlopen("libGL.so.1", RTLD_LAZY);
    functions driver = {look_up(library, "glShaderSource"), look_up(library, "glCompileShader"),
                        look_up(library, "glLinkProgram")};
    functions layer = {glShaderSource, glCompileShader, glLinkProgram};

    double direct[MOST_PAIRS], source[MOST_PAIRS], ratio[MOST_PAIRS];
    for (size_t i = 0; i < pairs; i++) {
        /* Each goes first as often, in case the driver's heap favours one place. */
        if (i % 2)
            direct[i] = build(driver, vertex, rewritten).total;
        timing layered = build(layer, vertex, original);
        if (i % 2 == 0)
            direct[i] = build(driver, vertex, rewritten).total;
        source[i] = layered.source;
        ratio[i] = layered.total / direct[i];
    }
    printf("direct_us=%.0f source_us=%.0f ratio=%.4f\n", median(direct, pairs),
           median(source, pairs), median(ratio, pairs));
    return 0;
}
