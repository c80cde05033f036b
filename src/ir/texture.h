/* Which operands each texture operation has, and their order in IR text. */
#ifndef GLL_IR_TEXTURE_H
#define GLL_IR_TEXTURE_H

#include "ir/ir.h"

/* A layout has a letter for each item: a capital for an operand that must be there, a small one
 * for an operand that may be absent.
 *
 *   S sampler     P coordinate   L level        G both gradients, in a list   s the sparse flag
 *   o offset      p projector    c comparator   m clamp
 */
enum { IR_TEXTURE_LAYOUTS = 3 };

typedef struct ir_texture_form {
    const char *name;
    const char *layouts[IR_TEXTURE_LAYOUTS]; /* of different lengths; Mesa 22's comes first */
} ir_texture_form;

extern const ir_texture_form gll_ir_texture_forms[IR_TEXTURE_OP_COUNT];

/* The operand of a letter other than `s`; for G, the first of the two. */
ir_texture_operand gll_ir_texture_operand(char letter);

/* What IR text has in place of an absent operand. */
const char *gll_ir_texture_absence(char letter);

/* The first layout that has exactly room for a node's operands, or null. */
const char *gll_ir_texture_layout(const ir_value *texture);

#endif
