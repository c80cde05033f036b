/* Checks jumps, returns, recursion, and nesting through calls. */
#include "ir/typecheck.h"

enum { UNSEEN = 0, IN_PROGRESS = INT32_MAX };

typedef struct flow_checker {
    gll_job *job;
    uint32_t *depths; /* by function: 1 + how deep its body nests, with all that it calls */
} flow_checker;

typedef struct surroundings {
    const ir_function *function;
    uint32_t depth; /* of the enclosing statement, counted through calls */
    bool in_loop;
} surroundings;

void gll_ir_fail_nesting(gll_job *job, gll_location at)
{
    gll_fail(job, GLL_ERROR_LIMIT, at, "nesting is deeper than the limit of %d levels",
             GLL_MAX_NESTING);
}

static void check_jump(gll_job *job, const ir_stmt *stmt, surroundings around)
{
    if ((stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE) && !around.in_loop)
        gll_fail(job, GLL_ERROR_INVALID, stmt->at, "'%s' stands outside any loop",
                 stmt->kind == IR_BREAK ? "break" : "continue");
    if (stmt->kind == IR_FUNCTION && around.depth > 0)
        gll_fail(job, GLL_ERROR_INVALID, stmt->at, "a function must stand at the top level");
    if (stmt->kind != IR_RETURN)
        return;
    if (!around.function)
        gll_fail(job, GLL_ERROR_INVALID, stmt->at, "'return' stands outside any function");

    const ir_type *wanted = around.function->result_type;
    const ir_type *found = stmt->count ? stmt->src[0]->type : &gll_ir_void_type;
    if (!gll_ir_same_type(wanted, found) || (stmt->count && wanted->base == IR_VOID))
        gll_ir_fail_type(job, stmt->at, "the returned value",
                         gll_ir_type_name(job->scratch, wanted), found);
}

static uint32_t check_block(flow_checker *c, const ir_block *block, surroundings around);

/* Returns how deep the body nests. `depth` bounds the recursion along a long chain of calls. */
static uint32_t check_function(flow_checker *c, const ir_stmt *user, uint32_t depth)
{
    const ir_function *function = user->function;
    uint32_t *known = &c->depths[function->id];
    if (*known == IN_PROGRESS)
        gll_fail(c->job, GLL_ERROR_INVALID, user->at, "'%s' calls itself: recursion is not allowed",
                 function->name);
    if (*known == UNSEEN) {
        *known = IN_PROGRESS;
        *known = 1 + check_block(c, &function->body, (surroundings){function, depth, false});
    }
    return *known - 1;
}

static uint32_t check_block(flow_checker *c, const ir_block *block, surroundings around)
{
    uint32_t deepest = 0;
    ir_for_each_stmt (stmt, block) {
        surroundings inside = {around.function, around.depth + 1,
                               around.in_loop || stmt->kind == IR_LOOP};
        if (inside.depth > GLL_MAX_NESTING)
            gll_ir_fail_nesting(c->job, stmt->at);
        check_jump(c->job, stmt, around);

        uint32_t below = 0;
        if (stmt->kind == IR_FUNCTION)
            check_function(c, stmt, 0);
        if (stmt->kind == IR_CALL)
            below = check_function(c, stmt, inside.depth);
        for (unsigned i = 0; i < stmt->count; i++)
            below = UTIL_MAX(below, stmt->src[i] ? stmt->src[i]->height : 0u);
        for (unsigned i = 0; i < ir_block_count(stmt); i++) {
            uint32_t nested = check_block(c, &stmt->blocks[i], inside);
            below = UTIL_MAX(below, nested);
        }
        if (inside.depth + below > GLL_MAX_NESTING)
            gll_ir_fail_nesting(c->job, stmt->at);
        deepest = UTIL_MAX(deepest, 1 + below);
    }
    return deepest;
}

uint32_t gll_ir_check_control_flow(gll_job *job, const ir_shader *shader)
{
    flow_checker c = {job, UTIL_NEW_ARRAY(job->scratch, uint32_t, shader->function_count)};
    uint32_t deepest = check_block(&c, &shader->body, (surroundings){0});
    for (uint32_t id = 0; id < shader->function_count; id++)
        deepest = UTIL_MAX(deepest, c.depths[id]);
    return deepest;
}
