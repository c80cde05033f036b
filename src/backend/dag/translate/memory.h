/* Places in buffers, shared memory, private memory and the table of constants. */
#ifndef GLL_BACKEND_DAG_TRANSLATE_MEMORY_H
#define GLL_BACKEND_DAG_TRANSLATE_MEMORY_H

#include "backend/dag/translate/translate.h"

struct dag_memory *gll_dag_start_memory(util_arena *arena);

/* As gll_dag_read and gll_dag_write. */
void gll_dag_read_memory(dag_translator *t, const dag_place *place);
void gll_dag_write_memory(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from);

/* Gives the old value. `comparand` is 0 unless it compares and swaps. */
dag_ref gll_dag_atomic(dag_translator *t, const dag_place *place, ir_intrinsic intrinsic,
                       dag_ref value, dag_ref comparand);
void gll_dag_fence(dag_translator *t, const ir_function *fence);

/* For a loop, whose loads come after the stores and fences of its earlier iterations. */
void gll_dag_note_write(dag_translator *t, const ir_var *var);
void gll_dag_note_call(dag_translator *t, const ir_function *function);

/* Replaces the constants from `first` on the stack, which are a place's choices, by its value. */
void gll_dag_read_table(dag_translator *t, const dag_place *place, uint32_t first);

void gll_dag_clear_private(dag_translator *t, uint32_t address, uint32_t bytes);

/* The bytes of each component of a variable in private memory. */
static inline uint32_t dag_private_pitch(const ir_type *type)
{
    return type->contains & IR_TYPES_DOUBLE ? 8 : 4;
}

#endif
