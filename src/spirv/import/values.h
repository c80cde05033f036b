/* Turns SSA values into trees.
 *
 * A value with one use stays pending until its user takes it in, or until an effect or the end of
 * the block forces it into a temporary. Any other goes to a temporary at once, unless it is as
 * cheap to repeat. A pointer is a chain of references whose indices are treated likewise.
 *
 *     %1 = OpLoad %x
 *     %2 = OpFAdd %1 %one                 tmp = x + 1;
 *     %3 = OpFMul %2 %2       becomes     y = tmp * tmp;
 *     OpStore %y %3
 */
#ifndef GLL_SPIRV_IMPORT_VALUES_H
#define GLL_SPIRV_IMPORT_VALUES_H

#include "spirv/import/importer.h"

/* What a variable has as soon as any part of it, or any access to it, has. */
enum { IMPORT_ACCESS_QUALIFIERS = IR_VOLATILE | IR_COHERENT };

struct import_values *gll_import_start_values(util_arena *arena);

/* ---- Variables ---- */

/* What is known of a variable, by its id. */
typedef struct import_variable {
    ir_stmt *declaration; /* of a temporary, once it has one */
    import_scope *scope;  /* where that stands */
    bool is_stable;       /* every use that its definition dominates reads the same value */
    bool is_private;
    bool is_mentioned;
} import_variable;

import_variable *gll_import_variable_info(importer *in, const ir_var *var);

/* A stable temporary, named after an id if that is not 0. Its first use declares it. */
ir_var *gll_import_temporary(importer *in, uint32_t id, const ir_type *type);

/* The same for an instruction's result, of a type that is not yet trusted. */
ir_var *gll_import_result_variable(importer *in, const uint32_t *instruction, const ir_type *type);

/* Mentions a variable in the scope in hand, and sees that a temporary's declaration covers it. */
ir_value *gll_import_load(importer *in, ir_var *var);

/* Assigns a value to a new temporary now, and gives a read of that. */
ir_value *gll_import_spill(importer *in, uint32_t id, ir_value *value);

/* Makes the variable of a place volatile or coherent, if `qualifiers` say that an access is. */
void gll_import_note_access(const ir_value *place, uint32_t qualifiers);

/* ---- Uses and definitions ---- */

/* A tree of its own for one use of a value or of a pointer. */
ir_value *gll_import_value(importer *in, uint32_t id);
ir_value *gll_import_place(importer *in, uint32_t id);

/* For an operand that must be a constant: a specialisation constant gives its default. */
ir_value *gll_import_fixed_value(importer *in, uint32_t id);

/* For a tree that reads only what does not change. */
ir_value *gll_import_copy_tree(importer *in, const ir_value *value);

/* As gll_import_place, for a store. */
ir_value *gll_import_target(importer *in, uint32_t id);
void gll_import_note_store(importer *in, ir_var *var);

/* Gives an instruction's result its tree, after checking it against the result type. */
void gll_import_define(importer *in, const uint32_t *instruction, ir_value *value);
void gll_import_define_pointer(importer *in, const uint32_t *instruction, ir_value *place);

/* Evaluates a value now, so that it may be asked for any number of times. */
void gll_import_settle(importer *in, uint32_t id);

/* Evaluates all pending values, as it must be before an effect and at the end of a block. */
void gll_import_flush(importer *in);

/* Appends a statement with an effect, whose operands have been taken already. */
void gll_import_effect(importer *in, ir_stmt *stmt);

/* The same for a call. Gives a read of its result, or null if the type is null or void. */
ir_value *gll_import_emit_call(importer *in, ir_function *function, uint32_t id,
                               const ir_type *result_type, uint32_t count,
                               ir_value *const *arguments);

static inline ir_value *import_intrinsic(importer *in, ir_intrinsic intrinsic,
                                         const ir_type *result_type, uint32_t count,
                                         ir_value *const *arguments)
{
    return gll_import_emit_call(in, gll_ir_intrinsic(&in->b, intrinsic), 0, result_type, count,
                                arguments);
}

#endif
