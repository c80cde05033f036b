/* Making the nodes of syntax.h. Nothing here checks types. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_NODES_H
#define GLL_SOURCE_WRITE_CODE_TIDY_NODES_H

#include "ir/build.h"
#include "source/write/code/syntax.h"

ir_value *gll_tidy_node(ir_builder *b, unsigned kind, const ir_type *type, unsigned count,
                        ir_value *const *operands);

ir_value *gll_tidy_operation(ir_builder *b, unsigned op, const ir_type *type, unsigned count,
                             ir_value *const *operands);

ir_value *gll_tidy_call(ir_builder *b, const ir_function *callee, const ir_type *type,
                        unsigned count, ir_value *const *arguments);

/* The simplest form of a swizzle: none, one for two, or a constructor for that of a scalar. */
ir_value *gll_tidy_swizzle(ir_builder *b, ir_value *vector, unsigned swizzle, unsigned count);

/* With another scalar type. A constant stays one. */
ir_value *gll_tidy_convert(ir_builder *b, ir_value *value, ir_base base);

/* `!condition`, or a simpler condition that means the same. */
ir_value *gll_tidy_negate(ir_builder *b, ir_value *condition);

/* Assigns to the whole target; with none, it only evaluates. */
ir_stmt *gll_tidy_assign(ir_builder *b, ir_value *target, ir_value *value);

void gll_tidy_replace(ir_block *block, ir_stmt *old, ir_stmt *stmt);

/* The variable that a statement assigns as a whole, if any. `stmt` may be null. */
static inline ir_var *tidy_assigned(const ir_stmt *stmt)
{
    bool is_whole = stmt && stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF &&
                    glsl_writes_whole(stmt);
    return is_whole ? stmt->src[0]->var : NULL;
}

static inline bool tidy_is_read_of(const ir_value *value, const ir_var *var)
{
    return value->kind == IR_VAR_REF && value->var == var;
}

/* Whether it refers to this member, element or column of something. */
static inline bool tidy_is_part(const ir_value *ref, uint32_t index)
{
    if (ref->kind == IR_RECORD_REF)
        return ref->member == index;
    return ref->kind == IR_ARRAY_REF && ir_is_constant(ref->src[1]) &&
           ref->src[1]->bits[0] == index;
}

/* A built-in function need not round as its formula does, so there the formula stays. */
static inline bool tidy_is_precise(const ir_stmt *stmt)
{
    return stmt->kind == IR_ASSIGN && ir_root_var(stmt->src[0])->qualifiers & IR_PRECISE;
}

bool gll_tidy_mentions(const ir_value *value, const ir_var *var);

#endif
