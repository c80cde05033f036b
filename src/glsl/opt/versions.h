/* A walk through the statements that knows when each variable last may have changed. */
#ifndef GLL_GLSL_OPT_VERSIONS_H
#define GLL_GLSL_OPT_VERSIONS_H

#include "ir/ir.h"

typedef struct opt_walk opt_walk;

/* A statement's place in the walk. A zeroed one lies behind no other. */
typedef struct opt_moment {
    uint32_t time;   /* counts the statements in the order of the text, from 1 */
    uint32_t block;  /* numbers the block that holds it */
    uint32_t region; /* the same, but the arm that a constant chooses counts as the outer block */
} opt_moment;

/* Called before the statement has any effect. It may change values, but not the variables that are
 * written, nor any list of statements. It is not called for the declaration of a global, nor in an
 * arm that a constant rules out. */
typedef void opt_visit_fn(const opt_walk *walk, ir_block *block, ir_stmt *stmt, void *context);

void gll_opt_walk(ir_shader *shader, util_arena *scratch, opt_visit_fn *visit, void *context);

opt_moment gll_opt_now(const opt_walk *walk);

/* Whether every way here leads through that statement; and whether, besides, all that could be
 * named there still can. */
bool gll_opt_has_passed(const opt_walk *walk, opt_moment then);
bool gll_opt_is_in_scope(const opt_walk *walk, opt_moment then);

#define OPT_VOLATILE UINT32_MAX

/* The last time at which the variable may have changed. So if a statement that has been passed is
 * later than that, it saw the same value. OPT_VOLATILE if any two reads may differ. */
uint32_t gll_opt_version(const opt_walk *walk, const ir_var *var);

/* The same for all that lies in buffers, images and shared memory. */
uint32_t gll_opt_memory_version(const opt_walk *walk);

/* The initializer of a private global that nothing can change, or null. */
ir_value *gll_opt_lasting_value(const opt_walk *walk, const ir_var *var);

/* As gll_ir_is_place; an unknown intrinsic may write any of its arguments. */
static inline bool opt_may_write(const ir_stmt *stmt, unsigned index)
{
    bool is_unknown = stmt->kind == IR_CALL && stmt->function->intrinsic == IR_INTRINSIC_other;
    return is_unknown ? ir_root_var(stmt->src[index]) != NULL : gll_ir_is_place(stmt, index);
}

/* Whether a driver may keep fewer bits in it than are assigned. */
static inline bool opt_may_round(const ir_var *var)
{
    return var->qualifiers & (IR_MEDIUMP | IR_LOWP);
}

#endif
