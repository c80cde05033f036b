/* Making nodes. These calls check types and allocate, but change no tree, so they nest freely and
 * C's order of evaluation cannot show. A value may be used any number of times: see share.h.
 * arithmetic.h has the shorthands for expressions. */
#ifndef GLL_IR_BUILD_H
#define GLL_IR_BUILD_H

#include "ir/ir.h"

typedef struct ir_builder {
    ir_shader *shader;
    gll_location at; /* given to new nodes, and to the errors in making them */
    bool simplifies; /* new expressions and swizzles go through gll_ir_simplify */
} ir_builder;

/* ---- Variables and functions. Names are not copied: give literals or the shader's own. ---- */

/* It still needs a declaration: ir_declare, or gll_ir_add_parameter. */
ir_var *gll_ir_variable(ir_builder *b, const char *name, const ir_type *type, ir_mode mode);

/* The same for a built-in, which is named by its row. */
ir_var *gll_ir_built_in_variable(ir_builder *b, gll_built_in built_in, const ir_type *type,
                                 ir_mode mode);

/* A numbered temporary, which is declared for you where it is first assigned: see share.h. */
ir_var *gll_ir_temporary(ir_builder *b, const char *name, const ir_type *type);

/* It still needs inserting: gll_ir_link(&shader->body, ..., gll_ir_define(b, function)). */
ir_function *gll_ir_function(ir_builder *b, const char *name, const ir_type *result_type);
ir_var *gll_ir_add_parameter(ir_builder *b, ir_function *function, const char *name,
                             const ir_type *type, ir_mode mode);
void gll_ir_attach_parameter(ir_builder *b, ir_function *function, ir_var *parameter);
ir_function *gll_ir_intrinsic(ir_builder *b, ir_intrinsic intrinsic);

/* ---- Values ---- */

/* Copies `bits`, cutting each word to its type's width. Null bits give zeros. */
ir_value *gll_ir_constant(ir_builder *b, const ir_type *type, const uint64_t *bits);

/* A numeric constant whose components are all `bits`. */
ir_value *gll_ir_splat(ir_builder *b, const ir_type *type, uint64_t bits);

/* For gll_ir_load, which hands one node out again wherever it may. */
ir_value *gll_ir_new_read(ir_builder *b, ir_var *var);

/* Each read of memory is an event of its own, which share.c may turn into a temporary. */
static inline ir_value *gll_ir_load(ir_builder *b, ir_var *var)
{
    if (!var->read || var->read->type != var->type || ir_is_memory(var))
        var->read = gll_ir_new_read(b, var);
    return var->read;
}

ir_value *gll_ir_array_ref(ir_builder *b, ir_value *array, ir_value *index);
ir_value *gll_ir_record_ref(ir_builder *b, ir_value *record, uint32_t member);

/* A member, an element, a column or a component. */
ir_value *gll_ir_part(ir_builder *b, ir_value *whole, uint32_t index);

/* Also takes a record of an undefined type; the result's type is then unknown. */
ir_value *gll_ir_record_ref_by_name(ir_builder *b, ir_value *record, const char *name);

/* `swizzle` has two bits for each of `count` components, the first lowest. */
ir_value *gll_ir_swizzle(ir_builder *b, ir_value *vector, unsigned swizzle, unsigned count);

/* A null `type` is inferred, as it can be for all but conversions and IR_SIG_DECLARED. */
ir_value *gll_ir_expression(ir_builder *b, ir_op op, const ir_type *type, unsigned count,
                            ir_value *const *operands);

ir_value *gll_ir_texture(ir_builder *b, ir_texture_op op, const ir_type *type,
                         ir_value *const operands[IR_TEXTURE_OPERAND_COUNT]);

/* A new node like `value`, with the same operands. */
ir_value *gll_ir_copy_node(ir_builder *b, const ir_value *value);

/* New nodes for all of a value but its leaves. It may be null. */
ir_value *gll_ir_copy_tree(ir_builder *b, ir_value *value);

/* Asks that a computation gets a temporary of this name when it is inserted. Returns the value. */
ir_value *gll_ir_named(const char *name, ir_value *value);

/* The same, with a `precise` temporary; floats that are computed for it are precise too. */
ir_value *gll_ir_precise(const char *name, ir_value *value);

/* A temporary for a value that `stmt` uses, which is precise if that statement is. */
static inline ir_var *ir_temporary_for(ir_builder *b, const char *name, const ir_type *type,
                                       const ir_stmt *stmt)
{
    ir_var *temporary = gll_ir_temporary(b, name, type);
    temporary->qualifiers = ir_assigns_precise(stmt) ? IR_PRECISE : 0;
    return temporary;
}

/* ---- Statements ---- */

ir_stmt *gll_ir_declare(ir_builder *b, ir_var *var);
ir_stmt *gll_ir_define(ir_builder *b, ir_function *function);
ir_stmt *gll_ir_assign_masked(ir_builder *b, ir_value *target, unsigned mask, ir_value *value);

/* Assigns to the whole target. */
ir_stmt *gll_ir_assign(ir_builder *b, ir_value *target, ir_value *value);

/* `result` is where the result goes, or null. */
ir_stmt *gll_ir_call(ir_builder *b, ir_function *function, ir_value *result, unsigned count,
                     ir_value *const *arguments);

/* IR_IF, IR_LOOP and all the kinds after them; `operand` is null where there is none. The blocks
 * start empty: fill them with gll_ir_link before inserting the statement, or with gll_ir_append. */
ir_stmt *gll_ir_statement(ir_builder *b, ir_stmt_kind kind, ir_value *operand);

/* A statement with room for `count` values, for a caller that fills it in and checks it. */
ir_stmt *gll_ir_unchecked_stmt(ir_builder *b, ir_stmt_kind kind, unsigned count);

/* Appends to the shader a function `name` that returns `op` of its parameters a, b, c and d. An
 * operand in `constants` (which may be null, as may its items) takes a parameter's place. Once the
 * passes have run on the shader, the function is the operation's recipe. */
ir_function *gll_ir_operation_function(ir_builder *b, const char *name, ir_op op,
                                       const ir_type *result_type, unsigned count,
                                       const ir_type *const *operand_types,
                                       ir_value *const *constants);

#endif
