/* Finds what main reaches. */
#ifndef GLL_SOURCE_WRITE_SURVEY_H
#define GLL_SOURCE_WRITE_SURVEY_H

#include "glsl/abi/passes.h"

typedef struct glsl_member_use {
    bool is_used;
    gll_location at; /* of the first use */
} glsl_member_use;

typedef struct glsl_survey {
    UTIL_ARRAY(ir_function *) functions; /* each after those that it calls */
    abi_usage usage;                     /* only what is used, what is written, and barriers */
    bool *is_indexed_freely;             /* by id: an array used whole, or by a varying index */
    bool *is_read_in_place;              /* by id: some use has no varying index */
    glsl_member_use members[IR_BUILT_IN_COUNT][2]; /* of gl_PerVertex; the second is for outputs */
    bool moves_aggregates;                         /* some array or struct is used whole */
    bool compares_aggregates;                      /* and as an operand */
} glsl_survey;

/* With no main, all functions count. */
glsl_survey gll_glsl_survey(util_arena *arena, const ir_shader *shader);

/* A variable that is newer than the survey was made to be used. */
static inline bool glsl_is_used(const glsl_survey *survey, const ir_var *var)
{
    return var->id >= survey->usage.count || survey->usage.uses[var->id].is_used;
}

#endif
