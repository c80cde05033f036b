/* From a shader to a scheduled program. */
#include "backend/dag/phases.h"

/* Pages cost nothing until they are touched, and most graphs then never move. Having freed one such
 * block, glibc also stops returning the heap to the system after each shader, and faulting it in
 * again for the next. */
enum { RESERVED_NODES = 1 << 15 };

dag_program gll_dag_compile(const ir_shader *shader, const ir_interface *interface,
                            const dag_target *target, uint32_t flags, util_arena *arena)
{
    bool relaxed = flags & GLL_RELAXED && !shader->settings[IR_SETTING_strict_floats].is_set;
    dag_program program = {.interface = interface, .relaxed = relaxed};
    dag_graph scalar = {
        .arena = gll_arena_create(arena), .target = target, .relaxed = program.relaxed};
    dag_graph vector = scalar;
    vector.is_vector = true;

    gll_dag_start(&scalar, 0, arena->job->memory_limit ? 0 : RESERVED_NODES);
    gll_dag_translate(&scalar, shader, &program);
    gll_dag_count_uses(&scalar);

    gll_dag_start(&vector, scalar.count + scalar.count / 4, 0);
    gll_dag_vectorise(&vector, &scalar, &program);
    gll_dag_count_uses(&vector);
    gll_dag_schedule(&vector, &program, arena);

    program.table = util_duplicate(arena, program.table, program.table_words * sizeof(uint32_t));
    gll_arena_destroy(scalar.arena);
    return program;
}
