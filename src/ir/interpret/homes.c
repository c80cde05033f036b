/* Finds the assignments that can be made in idle lanes too, as a machine makes them. A variable's
 * home is the block that sets it before anything reads it, and outside which it is never mentioned.
 * No lane that is idle there will read its present value:
 *
 *     if (c) {
 *         t = 2 * uv;             the home of t, so the derivative finds it in the whole quad
 *         sum += dFdx(t);         sum is read first, and has no home
 *     }
 */
#include "ir/interpret/machine.h"

typedef struct mentions {
    bool are_seen;
    uint32_t depth; /* of the home */
} mentions;

typedef struct finder {
    ir_interpreter *program;
    mentions *variables; /* by id */
    UTIL_ARRAY(const ir_block *) open;
} finder;

static void mention(finder *f, const ir_var *var, bool sets)
{
    const ir_block **home = &f->program->variables[var->id].home;
    mentions *earlier = &f->variables[var->id];
    if (!earlier->are_seen) {
        *earlier = (mentions){true, f->open.count - 1};
        *home = sets ? util_last(&f->open) : NULL;
    } else if (earlier->depth >= f->open.count || f->open.items[earlier->depth] != *home) {
        *home = NULL;
    }
}

static void mention_all(finder *f, const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        mention(f, value->var, false);
    for (unsigned i = 0; i < value->count; i++)
        mention_all(f, value->src[i]);
}

/* Whether nothing of the target's earlier value is left. A temporary may be set part by part. */
static bool sets_afresh(const ir_stmt *stmt)
{
    const ir_value *target = stmt->src[0];
    const ir_var *var = ir_root_var(target);
    bool is_whole = target->kind == IR_VAR_REF &&
                    (!stmt->mask || stmt->mask == util_low_mask(target->type->rows));
    return var->mode == IR_MODE_TEMPORARY || (var->mode == IR_MODE_AUTO && is_whole);
}

static void walk_block(finder *f, const ir_block *block, const ir_function *function)
{
    util_push(f->program->shader->job->scratch, &f->open, block);
    for (uint32_t i = 0; function && i < function->parameters.count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        mention(f, parameter, parameter->mode == IR_MODE_IN || parameter->mode == IR_MODE_CONST_IN);
    }
    ir_for_each_stmt (stmt, block) {
        for (unsigned i = stmt->count; i-- > 0;) {
            if (i == 0 && stmt->src[0] && gll_ir_is_place(stmt, 0))
                mention(f, ir_root_var(stmt->src[0]), sets_afresh(stmt));
            if (stmt->src[i])
                mention_all(f, stmt->src[i]);
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            walk_block(f, &stmt->blocks[i], NULL);
        if (stmt->kind == IR_FUNCTION)
            walk_block(f, &stmt->function->body, stmt->function);
    }
    f->open.count--;
}

void gll_interp_find_homes(ir_interpreter *program)
{
    const ir_shader *shader = program->shader;
    finder f = {program,
                .variables = UTIL_NEW_ARRAY(shader->job->scratch, mentions, shader->var_count)};
    walk_block(&f, &shader->body, NULL);
}
