/* A program that is being written anew from a scheduled one, node by node and with no folding. */
#ifndef GLL_BACKEND_DAG_SCHEDULE_REWRITE_H
#define GLL_BACKEND_DAG_SCHEDULE_REWRITE_H

#include "backend/dag/dag.h"

typedef struct dag_rewrite {
    util_arena *arena; /* which takes the place of the program's */
    dag_node *nodes;
    uint32_t count;
    dag_ref first_operation; /* of the old program, whose constants keep their numbers */
    dag_ref next_constant;
} dag_rewrite;

static inline dag_ref dag_rewrite_add(dag_rewrite *r, const dag_node *node)
{
    dag_node *added = &r->nodes[r->count];
    *added = *node;
    added->uses = 0;
    added->partner = dag_op_is(node->op, DAG_OP_PURE) ? 0 : node->partner;
    return r->count++;
}

/* Makes room for `most` nodes, the old constants included, and exactly so many new `constants`. */
static inline dag_rewrite dag_start_rewrite(const dag_program *old, size_t most, uint32_t constants,
                                            util_arena *arena)
{
    dag_rewrite r = {.arena = gll_arena_create(arena)};
    r.nodes = gll_arena_grow(r.arena, NULL, 0, (most + constants) * sizeof(dag_node));
    while (r.count < old->count && dag_is_immediate(&old->nodes[r.count]))
        dag_rewrite_add(&r, &old->nodes[r.count]);
    r.first_operation = r.next_constant = r.count;
    r.count += constants;
    return r;
}

static inline dag_ref dag_rewrite_constant(dag_rewrite *r, dag_type type, uint32_t bits)
{
    r->nodes[r->next_constant] =
        (dag_node){DAG_const,        (uint8_t)type,   DAG_UNIFORM | DAG_SCALAR,
                   .possible = bits, .maximum = bits, .bits = bits};
    return r->next_constant++;
}

static inline void dag_finish_rewrite(const dag_rewrite *r, dag_program *program)
{
    for (const dag_node *node = r->nodes; node < r->nodes + r->count; node++)
        dag_for_each_source (i)
            r->nodes[node->src[i]].uses++;
    r->nodes[0].uses = 0;
    gll_arena_destroy(program->arena);
    program->arena = r->arena;
    program->nodes = r->nodes;
    program->count = r->count;
}

#endif
