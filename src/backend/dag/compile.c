/* From a shader to a scheduled program. Each form is freed once the next is made, whose successor
 * then finds its pages mapped and in the cache. */
#include "backend/dag/phases.h"
#include "backend/dag/validate/validate.h"

static void take_graph(dag_program *program, dag_graph *g)
{
    gll_dag_count_uses(g);
    program->form = g->is_vector ? DAG_VECTOR_GRAPH : DAG_INVOCATION_GRAPH;
    program->nodes = g->nodes;
    program->count = g->count;
}

static void check(gll_job *job, const dag_program *program, const dag_target *target,
                  uint32_t flags)
{
    if (flags & GLL_SELF_CHECK)
        gll_dag_validate(job, program, target);
}

dag_program gll_dag_compile(ir_shader *shader, const ir_interface *interface,
                            const dag_target *target, uint32_t flags, dag_form wanted,
                            util_arena *arena)
{
    bool relaxed = flags & GLL_RELAXED && !shader->settings[IR_SETTING_strict_floats].is_set;
    dag_program program = {
        .arena = gll_arena_create(arena), .interface = interface, .vectors = 1, .relaxed = relaxed};
    dag_graph invocation = {.arena = gll_arena_create(arena), .target = target, .relaxed = relaxed};
    dag_graph vector = invocation;
    vector.arena = gll_arena_create(arena);
    vector.is_vector = true;

    gll_dag_start(&invocation, 0);
    gll_dag_translate(&invocation, shader, &program);
    program.table = util_duplicate(arena, program.table, program.table_words * sizeof(uint32_t));
    gll_arena_destroy(shader->arena);
    take_graph(&program, &invocation);
    check(arena->job, &program, target, flags);
    if (wanted == DAG_INVOCATION_GRAPH)
        return program;

    gll_dag_start(&vector, invocation.count + invocation.count / 4);
    gll_dag_vectorise(&vector, &invocation, &program);
    gll_arena_destroy(invocation.arena);
    take_graph(&program, &vector);
    check(arena->job, &program, target, flags);
    if (wanted == DAG_VECTOR_GRAPH)
        return program;

    gll_dag_schedule(&vector, &program, program.arena);
    check(arena->job, &program, target, flags);
    gll_arena_destroy(vector.arena);

    if (target->memoises) {
        gll_dag_memoise(&program, arena);
        check(arena->job, &program, target, flags);
    }
    if (target->longest_run > 1) {
        gll_dag_interleave(&program, target, arena);
        check(arena->job, &program, target, flags);
    }
    return program;
}
