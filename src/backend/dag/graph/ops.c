/* What the rows of ops.def say: each operation's description and its value. */
#include "backend/dag/dag.h"
#include "ir/meaning.h"

enum {
    TYPE_V = DAG_VOID,
    TYPE_B = DAG_BOOL,
    TYPE_W = DAG_WORD,
    TYPE_D = DAG_DOUBLE,
    TYPE_A = DAG_ANY,
    PURE = DAG_OP_PURE,
    OPTIONAL = DAG_OP_PURE | DAG_OP_OPTIONAL,
    COMMUTES = DAG_OP_COMMUTES,
    EFFECT = DAG_OP_EFFECT,
    INTERNAL = DAG_OP_INTERNAL,
    CHOOSES = DAG_OP_CHOOSES,
    SCALES = DAG_OP_SCALES,
    ROUNDS = DAG_OP_ROUNDS,
    SHIFTS = DAG_OP_SHIFTS,
    SLOW = DAG_OP_SLOW,
    JOINS = DAG_OP_JOINS,
    ACCESSES = DAG_OP_ACCESSES,
    VECTOR = DAG_OP_VECTOR,
    CROSSES = DAG_OP_CROSSES,
};

const dag_op_info gll_dag_ops[DAG_OP_COUNT] = {
#define DAG_OP(name, count, result, operand, flags, value)                                         \
    {#name, count, TYPE_##result, TYPE_##operand, flags},
#include "backend/dag/graph/ops.def"
#undef DAG_OP
};

static const scalar_info WORD = {.width = 32}, SIGNED_WORD = {.width = 32, .is_signed = true};

static uint64_t saturate_lanes(uint32_t a, int sign, uint32_t b, dag_saturation lanes,
                               bool is_signed)
{
    scalar_info lane = {.width = lanes == DAG_SATURATE_32 ? 32 : 16, .is_signed = is_signed};
    uint64_t low = saturate(lane, a, sign, b, 0) & util_low_mask(lane.width);
    return low | saturate(lane, a >> 16, sign, b >> 16, 0) << lane.width;
}

static uint32_t blend_byte(uint32_t from, uint32_t to, uint32_t share)
{
    return -((from & 255) * (128 - (share & 127)) + (to & 255) * (share & 127)) & 0xffff;
}

static uint32_t blend_bytes(uint32_t from, uint32_t to, uint32_t share)
{
    return blend_byte(from, to, share) | blend_byte(from >> 8, to >> 8, share) << 16;
}

static uint32_t blend_half(uint32_t from, uint32_t to, uint32_t share)
{
    uint32_t distance = (uint32_t)util_sign_extend((to - from) & 0xffff, 16);
    return (from + ((distance * (share & 0x7fff) + 0x4000) >> 15)) & 0xffff;
}

static int64_t to_integer(double value)
{
    return fabs(value) < 0x1p32 ? (int64_t)value : 0;
}

#define TURN 6.283185307179586
#define FLOAT(value) result_bits(value, 32)
#define DOUBLE(value) result_bits(value, 64)
#define RESULT_D(value) (value)
#define RESULT_W(value) (uint32_t)(value)
#define RESULT_B RESULT_W
#define RESULT_A RESULT_W
#define RESULT_V RESULT_W

uint64_t gll_dag_evaluate(dag_op op, const uint64_t operands[3])
{
    uint32_t a = (uint32_t)operands[0], b = (uint32_t)operands[1], c = (uint32_t)operands[2];
    int32_t sa = (int32_t)a, sb = (int32_t)b;
    float x = util_float_from_bits(a), y = util_float_from_bits(b), z = util_float_from_bits(c);
    double p = util_double_from_bits(operands[0]), q = util_double_from_bits(operands[1]);
    double r = util_double_from_bits(operands[2]);

    switch (op) {
#define DAG_OP(name, count, result, operand, flags, value)                                         \
    case DAG_##name:                                                                               \
        return RESULT_##result(value);
#include "backend/dag/graph/ops.def"
#undef DAG_OP
    case DAG_OP_COUNT: break;
    }
    return 0;
}
