/* Splitting whole uses of arrays and structs, for passes that lay their parts out anew. */
#ifndef GLL_GLSL_SPLIT_H
#define GLL_GLSL_SPLIT_H

#include "ir/build.h"

static inline bool split_is_part(const ir_value *value)
{
    return value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF;
}

/* A member, an element, a column or a component; of a constant, it is a constant. */
ir_value *gll_split_part(ir_builder *b, ir_value *whole, uint32_t index);

/* How a reference may be used. */
typedef enum split_use {
    SPLIT_FREELY,
    SPLIT_BY_COPY,  /* it is read or assigned, but no call writes to it */
    SPLIT_BY_PARTS, /* an array or a struct that is only indexed, or asked for its length */
} split_use;

typedef split_use split_rule(void *context, const ir_value *value);

/* Afterwards each value is used as the rule says. No type changes. */
void gll_split_uses(ir_shader *shader, split_rule *rule, void *context);

/* Appends to `block` an assignment of the value to a new temporary, and returns a read of that. */
ir_value *gll_pin_value(ir_builder *b, ir_block *block, const char *name, ir_value *value);

/* Whether what is to come may assign to the variables that serve as indices. */
typedef enum pin_scope { PIN_COMPUTED, PIN_VARIABLES_TOO } pin_scope;

/* The same for the indices in a reference, which is edited: it then keeps naming one place. */
void gll_pin_indices(ir_builder *b, ir_block *block, ir_value *reference, pin_scope scope);

#endif
