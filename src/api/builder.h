/* How a public builder call checks its arguments and keeps its error. */
#ifndef GLL_API_BUILDER_H
#define GLL_API_BUILDER_H

#include "api/api.h"
#include "glsl-lower/build.h"

/* The arguments of any of the calls; each uses the few that it needs. */
typedef struct api_call {
    ir_builder b;
    const char *function_name; /* for messages */
    const char *text;
    const ir_type *type;
    void *node;
    ir_stmt *after;
    ir_value *value;
    const void *items;
    uint32_t count;
    uint32_t number;
} api_call;

typedef const void *api_build_fn(api_call *call);

/* Returns what `build` made; or null, if it or an earlier call failed. */
void *gll_api_build(gll_shader *shader, api_build_fn *build, api_call *call);

#define API_BUILD(shader, build, ...)                                                              \
    gll_api_build(shader, build, &(api_call){.function_name = __func__, __VA_ARGS__})

__attribute__((noreturn)) void gll_api_fail_argument(const api_call *call, const char *problem);

#define api_require(call, holds, problem) ((holds) ? (void)0 : gll_api_fail_argument(call, problem))

/* Each returns its argument, once it is known to be this shader's and not null. */
void *gll_api_own_node(const api_call *call, const void *node);
const ir_type *gll_api_own_type(const api_call *call, const ir_type *type);

/* Checks a statement that is about to be put somewhere. */
ir_stmt *gll_api_new_stmt(const api_call *call, ir_stmt *stmt);

/* A copy of `call->text` in the shader. */
const char *gll_api_own_text(const api_call *call);

/* Where new functions and globals go. */
static inline ir_block *api_top_level(ir_shader *shader)
{
    return shader->is_being_visited ? &shader->appended : &shader->body;
}

/* As gll_shader_finish. */
void gll_api_finish(ir_builder *b);

/* The error that has stuck to a shader, if any. */
gll_status gll_api_report(const ir_shader *shader, gll_error *error);

#endif
