/* The stages that a program must have, and the rules for their built-ins and streams. */
#include "ir/iterate.h"
#include "link/check/check.h"
#include "link/edit.h"

enum { STREAMS = 4 };

static void check_company(const link_stage *stage, bool is_separable)
{
    gll_stage kind = stage->shader->stage;
    gll_dialect dialect = stage->shader->dialect;
    if (stage->previous && dialect.version && stage->previous->shader->dialect.version &&
        dialect.es != stage->previous->shader->dialect.es)
        gll_link_fail_stage(stage, GLL_NOWHERE, "and the %s shader are not both GLSL ES",
                            gll_link_stage_name(stage->previous));
    if (is_separable || kind == GLL_STAGE_COMPUTE)
        return;
    if (!stage->previous && kind != GLL_STAGE_VERTEX && (kind != GLL_STAGE_FRAGMENT || dialect.es))
        gll_link_fail_stage(stage, GLL_NOWHERE, "needs a vertex shader");
    if (!stage->next && kind != GLL_STAGE_FRAGMENT && dialect.es)
        gll_link_fail_stage(stage, GLL_NOWHERE, "needs a fragment shader in GLSL ES");
    if (kind == GLL_STAGE_TESS_CONTROL && dialect.es &&
        stage->next->shader->stage != GLL_STAGE_TESS_EVALUATION)
        gll_link_fail_stage(stage, GLL_NOWHERE, "needs an evaluation shader in GLSL ES");
}

static const link_item *find_written(const link_stage *stage, const char *name)
{
    util_for_each (item, &stage->items) {
        if ((*item)->var && (*item)->uses.is_written && !strcmp((*item)->var->name, name))
            return *item;
    }
    return NULL;
}

static void check_outputs(link_stage *stage)
{
    gll_link_count_uses(stage);
    if (stage->shader->stage == GLL_STAGE_VERTEX && link_is_older(stage->program, 140, 0) &&
        !find_written(stage, "gl_Position"))
        gll_link_fail_stage(stage, GLL_NOWHERE, "must write gl_Position before GLSL 1.40");

    static const char *const rivals[][2] = {
        {"gl_ClipVertex", "gl_ClipDistance"},
        {"gl_ClipVertex", "gl_CullDistance"},
        {"gl_FragColor", "gl_FragData"},
    };
    for (size_t i = 0; i < UTIL_COUNT(rivals); i++) {
        const link_item *second = find_written(stage, rivals[i][1]);
        if (second && find_written(stage, rivals[i][0]))
            gll_link_fail_stage(stage, second->var->at, "writes both %s and %s", rivals[i][0],
                                rivals[i][1]);
    }
}

static void check_stream(ir_iter *it, ir_stmt *stmt)
{
    const link_stage *stage = it->context;
    if ((stmt->kind != IR_EMIT_VERTEX && stmt->kind != IR_END_PRIMITIVE) ||
        !ir_is_constant(stmt->src[0]))
        return;
    int32_t stream = (int32_t)stmt->src[0]->bits[0];
    if (stream < 0 || stream >= STREAMS)
        gll_link_fail_stage(stage, stmt->at, "uses stream %d, but the streams are 0 to %d", stream,
                            STREAMS - 1);
    if (stream != 0 && !stage->shader->settings[IR_SETTING_output_points].is_set)
        gll_link_fail_stage(stage, stmt->at, "uses stream %d, so its output must be points",
                            stream);
}

void gll_link_check_stages(link_program *program, bool is_separable)
{
    link_for_each_stage (stage, program) {
        check_company(stage, is_separable);
        check_outputs(stage);
        if (stage->shader->stage == GLL_STAGE_GEOMETRY)
            gll_ir_iterate(stage->shader, &(ir_visitor){.stmt = check_stream, .context = stage});
    }
}
