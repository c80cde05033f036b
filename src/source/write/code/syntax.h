/* What GLSL has and the IR lacks. Tidying adds these to the tree, and spelling reads them. Such a
 * tree is no longer IR: its heights are stale, and small values may stand in several places. */
#ifndef GLL_SOURCE_WRITE_CODE_SYNTAX_H
#define GLL_SOURCE_WRITE_CODE_SYNTAX_H

#include "ir/ir.h"

/* Kinds of value. */
enum {
    GLSL_CONSTRUCTOR =
        IR_TEXTURE + 1, /* src: the parts, a scalar for all components, or a matrix */
    GLSL_CALL,          /* callee; src: the arguments */
};

/* A lookup's coordinate holds the projector, if this flag is set, and the comparator if it can. */
enum { GLSL_VALUE_PROJECTS = 1 << 7 };

/* Operations, with the operands of the built-in functions that they are named after. */
enum {
    GLSL_acos = IR_OP_COUNT,
    GLSL_all,
    GLSL_any,
    GLSL_asin,
    GLSL_clamp,
    GLSL_cross,
    GLSL_determinant,
    GLSL_distance,
    GLSL_faceforward,
    GLSL_fwidth,
    GLSL_inverse,
    GLSL_isinf,
    GLSL_isnan,
    GLSL_length,
    GLSL_normalize,
    GLSL_reflect,
    GLSL_smoothstep,
    GLSL_step,
    GLSL_tan,
    GLSL_transpose,
    GLSL_frexp,
    GLSL_add_carry,
    GLSL_sub_borrow,
    GLSL_mul_extended,
    GLSL_OP_COUNT
};

/* Kinds of statement. No IR_CALL is left, and an IR_LOOP stands for `while (true)`. */
enum {
    GLSL_DEFINE = IR_END_PRIMITIVE + 1, /* an assignment that also declares its target */
    GLSL_EVALUATE,                      /* src: a value that has an effect */
    GLSL_WHILE,                         /* src: condition. blocks: body */
    GLSL_DO,                            /* likewise */
    GLSL_FOR,                           /* likewise, and two blocks of one statement each */
};

enum { GLSL_BODY, GLSL_FOR_START, GLSL_FOR_STEP };

/* Whether src[index] is an out argument or an atomic's operand. */
bool gll_glsl_is_result(const ir_value *call, unsigned index);

static inline bool glsl_is_written(const ir_value *value, unsigned index)
{
    bool may_write =
        value->kind == GLSL_CALL || (value->kind == IR_EXPRESSION && value->op >= IR_OP_COUNT);
    return may_write && gll_glsl_is_result(value, index);
}

/* Whether src[index] is evaluated only if the first operand says so. */
static inline bool glsl_is_conditional(const ir_value *value, unsigned index)
{
    return index > 0 && value->kind == IR_EXPRESSION &&
           (value->op == IR_csel || value->op == IR_logic_and || value->op == IR_logic_or) &&
           ir_is_scalar(value->src[0]->type);
}

/* Whether an assignment writes all of its target. */
static inline bool glsl_writes_whole(const ir_stmt *assignment)
{
    return !assignment->mask || assignment->src[0]->type == assignment->src[1]->type;
}

/* Whether it is a constant that has the sign bit in all components. */
static inline bool glsl_is_negative(const ir_value *value)
{
    ir_base base = value->type->base;
    bool is_negative = ir_is_constant(value) && ir_is_scalar_or_vector(value->type) &&
                       ir_base_in(base, IR_TYPES_SIGNED | IR_TYPES_FLOAT);
    for (unsigned i = 0; is_negative && i < value->type->rows; i++)
        is_negative = value->bits[i] >> (ir_bit_width(base) - 1) & 1;
    return is_negative;
}

/* Whether the two are written alike, and one evaluation can stand for both. */
bool gll_glsl_same_value(const ir_value *a, const ir_value *b);

#endif
