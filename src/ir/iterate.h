/* Walking a shader and changing it on the way.
 *
 * Statements come in order, each after its values and before its blocks. Values come operands
 * first. What a visitor inserts or gives as a replacement is not visited. Changes take effect
 * together when the visitor returns, with values shared as share.h says; the operands of the value
 * or statement that is replaced or removed may be reused.
 */
#ifndef GLL_IR_ITERATE_H
#define GLL_IR_ITERATE_H

#include "ir/build.h"

typedef struct gll_iter ir_iter;

typedef struct ir_visitor {
    void (*value)(ir_iter *it, ir_value *value); /* either may be null */
    void (*stmt)(ir_iter *it, ir_stmt *stmt);
    void *context;
} ir_visitor;

struct gll_iter {
    ir_builder builder; /* its location follows the node in hand */
    void *context;
    ir_function *function; /* null among the globals */
    ir_block *block;
    ir_stmt *stmt;
    unsigned depth; /* of the node in hand, as GLL_MAX_NESTING counts */
    bool in_place;  /* the value in hand is, or is the base of, a place: see gll_ir_is_place */

    /* The rest is the iterator's own. */
    const ir_visitor *visitor;
    ir_block inserted;
    ir_block inserted_after;
    ir_value *replacement;
    bool removed;
    bool taken;
    bool progress;
};

/* Each returns whether anything changed. */
bool gll_ir_iterate(ir_shader *shader, const ir_visitor *visitor);
bool gll_ir_iterate_function(ir_shader *shader, ir_function *function, const ir_visitor *visitor);

/* Each inserts beside the current statement. */
void gll_ir_insert_before(ir_iter *it, ir_stmt *stmt);
void gll_ir_insert_after(ir_iter *it, ir_stmt *stmt);

/* Replaces the value in hand by one of the same type. */
void gll_ir_replace(ir_iter *it, ir_value *value);

/* Removes the statement in hand; its blocks are then not visited. */
void gll_ir_remove(ir_iter *it);

/* The same at once, so that it can be linked elsewhere. */
ir_stmt *gll_ir_take(ir_iter *it);

#endif
