/* Writes functions of the tree as SPIR-V, as far as recipes need: no loops, effects or globals. */
#ifndef GLL_SPIRV_WRITE_EXPORT_H
#define GLL_SPIRV_WRITE_EXPORT_H

#include "spirv/write/emit.h"

typedef struct spirv_exporter {
    spirv_emitter *out;
    ir_builder *b;                       /* of the shader that holds the functions */
    spirv_words function_ids;            /* by the ids of its functions; 0 until one is asked for */
    UTIL_ARRAY(ir_function *) functions; /* those that have one */
    uint16_t opcodes[IR_OP_COUNT][IR_SCALAR_COUNT];
} spirv_exporter;

uint32_t gll_export_function_id(spirv_exporter *to, ir_function *function);

/* Writes each function that has an id, and all that those call. */
void gll_export_functions(spirv_exporter *to);

/* ---- export_operations.c ---- */

void gll_export_choose_opcodes(spirv_exporter *to);

/* Emits an expression whose operands have these ids. */
uint32_t gll_export_operation(spirv_exporter *to, const ir_value *expression, uint32_t *operands);

#endif
