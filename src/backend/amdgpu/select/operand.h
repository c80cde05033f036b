/* What an instruction is given to read, before it is known how the instruction can take it. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_OPERAND_H
#define GLL_BACKEND_AMDGPU_SELECT_OPERAND_H

#include "backend/amdgpu/kernel.h"

typedef enum gcn_operand_kind {
    GCN_NOTHING,
    GCN_VECTOR, /* a value in vector registers */
    GCN_SCALAR, /* one in scalar registers */
    GCN_CONSTANT,
    GCN_SPECIAL, /* `bits` is what the machine IR has in place of a register */
} gcn_operand_kind;

typedef struct gcn_operand {
    union {
        struct {
            mir_value value;
            uint8_t word; /* it starts this many registers into the value */
            uint8_t part; /* a gcn_part */
            bool sign_extend;
        };
        uint64_t bits;
    };
    dag_ref node; /* whose value it is, if modifiers may stand in for that node; or 0 */
    uint8_t kind;
    bool negate;
    bool absolute;
} gcn_operand;

static inline gcn_operand gcn_constant(uint64_t bits)
{
    return (gcn_operand){.bits = bits, .kind = GCN_CONSTANT};
}

static inline gcn_operand gcn_float(float value)
{
    return gcn_constant(util_float_bits(value));
}

static inline gcn_operand gcn_double(double value)
{
    return gcn_constant(util_double_bits(value));
}

static inline gcn_operand gcn_special(unsigned code)
{
    return (gcn_operand){.bits = code, .kind = GCN_SPECIAL};
}

static inline gcn_operand gcn_negated(gcn_operand operand)
{
    operand.negate = !operand.negate;
    return operand;
}

static inline gcn_operand gcn_absolute(gcn_operand operand)
{
    operand.negate = false;
    operand.absolute = true;
    return operand;
}

static inline bool gcn_is_value(gcn_operand operand)
{
    return operand.kind == GCN_VECTOR || operand.kind == GCN_SCALAR;
}

/* One word of a wider operand. */
static inline gcn_operand gcn_word(gcn_operand operand, unsigned word)
{
    if (!gcn_is_value(operand))
        return gcn_constant((uint32_t)(operand.bits >> 32 * word));
    operand.word += word;
    operand.node = 0;
    return operand;
}

#endif
