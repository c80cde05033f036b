/* The options that concern reading, for a shader from text: they supply what it does not state, and
 * must agree with what it does. */
#include "ir/text.h"
#include "ir/text/syntax.h"

#define FAIL(shader, ...) gll_fail((shader)->job, GLL_ERROR_INVALID, GLL_NOWHERE, __VA_ARGS__)

static void give_stage(ir_shader *shader, gll_stage stage)
{
    if (shader->stage != GLL_STAGE_UNKNOWN && shader->stage != stage)
        FAIL(shader, "the shader's stage is %s, not %s", gll_ir_stage_names[shader->stage],
             gll_ir_stage_names[stage]);
    shader->stage = stage;
}

/* A log may hold other stages beside its compute shaders. */
static void give_group_size(ir_shader *shader, const uint32_t given[3])
{
    if (shader->stage != GLL_STAGE_UNKNOWN && shader->stage != GLL_STAGE_COMPUTE) {
        if (!shader->origin)
            FAIL(shader, "a work group is given, but a %s shader has none",
                 gll_ir_stage_names[shader->stage]);
        return;
    }
    uint32_t *own = shader->group_size, size[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        size[axis] = UTIL_MAX(given[axis], 1);
        if (size[axis] > INT32_MAX)
            FAIL(shader, "a work group's size cannot be %u", size[axis]);
    }
    if (own[0] && memcmp(own, size, sizeof size) != 0)
        FAIL(shader, "the shader's work group is %u,%u,%u, not the one given", own[0], own[1],
             own[2]);
    memcpy(own, size, sizeof size);
}

void gll_ir_apply_reading_options(ir_shader *shader, const gll_options *options)
{
    if (options->entry && strcmp(options->entry, "main") != 0)
        FAIL(shader, "the entry point of IR text is 'main', not '%.80s'", options->entry);
    if (options->constants && *options->constants)
        FAIL(shader, "IR text has no specialisation constants");
    if (options->stage != GLL_STAGE_UNKNOWN)
        give_stage(shader, options->stage);
    if (options->group_size[0] | options->group_size[1] | options->group_size[2])
        give_group_size(shader, options->group_size);
}
