/* The tables of operations, built-ins and intrinsics. */
#include "ir/ir.h"

enum {
    COMMUTES = IR_OP_COMMUTES,
    MATRIX = IR_OP_MATRIX,
    WHOLE = IR_OP_WHOLE,
    BOUNDED = IR_OP_BOUNDED,
    CONTEXT = IR_OP_CONTEXT,
    GRID = IR_BUILT_IN_GRID,
    SUBGROUP = IR_BUILT_IN_SUBGROUP,
    READS = IR_CALL_READS,
    WRITES = IR_CALL_WRITES,
    UPDATES = READS | WRITES,
    CONVERGENT = IR_CALL_CONVERGENT,
    COMPUTES = IR_CALL_COMPUTES,
    SHORTHAND = IR_CALL_SHORTHAND,
    IR_TYPES_SINGLE = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32,
};

const ir_op_info gll_ir_ops[IR_OP_COUNT] = {
#define IR_OP(name, spelling, operands, signature, types, flags, ...)                              \
    {#name, spelling, operands, IR_SIG_##signature, flags, IR_TYPES_##types},
#include "ir/ops.def"
#undef IR_OP
};

const ir_built_in_info gll_ir_built_ins[IR_BUILT_IN_COUNT] = {
    {"", 0},
#define IR_BUILT_IN(name, spirv, flags) [GLL_BUILT_IN_##name] = {"gl_" #name, flags},
#include "ir/builtins.def"
#undef IR_BUILT_IN
};

gll_built_in gll_ir_find_built_in(const char *name)
{
    if (strncmp(name, "gl_", strlen("gl_")) != 0)
        return GLL_NOT_BUILT_IN;
    for (unsigned row = GLL_BUILT_IN_other + 1; row < IR_BUILT_IN_COUNT; row++) {
        const char *known = gll_ir_built_ins[row].name;
        if (known[3] == name[3] && !strcmp(known, name))
            return (gll_built_in)row;
    }
    return GLL_BUILT_IN_other;
}

const ir_intrinsic_info gll_ir_intrinsics[IR_INTRINSIC_COUNT] = {
    {"", 0, 0, IR_FAMILY_NONE, "", 0},
#define IR_INTRINSIC(name, fewest, most, family, types, flags)                                     \
    {"__intrinsic_" #name, fewest, most, IR_FAMILY_##family, types, flags},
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
