/* What the stages of a program, and its host, see of each other. */
#ifndef GLL_LINK_LINK_H
#define GLL_LINK_LINK_H

#include "source/language.h"
#include "util/text.h"

typedef struct link_program link_program;

/* Notes each resource, input and output as the host knows it, before any pass. With several stages
 * it matches them, and fails if they do not fit. They may come in any order, and each has its own
 * source map, whose `name` stands in errors. This call and the next change the job's map. */
link_program *gll_link_stages(gll_job *job, ir_shader *const *shaders,
                              const util_source_map *sources, size_t count);

/* Matches them only to fail wherever OpenGL's linker would. That spoils the shaders. */
void gll_link_strictly(gll_job *job, ir_shader *const *shaders, const util_source_map *sources,
                       size_t count, bool is_separable);

/* After the passes: gives the interface a form that the language has. A null one is SPIR-V. */
void gll_link_adapt(link_program *program, const glsl_language *language,
                    const gll_options *options);

/* What has changed for the host, as lines of a GLSL comment; empty if nothing has. */
const char *gll_link_comment(const link_program *program, size_t stage);

void gll_link_write_json(const link_program *program, util_text *out);

#endif
