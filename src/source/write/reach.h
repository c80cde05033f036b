/* Finds what main reaches. */
#ifndef GLL_SOURCE_WRITE_REACH_H
#define GLL_SOURCE_WRITE_REACH_H

#include "glsl/abi/passes.h"

typedef struct glsl_member_use {
    bool is_used;
    gll_location at; /* of the first use */
} glsl_member_use;

typedef struct glsl_reach {
    UTIL_ARRAY(ir_function *) functions; /* each after those that it calls */
    abi_usage usage;                     /* only what is used, what is written, and barriers */
    bool *is_indexed_freely;             /* by id: an array used whole, or by a varying index */
    bool *is_read_in_place;              /* by id: some use has no varying index */
    glsl_member_use members[IR_BUILT_IN_COUNT][2]; /* of gl_PerVertex; the second is for outputs */
    bool moves_aggregates;                         /* some array or struct is used whole */
    bool compares_aggregates;                      /* and as an operand */
} glsl_reach;

/* With no main, all functions count. */
glsl_reach gll_glsl_find_reach(util_arena *arena, const ir_shader *shader);

/* A variable that is newer than the walk was made to be used. */
static inline bool glsl_is_used(const glsl_reach *reach, const ir_var *var)
{
    return var->id >= reach->usage.count || reach->usage.uses[var->id].is_used;
}

#endif
