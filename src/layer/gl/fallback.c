/* Gives the driver the original sources where it rejects the rewritten ones.
 *
 * If it rejects both, the rewritten ones go last. The program then reads of its own mistake, and
 * not of an extension that it was told is there.
 */
#include "layer/gl/handlers.h"
#include "layer/gl/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Many programs stop at the first error that debug output reports, so attempts are made without.
 * Returns whether it was on. */
static bool silence(layer_driver *driver)
{
    bool is_on = gll_layer_current_context(driver).has_debug_output &&
                 DRIVER(driver, glIsEnabled)(GL_DEBUG_OUTPUT);
    if (is_on)
        DRIVER(driver, glDisable)(GL_DEBUG_OUTPUT);
    return is_on;
}

static void end_silence(layer_driver *driver, bool was_on)
{
    if (was_on)
        DRIVER(driver, glEnable)(GL_DEBUG_OUTPUT);
}

static GLint parameter(PFNGLGETSHADERIVPROC get, GLuint object, GLenum name)
{
    GLint value = 0;
    get(object, name, &value);
    return value;
}

static bool is_compiled(layer_driver *driver, GLuint shader)
{
    return parameter(DRIVER(driver, glGetShaderiv), shader, GL_COMPILE_STATUS);
}

static bool is_linked(layer_driver *driver, GLuint program)
{
    return parameter(DRIVER(driver, glGetProgramiv), program, GL_LINK_STATUS);
}

static void set_source(layer_driver *driver, GLuint shader, const char *text)
{
    DRIVER(driver, glShaderSource)(shader, 1, &text, NULL);
}

/* ---- Compiling ---- */

typedef struct compile_call {
    GLuint shader;
    PFNGLCOMPILESHADERPROC plain; /* or else */
    PFNGLCOMPILESHADERINCLUDEARBPROC with_paths;
    GLsizei count;
    const GLchar *const *paths;
    const GLint *lengths;
} compile_call;

static void make_call(const compile_call *call)
{
    if (call->with_paths)
        call->with_paths(call->shader, call->count, call->paths, call->lengths);
    else
        call->plain(call->shader);
}

/* A driver that finds a source in its cache may leave the shader's log as it was, with the errors
 * of the last attempt. So the time goes into a comment, to make a source that no cache has. */
static bool compiles_afresh(layer_driver *driver, const compile_call *call, const char *text)
{
    struct timespec now;
    char comment[64];
    timespec_get(&now, TIME_UTC);
    snprintf(comment, sizeof comment, "\n\n// %lld.%09ld\n", (long long)now.tv_sec, now.tv_nsec);
    DRIVER(driver, glShaderSource)(call->shader, 2, (const char *[]){text, comment}, NULL);
    make_call(call);
    return is_compiled(driver, call->shader);
}

/* If the rewritten source fails, this leaves the shader with the one that is to go last. */
static bool compiles_rewritten(layer_driver *driver, const compile_call *call, layer_source source)
{
    make_call(call);
    if (is_compiled(driver, call->shader))
        return true;
    bool original_compiles = compiles_afresh(driver, call, source.original);
    set_source(driver, call->shader, original_compiles ? source.original : source.text);
    if (original_compiles)
        gll_layer_report("shader %u compiles only as it was written", call->shader);
    return false;
}

static void compile(layer_driver *driver, const compile_call *call)
{
    layer_source source = gll_layer_read_source(driver, call->shader);
    bool is_done = false;
    if (source.original) {
        bool was_on = silence(driver);
        is_done = compiles_rewritten(driver, call, source);
        end_silence(driver, was_on);
    }
    if (!is_done)
        make_call(call);
    gll_layer_free_source(source);
}

void gll_layer_compile(layer_driver *driver, PFNGLCOMPILESHADERPROC theirs, GLuint shader)
{
    compile(driver, &(compile_call){.shader = shader, .plain = theirs});
}

void gll_layer_compile_with_paths(layer_driver *driver, PFNGLCOMPILESHADERINCLUDEARBPROC theirs,
                                  GLuint shader, GLsizei count, const GLchar *const *paths,
                                  const GLint *lengths)
{
    compile(driver, &(compile_call){shader, NULL, theirs, count, paths, lengths});
}

/* ---- Linking ---- */

typedef struct link_call {
    layer_driver *driver;
    PFNGLLINKPROGRAMPROC link;
    GLuint program;
    GLsizei count;
    GLuint *shaders;
    GLuint *originals; /* a new shader beside each that is rewritten; else 0 */
} link_call;

static bool links(const link_call *call)
{
    call->link(call->program);
    return is_linked(call->driver, call->program);
}

static bool compile_originals(const link_call *call)
{
    layer_driver *driver = call->driver;
    bool all_compile = true;
    for (GLsizei i = 0; all_compile && i < call->count; i++) {
        layer_source source = gll_layer_read_source(driver, call->shaders[i]);
        all_compile = is_compiled(driver, call->shaders[i]);
        if (all_compile && source.original) {
            GLint type = parameter(DRIVER(driver, glGetShaderiv), call->shaders[i], GL_SHADER_TYPE);
            call->originals[i] = DRIVER(driver, glCreateShader)((GLenum)type);
            set_source(driver, call->originals[i], source.original);
            DRIVER(driver, glCompileShader)(call->originals[i]);
            all_compile = is_compiled(driver, call->originals[i]);
        }
        gll_layer_free_source(source);
    }
    return all_compile;
}

static void exchange(const link_call *call, const GLuint *leaving, const GLuint *coming)
{
    for (GLsizei i = 0; i < call->count; i++) {
        if (call->originals[i]) {
            DRIVER(call->driver, glDetachShader)(call->program, leaving[i]);
            DRIVER(call->driver, glAttachShader)(call->program, coming[i]);
        }
    }
}

/* Other programs and threads may share the shaders, so these stay as they are, and new ones stand
 * in for one link. Meanwhile a second program holds them, since a deleted shader lives only while
 * it is attached. */
static bool links_originals(const link_call *call)
{
    layer_driver *driver = call->driver;
    bool succeeds = compile_originals(call);
    if (succeeds) {
        GLuint holder = DRIVER(driver, glCreateProgram)();
        for (GLsizei i = 0; i < call->count; i++)
            DRIVER(driver, glAttachShader)(holder, call->shaders[i]);
        exchange(call, call->shaders, call->originals);
        succeeds = links(call);
        exchange(call, call->originals, call->shaders);
        DRIVER(driver, glDeleteProgram)(holder);
    }
    for (GLsizei i = 0; i < call->count; i++)
        DRIVER(driver, glDeleteShader)(call->originals[i]);
    if (succeeds)
        gll_layer_report("program %u is linked from its shaders as they were written",
                         call->program);
    return succeeds;
}

/* Shaders that disagree on an extension's macro may link and still not fit together. So where one
 * goes without the extensions, the others do too if they can. */
static bool links_either(const link_call *call)
{
    bool any_rewritten = false, any_left_out = false;
    for (GLsizei i = 0; i < call->count; i++) {
        layer_source source = gll_layer_read_source(call->driver, call->shaders[i]);
        if (source.original)
            any_rewritten = true;
        else if (source.text)
            any_left_out |= gll_layer_was_left_out(call->driver, source.text);
        gll_layer_free_source(source);
    }
    if (!any_rewritten)
        return false;
    bool was_on = silence(call->driver);
    bool succeeds = (!any_left_out && links(call)) || links_originals(call);
    end_silence(call->driver, was_on);
    return succeeds;
}

void gll_layer_link(layer_driver *driver, PFNGLLINKPROGRAMPROC theirs, GLuint program)
{
    link_call call = {.driver = driver, .link = theirs, .program = program};
    if (gll_layer_has_rewritten_any() && DRIVER(driver, glGetAttachedShaders))
        call.count = parameter(DRIVER(driver, glGetProgramiv), program, GL_ATTACHED_SHADERS);
    if (call.count > 0)
        call.shaders = calloc(2 * (size_t)call.count, sizeof *call.shaders);
    if (call.shaders) {
        call.originals = call.shaders + call.count;
        DRIVER(driver, glGetAttachedShaders)(program, call.count, NULL, call.shaders);
    }
    if (!call.shaders || !links_either(&call))
        theirs(program);
    free(call.shaders);
}

/* ---- Both in one call ---- */

/* Gives 0 unless it links. */
static GLuint try_program(layer_driver *driver, PFNGLCREATESHADERPROGRAMVPROC create, GLenum type,
                          GLsizei count, const GLchar *const *strings)
{
    GLuint program = create(type, count, strings);
    if (!program || is_linked(driver, program))
        return program;
    DRIVER(driver, glDeleteProgram)(program);
    return 0;
}

GLuint gll_layer_create_program(layer_driver *driver, PFNGLCREATESHADERPROGRAMVPROC theirs,
                                GLenum type, GLsizei count, const GLchar *const *strings)
{
    char *text = gll_layer_rewrite(driver, 0, count, strings, NULL);
    if (!text)
        return theirs(type, count, strings);
    const GLchar *rewritten[] = {text};
    bool was_on = silence(driver);
    GLuint program = try_program(driver, theirs, type, 1, rewritten);
    if (!program && (program = try_program(driver, theirs, type, count, strings)))
        gll_layer_report("program %u is linked from its shader as it was written", program);
    end_silence(driver, was_on);
    if (!program)
        program = theirs(type, 1, rewritten);
    free(text);
    return program;
}
