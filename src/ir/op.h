/* What the rows of ops.def say about each operation. */
#ifndef GLL_IR_OP_H
#define GLL_IR_OP_H

#include "ir/type.h"

typedef enum ir_op {
#define IR_OP(name, ...) IR_##name,
#include "ir/ops.def"
#undef IR_OP
    IR_OP_COUNT
} ir_op;

enum { IR_MAX_OPERANDS = 4 };

/* How operands and result relate. Wherever several operands are componentwise, any of them may be
 * a scalar, which stands for every component. */
typedef enum ir_signature {
    IR_SIG_SAME,        /* (T, ...) -> T */
    IR_SIG_COMPARE,     /* (T, T) -> bool */
    IR_SIG_REDUCE,      /* (T, T) -> one bool; T may be a matrix, an array or a struct */
    IR_SIG_SELECT,      /* (bool, T, T) -> T */
    IR_SIG_SHIFT,       /* (T, any integer) -> T */
    IR_SIG_TO_INT,      /* (T) -> int */
    IR_SIG_TO_UNSIGNED, /* (T, T) -> unsigned T */
    IR_SIG_FIELD,       /* (T, [T,] offset, bits) -> T, the last two being 32-bit integers */
    IR_SIG_WIDEN,       /* (T, T) -> 64-bit T */
    IR_SIG_SATURATE,    /* (T, T [, constant width]) -> T */
    IR_SIG_SCALE,       /* (T, int) -> T */
    IR_SIG_DOT,         /* (T, T) -> one component */
    IR_SIG_PRODUCT,
    IR_SIG_CONVERT,
    IR_SIG_BITCAST,
    IR_SIG_MEDIUMP,
    IR_SIG_FIXED, /* one operand type and one result type */
    IR_SIG_VECTOR,
    IR_SIG_EXTRACT,
    IR_SIG_INSERT,
    IR_SIG_INTERPOLATE, /* (T [, offset or sample]) -> T */
    IR_SIG_LENGTH,      /* (array) -> int */
    IR_SIG_DECLARED,    /* the result is whatever the node says */
} ir_signature;

enum {
    IR_OP_COMMUTES = 1,
    IR_OP_MATRIX = 2,   /* also works on matrices, component by component */
    IR_OP_WHOLE = 4,    /* not componentwise */
    IR_OP_BOUNDED = 8,  /* defined only within GLSL's error bounds */
    IR_OP_CONTEXT = 16, /* needs more than its operands' values */
};

typedef struct ir_op_info {
    const char *name;     /* unique */
    const char *spelling; /* in IR text */
    uint8_t operand_count;
    uint8_t signature;
    uint8_t flags;
    ir_type_set types;
} ir_op_info;

extern const ir_op_info gll_ir_ops[IR_OP_COUNT];

#endif
