/* The tables of operations and intrinsics. */
#include "ir/ir.h"

enum {
    COMMUTES = IR_OP_COMMUTES,
    MATRIX = IR_OP_MATRIX,
    WHOLE = IR_OP_WHOLE,
    BOUNDED = IR_OP_BOUNDED,
    CONTEXT = IR_OP_CONTEXT,
    IR_TYPES_SINGLE = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32,
};

const ir_op_info gll_ir_ops[IR_OP_COUNT] = {
#define IR_OP(name, spelling, operands, signature, types, flags, ...)                              \
    {#name, spelling, operands, IR_SIG_##signature, flags, IR_TYPES_##types},
#include "ir/ops.def"
#undef IR_OP
};

const ir_intrinsic_info gll_ir_intrinsics[IR_INTRINSIC_COUNT] = {
    {"", 0, 0, IR_FAMILY_NONE},
#define IR_INTRINSIC(name, fewest, most, family)                                                   \
    {"__intrinsic_" #name, fewest, most, IR_FAMILY_##family},
#include "ir/intrinsics.def"
#undef IR_INTRINSIC
};

ir_intrinsic gll_ir_find_intrinsic(const char *name)
{
    ir_intrinsic intrinsic = IR_NOT_INTRINSIC + 1;
    while (intrinsic < IR_INTRINSIC_other && strcmp(gll_ir_intrinsics[intrinsic].name, name) != 0)
        intrinsic++;
    return intrinsic;
}
