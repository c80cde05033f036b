/* A test's program as stages that can run, each compiled for the state that it last ran in. */
#ifndef GLL_CLI_REPLAY_VARIANTS_H
#define GLL_CLI_REPLAY_VARIANTS_H

#include "cli/stats.h"
#include "cli/test/program/program.h"
#include "cli/test/replay/declared.h"
#include "pipeline/draw.h"

enum { REPLAY_STAGES = GLL_STAGE_COMPUTE + 1 };

/* The arrays are by gll_stage. */
typedef struct variants {
    const cli_arguments *arguments;
    cli_stats *stats;
    test_program program;
    stage stages[REPLAY_STAGES]; /* zeroed where absent */
    declared_list declared[REPLAY_STAGES];
    cli_bytes stand_ins[REPLAY_STAGES]; /* modules for the fixed functions */
    gll_tile_state tiles;
    pipeline *pipeline; /* null until it is needed */
} variants;

/* Links the test's shaders, and if they do link, compiles them. Needs freeing whatever the result.
 */
bool variants_open(variants *v, const script *s, const char *path, gll_error *error);
void variants_free(variants *v);

/* Compiles a stage anew, for `tiles` and its uniforms' readings. The uniforms keep their values. */
bool variants_compile(variants *v, gll_stage kind, gll_error *error);

/* Stands in for the fixed functions if there is no vertex or fragment stage, and compiles the
 * latter for these tiles. They are null if nothing is to be painted. */
bool variants_prepare_draw(variants *v, const gll_tile_state *tiles, gll_error *error);

/* Null after a failure. Good until a stage is next compiled. */
pipeline *variants_link(variants *v, bool is_separable, gll_error *error);

#endif
