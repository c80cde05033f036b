/* GLSL in, through glslang. Link with libglsl-lower-adapters.
 *
 * Unlike the core, this library reads files (for #include), and glslang keeps its tables of
 * built-ins for the life of the process. Calls may run at once. They need a stack of
 * GLL_ADAPTERS_STACK_SIZE.
 *
 * #include reads only regular files that lie, with links resolved, under the folder of the source's
 * `file` or under one of `include_folders`. A `file` such as "a.frag" or "/a.frag" stands for the
 * working folder or the root only if it is a file there. A forbidden file gets the same error as a
 * missing one.
 */
#ifndef GLSL_LOWER_ADAPTERS_H
#define GLSL_LOWER_ADAPTERS_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLL_ADAPTERS_STACK_SIZE ((size_t)8 << 20)

typedef struct gll_glsl_source {
    const char *text; /* need not be terminated */
    size_t size;
    const char *file; /* for errors, and to find #include "..." beside it; may be null */
} gll_glsl_source;

enum {
    /* Emit OpLine, so that errors from later steps carry the GLSL's file and line. */
    GLL_GLSL_LINES = 1 << 0,
    /* Use Vulkan's rules, as a shader gets anyway if it has something that only Vulkan has. */
    GLL_GLSL_VULKAN = 1 << 1,
    /* For a module that only this library will read: GL_SPIRV is not defined, and loose bool
     * uniforms stay bools. SPIR-V forbids those, so they otherwise become uints. Subroutines, which
     * are otherwise refused, are chosen by uniforms. shadow2D keeps its four channels. */
    GLL_GLSL_KEEP_BOOLS = 1 << 2,
    /* Let #include follow any path, as a C compiler does. Only for shaders that you trust. */
    GLL_GLSL_INCLUDE_ANYWHERE = 1 << 3,
    /* What passes between stages gets no location but its own, so that it can be matched as OpenGL
     * does. No driver takes such a module. */
    GLL_GLSL_UNLINKED = 1 << 4,
    /* A fragment shader's only source, if it has a mainImage and no main, gets the uniforms and the
     * main that Shadertoy supplies. It is taken as ES 3.00, or else as 4.60, whatever it states. */
    GLL_GLSL_SHADERTOY = 1 << 5,
    /* Fail if several of a stage's inputs, or of its outputs, pass between stages with no location,
     * since another stage could number them in another order. */
    GLL_GLSL_OWN_LOCATIONS = 1 << 6,
    /* For a shader that will be written as GLSL: GL_SPIRV is not defined, and gl_MaxDrawBuffers and
     * its kin stay the driver's, unless a constant expression needs them. */
    GLL_GLSL_FOR_GLSL = 1 << 7,
    /* For gll_link_check: assign no location or binding, keep `smooth` and each `invariant`, and
     * refuse a compute shader that states no work group. No driver takes such a module. */
    GLL_GLSL_STRICT = 1 << 8,
    /* For a separable program: from GLSL 1.50 on, gl_PerVertex must be redeclared to be used. */
    GLL_GLSL_SEPARABLE = 1 << 9,
};

/* Starts the message of a GLL_ERROR_INVALID that OpenGL leaves to glLinkProgram. */
#define GLL_GLSL_LINK_ERROR "Linking "

/* Initialises an array with what starts the names of the uniforms that stand for subroutines, for
 * each stage from GLL_STAGE_VERTEX on. */
#define GLL_GLSL_SUBROUTINE_PREFIXES                                                               \
    {                                                                                              \
        "gll_vertex_", "gll_control_", "gll_evaluation_", "gll_geometry_", "gll_fragment_",        \
            "gll_compute_"                                                                         \
    }

typedef struct gll_glsl_input {
    size_t size;
    const gll_glsl_source *sources; /* linked together, as a program's shaders of one stage are */
    size_t source_count;
    gll_stage stage;
    uint32_t flags;                 /* GLL_GLSL_LINES and the like */
    const char *const *definitions; /* "NAME" or "NAME=VALUE", as after -D */
    size_t definition_count;
    const char *const *include_folders;
    size_t include_folder_count;
    /* If not null, is told the path of each included file before it is read, perhaps repeatedly. */
    void (*on_include)(void *context, const char *path);
    void *include_context;
    gll_dialect *dialect; /* if not null, is set on success, for gll_options.dialect */
    /* Named strings, as from glNamedStringARB. #include takes one as if it were a file at the path
     * `file`, ahead of any that is there. Of several with one path, the last counts. */
    const gll_glsl_source *headers;
    size_t header_count;
} gll_glsl_input;

/* Compiles GLSL as a driver takes it: versions 110 to 460 and ES, with loose uniforms and the
 * legacy names. Those, such as gl_Vertex and gl_FragColor, become ordinary variables of the same
 * names. Missing locations and bindings are assigned for this stage alone, so match stages by name.
 * `write` is called only on success. */
GLL_API gll_status gll_glsl_to_spirv(const gll_glsl_input *input, gll_write_fn *write,
                                     void *context, gll_error *error);

/* Compiles GLSL to a shader for gll_shader_write or gll_link. It has only the locations, sets and
 * bindings that the source states, and keeps its bools, its lines and its version. For a
 * `target_env` of Vulkan, the source gets Vulkan's rules if it compiles by them. */
GLL_API gll_status gll_glsl_read(const gll_glsl_input *input, const gll_options *options,
                                 gll_shader **shader, gll_error *error);

/* Compiles GLSL that was written with these options. A failure is GLL_ERROR_INTERNAL. */
GLL_API gll_status gll_glsl_check_output(const char *text, size_t size, gll_stage stage,
                                         const gll_options *options, gll_error *error);

/* Lowers GLSL to GLSL. With `options->target` "webgl2", "gl330" or "gl410", the output needs
 * nothing that the target lacks, and what cannot be kept is GLL_ERROR_UNSUPPORTED. With no target
 * it has the input's own version, raised to 330 or ES 3.00 where that is older. Uniforms, blocks,
 * attributes and fragment outputs keep their names, unless the top comment says otherwise. `write`
 * is called only on success, which with GLL_SELF_CHECK means that the output has compiled. */
GLL_API gll_status gll_glsl_translate(const gll_glsl_input *input, const gll_options *options,
                                      gll_write_fn *write, void *context, gll_error *error);

/* The same from SPIR-V. With no target the output is GLSL 4.50. */
GLL_API gll_status gll_glsl_from_spirv(const void *bytes, size_t size, const gll_options *options,
                                       gll_write_fn *write, void *context, gll_error *error);

/* Assembles the text of a module for OpenGL, as `spirv-as` does. Nothing checks that it is valid.
 */
GLL_API gll_status gll_glsl_assemble_spirv(const char *text, size_t size, gll_write_fn *write,
                                           void *context, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
