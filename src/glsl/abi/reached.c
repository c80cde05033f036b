/* Leaves the code that main reaches, in a form where each resource that it uses has a name. */
#include "glsl/abi/reached.h"

#include "glsl/pass.h"
#include "ir/opaque.h"

typedef struct search {
    util_arena *arena;
    bool *reached; /* by function id */
    UTIL_ARRAY(const ir_function *) pending;
} search;

static void reach(search *s, const ir_function *function)
{
    if (!s->reached[function->id])
        util_push(s->arena, &s->pending, function);
    s->reached[function->id] = true;
}

static void reach_callees(search *s, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_CALL)
            reach(s, stmt->function);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            reach_callees(s, &stmt->blocks[i]);
    }
}

static void drop_unreached(ir_shader *shader, const ir_function *entry)
{
    search s = {.arena = shader->job->scratch};
    s.reached = UTIL_NEW_ARRAY(s.arena, bool, shader->function_count);
    reach_callees(&s, &shader->body);
    reach(&s, entry);
    while (s.pending.count > 0)
        reach_callees(&s, &util_pop(&s.pending)->body);

    for (ir_stmt *stmt = shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_FUNCTION && !s.reached[stmt->function->id])
            gll_ir_unlink(&shader->body, stmt);
    }
}

void gll_abi_keep_reached(ir_shader *shader)
{
    const ir_function *entry = gll_ir_find_main(shader);
    if (entry)
        drop_unreached(shader, entry);
    if (gll_ir_passes_resources(shader) && gll_pass_inline.run(shader) && shader->is_deep)
        gll_ir_check_control_flow(shader->job, shader);
}
