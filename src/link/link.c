#include "link/link.h"

link_program *gll_link_stages(gll_job *job, ir_shader *const *shaders,
                              const util_source_map *sources, size_t count)
{
    (void)job, (void)shaders, (void)sources, (void)count;
    return NULL;
}

void gll_link_adapt(link_program *program, const glsl_language *language,
                    const gll_options *options)
{
    (void)program, (void)language, (void)options;
}

const char *gll_link_comment(const link_program *program, size_t stage)
{
    (void)program, (void)stage;
    return "";
}

void gll_link_write_json(const link_program *program, util_text *out)
{
    (void)program, (void)out;
}
