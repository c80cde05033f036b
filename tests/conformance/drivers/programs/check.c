/* Draws with built-ins that the driver lacks, and checks what a program can see of the layer. */
#include "check.h"

#include <GL/glcorearb.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define GL_MEMBER(name, type) type name;
static struct {
    GL_FUNCTIONS(GL_MEMBER)
} gl;

enum { WIDTH = 64 };
static const uint32_t seed = 0x9e3779b9;
static bool is_es;
static int failures;

#define MESA "#extension GL_MESA_shader_integer_functions : require\n"
#define INTEL "#extension GL_INTEL_shader_integer_functions2 : require\n"
#define PACKING "#ifndef GL_ES\n#extension GL_ARB_shading_language_packing : require\n#endif\n"

/* Each drawing case defines `result`. */
static const char drawing_main[] =
    "uniform highp uint seed; out highp uvec4 color;\n"
    "void main() { color = uvec4(result(seed * uint(gl_FragCoord.x))); }\n";

static uint32_t ones(uint32_t x)
{
    return (uint32_t)__builtin_popcount(x);
}

static uint32_t ones_plus_one(uint32_t x)
{
    return ones(x) + 1;
}

static uint32_t from_all_three(uint32_t x)
{
    uint32_t high = (uint32_t)((uint64_t)x * x >> 32);
    uint32_t sum = x + seed < x ? UINT32_MAX : x + seed;
    return high ^ sum ^ (x << 16 | x >> 16);
}

static const struct {
    const char *name;
    const char *source;
    uint32_t (*expected)(uint32_t x);
} drawings[] = {
    {"all three extensions",
     MESA INTEL PACKING
     "highp uint result(highp uint x) { highp uint high, low; umulExtended(x, x, high, low);\n"
     "return high ^ addSaturate(x, 0x9e3779b9u) ^ packUnorm2x16(unpackUnorm2x16(x).yx); }\n",
     from_all_three},
    {"a variable and a member with a built-in's name",
     MESA "uniform highp uint findMSB; struct S { highp int bitCount; };\n"
          "highp uint result(highp uint x) { S s = S(bitCount(x));\n"
          "return uint(s.bitCount) + findMSB; }\n",
     ones},
    {"the shader's own overload beside the built-in",
     MESA "highp int bitCount(bool b) { return 1; }\n"
          "highp uint result(highp uint x) { return uint(bitCount(x) + bitCount(true)); }\n",
     ones_plus_one},
    {"the shader's own function in the built-in's place",
     MESA "highp int bitCount(highp uint x) { highp int n = 1;\n"
          "for (; x != 0u; x &= x - 1u) n++; return n; }\n"
          "highp uint result(highp uint x) { return uint(2 * bitCount(x) - bitCount(uvec2(x)).y - "
          "1); }\n",
     ones_plus_one},
    {"a fallback that the extension's macro turns off",
     "#ifdef GL_MESA_shader_integer_functions\n" MESA
     "#else\nhighp int bitCount(highp uint x) { return 0; }\n#endif\n"
     "highp uint result(highp uint x) { return uint(bitCount(x)); }\n",
     ones},
    {"code and #extension under one #if",
     "#if 0\nvoid unused() {}\n#elif defined(GL_MESA_shader_integer_functions)\n" MESA
     "#define ONES bitCount\nhighp uint result(highp uint x) { return uint(ONES(x)); }\n#endif\n",
     ones},
    {"a call that sizes an array",
     MESA "#define MASK 0x11u\nconst int count = bitCount(MASK) - 1;\n"
          "highp uint result(highp uint x) { lowp float a[findLSB(count << 1)];\n"
          "return uint(bitCount(x) + a.length()); }\n",
     ones_plus_one},
};

static void expect(bool holds, const char *what)
{
    if (!holds)
        printf("failed: %s\n", what);
    failures += !holds;
}

static GLuint compile(GLenum stage, const char *version, const char *first, const char *second)
{
    /* The first string ends in the middle of a word. */
    size_t split = strlen(first) / 8;
    const char *strings[] = {version, first, first + split, second};
    GLuint shader = gl.glCreateShader(stage);
    gl.glShaderSource(shader, 4, strings, (GLint[]){-1, (GLint)split, -1, -1});
    gl.glCompileShader(shader);
    return shader;
}

static const char *log_of(GLuint shader)
{
    static char log[4096];
    gl.glGetShaderInfoLog(shader, sizeof log, NULL, log);
    return log;
}

/* `other` is a second fragment shader, or 0. */
static bool draws(const char *version, GLuint fragment, GLuint other,
                  uint32_t (*expected)(uint32_t))
{
    GLuint program = gl.glCreateProgram();
    gl.glAttachShader(program, fragment);
    if (other)
        gl.glAttachShader(program, other);
    gl.glAttachShader(program,
                      compile(GL_VERTEX_SHADER, version,
                              "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, ",
                              "gl_VertexID == 2 ? 3 : -1, 0, 1); }"));
    gl.glLinkProgram(program);
    GLint is_linked = 0;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        puts(log_of(fragment));
        return false;
    }
    gl.glUseProgram(program);
    gl.glUniform1ui(gl.glGetUniformLocation(program, "seed"), seed);
    gl.glDrawArrays(GL_TRIANGLES, 0, 3);

    uint32_t pixels[WIDTH][4];
    gl.glReadPixels(0, 0, WIDTH, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixels);
    bool is_right = true;
    for (uint32_t x = 0; x < WIDTH; x++)
        is_right &= pixels[x][0] == expected(seed * x);
    return is_right;
}

static void check_drawings(const char *version)
{
    for (size_t i = 0; i < sizeof drawings / sizeof *drawings; i++) {
        GLuint shader = compile(GL_FRAGMENT_SHADER, version, drawings[i].source, drawing_main);
        expect(draws(version, shader, 0, drawings[i].expected), drawings[i].name);
    }
}

static void check_two_shaders_of_one_stage(const char *version)
{
    GLuint first =
        compile(GL_FRAGMENT_SHADER, version,
                MESA "int other(uint x);\n"
                     "uint result(uint x) { return uint(other(x) + bitCount(x & 255u)); }\n",
                drawing_main);
    GLuint second = compile(GL_FRAGMENT_SHADER, version, MESA,
                            "int other(uint x) { return bitCount(x >> 8); }\n");
    expect(draws(version, first, second, ones), "two shaders of one stage");
}

static void check_line_numbers(const char *version)
{
    GLuint shader = compile(GL_FRAGMENT_SHADER, version,
                            "#if 0\nvoid unused() {}\n#else\n" MESA "lowp int a[early];\n#endif\n",
                            "lowp int f(lowp int x) { return bitCount(x) + late; }\n");
    expect(strstr(log_of(shader), "0:6(") && strstr(log_of(shader), "0:8("), "line numbers");
}

static void check_source_comes_back(const char *version)
{
    static const char body[] =
        MESA "// 100% caf\xc3\xa9 \\ \r\nint f(int x) { return findLSB(x); }";
    char original[256], text[256];
    snprintf(original, sizeof original, "%s%s", version, body);
    GLuint shader = compile(GL_VERTEX_SHADER, version, body, "");
    GLint size = 0, length = 0;
    gl.glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    gl.glGetShaderSource(shader, sizeof text, &length, text);
    expect(strcmp(text, original) == 0, "glGetShaderSource");
    expect(length == (GLint)strlen(original) && size == length + 1, "the source's length");
    gl.glGetShaderSource(shader, 5, &length, text);
    expect(strcmp(text, "#ver") == 0 && length == 4, "glGetShaderSource into a short buffer");
}

static void check_extension_list(void)
{
    GLint count = 0;
    int found = 0;
    gl.glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)gl.glGetStringi(GL_EXTENSIONS, (GLuint)i);
        found += name && (strstr(name, "integer_functions") || strstr(name, "language_packing"));
    }
    expect(found == (is_es ? 2 : 3), "each extension is listed once");
    expect(gl.glGetError() == GL_NO_ERROR, "no call failed");
    expect(!gl.glGetStringi(GL_EXTENSIONS, (GLuint)count) && gl.glGetError() == GL_INVALID_VALUE,
           "the list ends");
    if (is_es)
        expect(strstr((const char *)gl.glGetString(GL_EXTENSIONS), " GL_MESA_shader_integer_func"),
               "the extension string");
}

static void make_target(void)
{
    GLuint vertex_array, framebuffer, pixels;
    gl.glGenVertexArrays(1, &vertex_array);
    gl.glBindVertexArray(vertex_array);
    gl.glGenRenderbuffers(1, &pixels);
    gl.glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    gl.glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, WIDTH, 1);
    gl.glGenFramebuffers(1, &framebuffer);
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    gl.glViewport(0, 0, WIDTH, 1);
}

int check_layer(gl_function *const *functions)
{
#define GL_TAKE(name, type) gl.name = (type)*functions++;
    GL_FUNCTIONS(GL_TAKE)
    is_es = strstr((const char *)gl.glGetString(GL_VERSION), "OpenGL ES");
    const char *version = is_es ? "#version 300 es\n" : "#version 330\n";
    make_target();
    check_drawings(version);
    check_line_numbers(version);
    if (!is_es) {
        check_line_numbers("#version 150\n");
        check_two_shaders_of_one_stage("#version 150\n");
    }
    check_source_comes_back(version);
    check_extension_list();
    return failures > 0;
}

int check_layer_through(gl_function *(*load)(const char *name))
{
#define GL_LOAD(name, type) load(#name),
    return check_layer((gl_function *[]){GL_FUNCTIONS(GL_LOAD)});
}
