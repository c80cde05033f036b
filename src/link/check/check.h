/* OpenGL's rules for linking, beyond what matching needs. Each fails with GLL_ERROR_INVALID. */
#ifndef GLL_LINK_CHECK_CHECK_H
#define GLL_LINK_CHECK_CHECK_H

#include "link/program.h"

/* stages.c. Before matching: which stages there are, and what each does with its built-ins. */
void gll_link_check_stages(link_program *program, bool is_separable);

/* locations.c. Before matching: the inputs and outputs of a stage that share a location. */
void gll_link_check_locations(link_stage *stage);

/* After matching: the uniforms of all stages that do. */
void gll_link_check_uniform_locations(link_program *program);

/* peers.c. After matching: the qualifiers of what stages have in common. */
void gll_link_check_peers(link_program *program);

/* Whether the program is GLSL of a version below these. Its newest stage counts, and one of unknown
 * version has the newest rules. */
static inline bool link_is_older(const link_program *program, uint32_t desktop, uint32_t es)
{
    link_for_each_stage (stage, program) {
        gll_dialect dialect = stage->shader->dialect;
        if (dialect.version == 0 || dialect.version >= (dialect.es ? es : desktop))
            return false;
    }
    return true;
}

#endif
