/* What the public entry points share. */
#ifndef GLL_API_API_H
#define GLL_API_API_H

#include "backend/backend.h"
#include "glsl-lower/op.h"
#include "glsl-lower/program.h"
#include "glsl/pass.h"
#include "util/sized.h"

/* Copies a caller's options, and checks all that needs no names. False is GLL_ERROR_ARGUMENT. */
__attribute__((warn_unused_result)) bool
gll_api_read_options(gll_options *ours, const gll_options *theirs, gll_error *error);

/* Reports that `function` was given a null that it cannot take. */
gll_status gll_api_null_argument(gll_error *error, const char *function);

/* Runs `work` in a new job, which is destroyed if it fails, and else belongs to what it made. */
gll_status gll_api_create(size_t memory_limit, util_work_fn *work, void *context, gll_error *error);

/* Fails unless a shader is finished and no call on it has failed. */
void gll_api_require_usable(gll_job *job, const ir_shader *shader);

void gll_api_check_input_size(gll_job *job, size_t size);

/* As gll_shader_get_layout. Any argument may be null. */
bool gll_api_get_setting(const ir_setting_value *settings, const char *name, uint32_t *number);

static inline bool api_is_op(gll_op op)
{
    return op >= 0 && (int)op < IR_OP_COUNT;
}

/* ---- inspect.c ---- */

/* A flag of gll_var_info, and the qualifier or the ir_layout that it stands for. */
typedef struct api_flag {
    uint32_t flag;
    uint32_t internal;
} api_flag;

enum { API_QUALIFIER_COUNT = 7, API_LAYOUT_COUNT = 4 };
extern const api_flag gll_api_qualifiers[API_QUALIFIER_COUNT];
extern const api_flag gll_api_layouts[API_LAYOUT_COUNT];

/* ---- target.c ---- */

typedef struct api_target {
    const char *name;
    const char *description;
    gll_target_kind kind;
    int which; /* a backend_target or a gl_target, by the kind */
} api_target;

/* Resolves "host". For an unknown name, fails with a near one or with the list. */
const api_target *gll_api_target(gll_job *job, const char *name);

/* Fails unless GLL_FORMAT_HSACO can be written for it. */
void gll_api_require_hsa(gll_job *job, const api_target *target);

/* The passes that the options name, and those that a target needs; `target` may be null. One
 * that has a back end is described in `machine`. */
lower_plan gll_api_plan(gll_job *job, const gll_options *options, const api_target *target,
                        dag_target *machine);

/* The same, for the options' own target. */
lower_plan gll_api_plan_of(gll_job *job, const gll_options *options);

/* ---- read.c ---- */

/* As gll_shader_read, into a job that is running. */
ir_shader *gll_api_read_shader(gll_job *job, const void *bytes, size_t size,
                               const gll_options *options);

/* ---- write.c ---- */

/* Lowers a copy of the shader, and writes SPIR-V or GLSL. */
void gll_api_write_for_driver(gll_job *job, const ir_shader *shader, const gll_options *options,
                              gll_format format, util_text *out);

/* The same without the copy, for a shader of `job` that nothing needs afterwards. */
void gll_api_write_and_spoil(gll_job *job, ir_shader *shader, const gll_options *options,
                             gll_format format, util_text *out);

/* ---- program.c ---- */

struct gll_program {
    gll_job *job;
    const api_target *target;
    uint32_t flags;
    gll_stage stage;
    const ir_interface *interface;
    const struct ir_interpreter *interpreter; /* or else the code */
    backend_code code;
};

/* Compiles a copy of the shader, and writes the DAG, assembly or an object. */
void gll_api_write_code(gll_job *job, const ir_shader *shader, const gll_options *options,
                        gll_format format, util_text *out);

#endif
