/* What SPIR-V's arithmetic instructions mean, as trees. The importer puts those in the shader, and
 * the patcher makes recipes of them, so both read an instruction alike. */
#ifndef GLL_SPIRV_OPERATION_H
#define GLL_SPIRV_OPERATION_H

#include "ir/arithmetic.h"
#include "spirv/read/module.h"

/* One use of an operation. */
typedef struct spirv_application {
    const struct spirv_operation *operation;
    const ir_type *type; /* of the result */
    ir_value *x[IR_MAX_OPERANDS];
    ir_value *parts[4]; /* a result that is built by column or by member */
} spirv_application;

/* Gives the result, or null after filling in its parts. */
typedef ir_value *spirv_expand_fn(ir_builder *b, spirv_application *use);

enum {
    SPIRV_SWAP = 1 << 0,     /* the operands change places */
    SPIRV_NEGATE = 1 << 1,   /* and the result is negated */
    SPIRV_MATRIX = 1 << 2,   /* operands may be matrices */
    SPIRV_RESIZE = 1 << 3,   /* an integer result may have any width */
    SPIRV_SHARES = 1 << 4,   /* the tree uses a value twice, or comes in parts: see share.h */
    SPIRV_COMPOUND = 1 << 5, /* no pass names it, so only the loss of a type takes it away */
    SPIRV_POINTER = 1 << 6,  /* the second part is stored through one more operand */
    SPIRV_RESHAPES = 1 << 7, /* it shares values only if the number of components changes */
    SPIRV_PRECISE = 1 << 8,  /* it is there for its NaNs or its rounding, so is never relaxed */
    SPIRV_DIVIDES = 1 << 9,  /* a constant second operand makes for a much shorter lowering */
    SPIRV_VENDOR = 1 << 10,  /* it belongs to a vendor's extension */
    SPIRV_VARIANT = 1 << 11, /* another instruction is the usual one for its op */
    SPIRV_EXPANDED = SPIRV_SHARES | SPIRV_COMPOUND,
};

/* SPIR-V puts the sign in the opcode, and the tree in the type. So integer operands are given the
 * sign that `types` has; if it has both, the result's, or else the first operand's. */
typedef struct spirv_operation {
    uint8_t operand_count; /* 0 in a table's gaps */
    uint8_t typed_count;   /* `types` is for this many, and the rest are any integers */
    ir_type_set types;
    uint16_t flags;
    ir_op ops[2]; /* the first is the meaning, unless `expand` gives that */
    spirv_expand_fn *expand;
} spirv_operation;

/* Rows of the tables: one op; a function; and a function that is told which two ops to use. */
/* clang-format off */
#define SPIRV_ROW(count, types, op, flags) {count, count, IR_TYPES_##types, flags, {IR_##op}, NULL}
#define SPIRV_EXPAND(count, types, expand, flags) {count, count, IR_TYPES_##types, flags, {0}, expand}
#define SPIRV_USING(count, types, expand, first, second, flags)                                    \
    {count, count, IR_TYPES_##types, flags, {IR_##first, IR_##second}, expand}
/* clang-format on */

/* Null unless the instruction is a pure function of numeric operands. */
const spirv_operation *gll_spirv_core_operation(SpvOp op);
const spirv_operation *gll_spirv_extended_operation(spirv_set set, uint32_t number);

/* Either of those, with the word at which the operands start, whose number it checks. */
const spirv_operation *gll_spirv_find_operation(const spirv_module *module,
                                                const uint32_t *instruction, uint32_t *first);

/* OpFConvert under an FPRoundingMode; null for an unknown one. */
const spirv_operation *gll_spirv_rounding_conversion(uint32_t mode);

static inline bool spirv_shares(const spirv_application *use)
{
    return use->operation->flags & SPIRV_SHARES ||
           (use->operation->flags & SPIRV_RESHAPES && use->type->rows != use->x[0]->type->rows);
}

/* Checks the types and builds the result, unless spirv_shares. */
ir_value *gll_spirv_apply(ir_builder *b, spirv_application *use);

/* Builds any result, and appends to `block` the statements that put it in `result`. */
void gll_spirv_apply_into(ir_builder *b, spirv_application *use, ir_var *result, ir_block *block);

/* ---- types.c ---- */

/* An OpTypeInt or an OpTypeFloat; and an OpTypeVector or an OpTypeMatrix of `part`. */
const ir_type *gll_spirv_number_type(const spirv_module *module, const uint32_t *instruction);
const ir_type *gll_spirv_shaped_type(ir_builder *b, const uint32_t *instruction,
                                     const ir_type *part);

/* The struct of the two parts of an operation with SPIRV_POINTER. */
const ir_type *gll_spirv_pair_type(ir_builder *b, const ir_type *first, const ir_type *second);

/* An integer with that sign, and the same bits. */
ir_value *gll_spirv_with_sign(ir_builder *b, ir_value *value, bool is_signed);

/* Fails unless the value has the type. Integers may differ in sign, and are converted. */
ir_value *gll_spirv_coerce(ir_builder *b, ir_value *value, const ir_type *type);

__attribute__((noreturn)) void gll_spirv_wrong_type(ir_builder *b, const char *expected,
                                                    const ir_type *found);

/* ---- For the expansions ---- */

spirv_expand_fn gll_spirv_two_parts, gll_spirv_transpose, gll_spirv_outer_product,
    gll_spirv_determinant, gll_spirv_inverse;

/* A member, an element or a column. A scalar or a vector is its own only part. */
static inline ir_value *spirv_part(ir_builder *b, ir_value *whole, uint32_t index)
{
    if (whole->type->base == IR_STRUCT)
        return gll_ir_record_ref(b, whole, index);
    return ir_is_scalar_or_vector(whole->type)
               ? whole
               : gll_ir_array_ref(b, whole, ir_int(b, (int32_t)index));
}

static inline uint32_t spirv_part_count(const ir_type *type)
{
    return ir_is_numeric(type) ? type->columns : type->length;
}

/* A constant of the same float type as `like`. */
static inline ir_value *spirv_real(ir_builder *b, const ir_value *like, double value)
{
    return ir_real(b, like->type->base, value);
}

#endif
