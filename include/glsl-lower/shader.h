/* Reading, lowering and writing shaders. */
#ifndef GLSL_LOWER_SHADER_H
#define GLSL_LOWER_SHADER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gll_shader gll_shader;

typedef enum gll_scalar {
    GLL_BOOL,
    GLL_INT8,
    GLL_UINT8,
    GLL_INT16,
    GLL_UINT16,
    GLL_INT,
    GLL_UINT,
    GLL_INT64,
    GLL_UINT64,
    GLL_FLOAT16,
    GLL_FLOAT,
    GLL_DOUBLE,
} gll_scalar;

typedef enum gll_interpolation {
    GLL_INTERPOLATION_DEFAULT,
    GLL_INTERPOLATION_SMOOTH,
    GLL_INTERPOLATION_FLAT,
    GLL_INTERPOLATION_NOPERSPECTIVE,
    GLL_INTERPOLATION_EXPLICIT,
} gll_interpolation;

typedef enum gll_format {
    GLL_FORMAT_IR, /* IR text, or a Mesa log that holds some */
    GLL_FORMAT_SPIRV,
    GLL_FORMAT_GLSL, /* read by the adapters: see adapters.h */
    GLL_FORMAT_DAG,
    GLL_FORMAT_ASSEMBLY,
    GLL_FORMAT_OBJECT,
    GLL_FORMAT_DAG_INVOCATION, /* the DAG before it is vectorised */
    GLL_FORMAT_DAG_VECTOR,     /* the DAG before it is scheduled */
    GLL_FORMAT_HSACO,          /* a code object for AMD's HSA runtime, on gfx8 and later */
} gll_format;

/* Tells IR text, SPIR-V and GLSL apart by content. */
GLL_API gll_format gll_detect_format(const void *bytes, size_t size);

/* Gives a bit, 1 << stage, for each stage that a module has an entry point for, or that a Mesa
 * log says its last program has. */
GLL_API gll_status gll_find_stages(const void *bytes, size_t size, uint32_t *stages,
                                   gll_error *error);

/* Lowers or compiles in one call: reads IR text, a Mesa log or SPIR-V, runs the passes, and writes
 * `format`. From SPIR-V to SPIR-V the module is patched, unless a pass tidies or
 * `options->target_env` asks for what it is not. After a failure, discard what was written. */
GLL_API gll_status gll_translate(const void *bytes, size_t size, const gll_options *options,
                                 gll_format format, gll_write_fn *write, void *context,
                                 gll_error *error);

/* Reads the one shader in IR text, a Mesa log or SPIR-V. Of a log's several, `options->stage`
 * chooses the last that was linked. The shader does not keep `bytes`. */
GLL_API gll_status gll_shader_read(const void *bytes, size_t size, const gll_options *options,
                                   gll_shader **shader, gll_error *error);

/* Reads the shaders of an input in turn. */
typedef struct gll_reader gll_reader;

/* `bytes` must outlive the reader. An input that holds no shader is an error. */
GLL_API gll_status gll_reader_open(const void *bytes, size_t size, gll_reader **reader,
                                   gll_error *error);
GLL_API size_t gll_reader_shader_count(const gll_reader *reader);
GLL_API gll_status gll_reader_get_shader(const gll_reader *reader, size_t index,
                                         const gll_options *options, gll_shader **shader,
                                         gll_error *error);
/* Describes a shader that the log names but has no IR for, such as one that Mesa rejected.
 * Returns false past the last. */
GLL_API bool gll_reader_get_missing(const gll_reader *reader, size_t index, gll_error *why);
GLL_API void gll_reader_free(gll_reader *reader);

/* Runs `options->passes` and those that `options->target` needs. After GLL_ERROR_ARGUMENT the
 * shader is unchanged; after any other failure it is good only for freeing. */
GLL_API gll_status gll_shader_lower(gll_shader *shader, const gll_options *options,
                                    gll_error *error);

/* Writes IR text. Or runs the options' passes on a copy and writes SPIR-V or GLSL, or compiles that
 * for `options->target` and writes the DAG, assembly or an object. */
GLL_API gll_status gll_shader_write(const gll_shader *shader, const gll_options *options,
                                    gll_format format, gll_write_fn *write, void *context,
                                    gll_error *error);

/* The copy holds no memory for nodes that passes have removed. */
GLL_API gll_status gll_shader_clone(const gll_shader *shader, gll_shader **copy, gll_error *error);
GLL_API gll_status gll_shader_validate(const gll_shader *shader, gll_error *error);
GLL_API gll_stage gll_shader_stage(const gll_shader *shader);
/* Whether the shader has a layout qualifier of its whole stage, spelt as in IR text:
 * "origin_upper_left", "pixel_center_integer", "max_vertices". Gives its number, or 0, in `number`
 * unless that is null. */
GLL_API bool gll_shader_get_layout(const gll_shader *shader, const char *name, uint32_t *number);
/* Whether the shader states the size of its work group, which is then put in `size`. */
GLL_API bool gll_shader_get_group_size(const gll_shader *shader, uint32_t size[3]);
GLL_API void gll_shader_free(gll_shader *shader);

/* Checks the names of passes, target and environment, and suggests the nearest for a wrong one. */
GLL_API gll_status gll_options_check(const gll_options *options, gll_error *error);

typedef enum gll_accuracy {
    GLL_EXACT,          /* a lowering that keeps every defined bit; `exact` names most */
    GLL_WITHIN_GLSL,    /* a lowering that stays inside GLSL's error bounds */
    GLL_TIDYING,        /* changes the code's shape only */
    GLL_CHANGES_RESULT, /* a workaround for shaders that rely on undefined results */
} gll_accuracy;

typedef struct gll_pass_info {
    size_t size;
    const char *name;
    const char *removes;
    gll_accuracy accuracy;
} gll_pass_info;

/* Returns false past the last. */
GLL_API bool gll_get_pass(size_t index, gll_pass_info *info);

typedef enum gll_target_kind {
    GLL_TARGET_INTERPRETER,
    GLL_TARGET_X86,
    GLL_TARGET_AMDGPU,
    GLL_TARGET_GLSL,
} gll_target_kind;

typedef struct gll_target_info {
    size_t size;
    const char *name;
    const char *description;
    gll_target_kind kind;
} gll_target_info;

/* Returns false past the last. */
GLL_API bool gll_get_target(size_t index, gll_target_info *info);

#ifdef __cplusplus
}
#endif

#endif
