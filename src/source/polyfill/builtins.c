/* The table of built-ins, from the specifications of their extensions. */
#include "source/polyfill/builtins.h"

#include "ir/arithmetic.h"

/* clang-format off */
#define IN(shape, name) {name, SHAPE_##shape, false}
#define OUT(shape, name) {name, SHAPE_##shape, true}

static const polyfill_signature
    unary =         {SHAPE_SAME,     1, {IN(SAME, "value")}},
    to_int =        {SHAPE_INTS,     1, {IN(SAME, "value")}},
    to_unsigned =   {SHAPE_UNSIGNED, 1, {IN(SAME, "value")}},
    to_float =      {SHAPE_FLOATS,   1, {IN(SAME, "value")}},
    binary =        {SHAPE_SAME,     2, {IN(SAME, "x"), IN(SAME, "y")}},
    difference =    {SHAPE_UNSIGNED, 2, {IN(SAME, "x"), IN(SAME, "y")}},
    ternary =       {SHAPE_SAME,     3, {IN(SAME, "a"), IN(SAME, "b"), IN(SAME, "c")}},
    extract =       {SHAPE_SAME,     3, {IN(SAME, "value"), IN(INT, "offset"), IN(INT, "bits")}},
    insert =        {SHAPE_SAME,     4, {IN(SAME, "base"), IN(SAME, "insert"), IN(INT, "offset"),
                                         IN(INT, "bits")}},
    carrying =      {SHAPE_SAME,     3, {IN(SAME, "x"), IN(SAME, "y"), OUT(SAME, "carry")}},
    extended =      {SHAPE_VOID,     4, {IN(SAME, "x"), IN(SAME, "y"), OUT(SAME, "msb"),
                                         OUT(SAME, "lsb")}},
    scale =         {SHAPE_SAME,     2, {IN(SAME, "x"), IN(INTS, "exponent")}},
    split =         {SHAPE_SAME,     2, {IN(SAME, "x"), OUT(INTS, "exponent")}},
    pack_2 =        {SHAPE_UINT,     1, {IN(VEC2, "v")}},
    pack_4 =        {SHAPE_UINT,     1, {IN(VEC4, "v")}},
    pack_double =   {SHAPE_DOUBLE,   1, {IN(UVEC2, "v")}},
    unpack_2 =      {SHAPE_VEC2,     1, {IN(UINT, "p")}},
    unpack_4 =      {SHAPE_VEC4,     1, {IN(UINT, "p")}},
    unpack_double = {SHAPE_UVEC2,    1, {IN(DOUBLE, "p")}};
/* clang-format on */

static ir_value *with_carry(ir_builder *b, ir_op op, ir_value **arguments)
{
    arguments[2] = ir_op2(b, op, arguments[0], arguments[1]);
    return ir_op2(b, op == IR_carry ? IR_add : IR_sub, arguments[0], arguments[1]);
}

static ir_value *with_low_half(ir_builder *b, ir_op op, ir_value **arguments)
{
    arguments[2] = ir_op2(b, op, arguments[0], arguments[1]);
    arguments[3] = ir_mul(b, arguments[0], arguments[1]);
    return NULL;
}

static ir_value *with_exponent(ir_builder *b, ir_op op, ir_value **arguments)
{
    arguments[1] = ir_op1(b, IR_frexp_exp, arguments[0]);
    return ir_op1(b, op, arguments[0]);
}

/* As an unsigned number, the -1 that stands for no bit is above 32. */
static ir_value *at_most_32(ir_builder *b, ir_op op, ir_value **arguments)
{
    return ir_min_imm(b, ir_as_unsigned(b, ir_op1(b, op, arguments[0])), 32);
}

/* The second operand counts only with its low 16 bits, extended by its type's sign. */
static ir_value *by_16_bits(ir_builder *b, ir_op op, ir_value **arguments)
{
    ir_value *y = arguments[1];
    ir_value *narrow = ir_is_signed(y->type->base) ? ir_shr_imm(b, ir_shl_imm(b, y, 16), 16)
                                                   : ir_and_imm(b, y, 0xffff);
    return ir_op2(b, op, arguments[0], narrow);
}

#define MESA GLL_MESA_SHADER_INTEGER_FUNCTIONS
#define PACKING GLL_ARB_SHADING_LANGUAGE_PACKING
#define INTEL GLL_INTEL_SHADER_INTEGER_FUNCTIONS2
#define INT IR_TYPE_BIT(IR_INT)
#define UINT IR_TYPE_BIT(IR_UINT)
#define FLOAT IR_TYPES_FLOAT32
#define REALS (IR_TYPES_FLOAT32 | IR_TYPES_DOUBLE)
#define INTS IR_TYPES_INT32
#define WIDE (IR_TYPES_INT32 | IR_TYPES_INT64)

/* clang-format off */
const polyfill_builtin gll_polyfill_builtins[POLYFILL_BUILTIN_COUNT] = {
    {"bitCount",           MESA,    400, 310, INTS,  &to_int,      IR_bit_count,         NULL},
    {"bitfieldExtract",    MESA,    400, 310, INTS,  &extract,     IR_bitfield_extract,  NULL},
    {"bitfieldInsert",     MESA,    400, 310, INTS,  &insert,      IR_bitfield_insert,   NULL},
    {"bitfieldReverse",    MESA,    400, 310, INTS,  &unary,       IR_bitfield_reverse,  NULL},
    {"findLSB",            MESA,    400, 310, INTS,  &to_int,      IR_find_lsb,          NULL},
    {"findMSB",            MESA,    400, 310, INTS,  &to_int,      IR_find_msb,          NULL},
    {"uaddCarry",          MESA,    400, 310, UINT,  &carrying,    IR_carry,             with_carry},
    {"usubBorrow",         MESA,    400, 310, UINT,  &carrying,    IR_borrow,            with_carry},
    {"umulExtended",       MESA,    400, 310, UINT,  &extended,    IR_imul_high,         with_low_half},
    {"imulExtended",       MESA,    400, 310, INT,   &extended,    IR_imul_high,         with_low_half},
    {"ldexp",              MESA,    400, 310, REALS, &scale,       IR_ldexp,             NULL},
    {"frexp",              MESA,    400, 310, REALS, &split,       IR_frexp_sig,         with_exponent},

    {"packHalf2x16",       PACKING, 420, 300, FLOAT, &pack_2,      IR_pack_half_2x16,    NULL},
    {"packSnorm2x16",      PACKING, 420, 300, FLOAT, &pack_2,      IR_pack_snorm_2x16,   NULL},
    {"packUnorm2x16",      PACKING, 400, 300, FLOAT, &pack_2,      IR_pack_unorm_2x16,   NULL},
    {"packSnorm4x8",       PACKING, 400, 310, FLOAT, &pack_4,      IR_pack_snorm_4x8,    NULL},
    {"packUnorm4x8",       PACKING, 400, 310, FLOAT, &pack_4,      IR_pack_unorm_4x8,    NULL},
    {"unpackHalf2x16",     PACKING, 420, 300, UINT,  &unpack_2,    IR_unpack_half_2x16,  NULL},
    {"unpackSnorm2x16",    PACKING, 420, 300, UINT,  &unpack_2,    IR_unpack_snorm_2x16, NULL},
    {"unpackUnorm2x16",    PACKING, 400, 300, UINT,  &unpack_2,    IR_unpack_unorm_2x16, NULL},
    {"unpackSnorm4x8",     PACKING, 400, 310, UINT,  &unpack_4,    IR_unpack_snorm_4x8,  NULL},
    {"unpackUnorm4x8",     PACKING, 400, 310, UINT,  &unpack_4,    IR_unpack_unorm_4x8,  NULL},

    {"countLeadingZeros",  INTEL,   0,   0,   UINT,  &unary,       IR_clz,               NULL},
    {"countTrailingZeros", INTEL,   0,   0,   UINT,  &unary,       IR_find_lsb,          at_most_32},
    {"absoluteDifference", INTEL,   0,   0,   WIDE,  &difference,  IR_abs_sub,           NULL},
    {"addSaturate",        INTEL,   0,   0,   WIDE,  &binary,      IR_add_sat,           NULL},
    {"subtractSaturate",   INTEL,   0,   0,   WIDE,  &binary,      IR_sub_sat,           NULL},
    {"average",            INTEL,   0,   0,   WIDE,  &binary,      IR_average,           NULL},
    {"averageRounded",     INTEL,   0,   0,   WIDE,  &binary,      IR_average_rounded,   NULL},
    {"multiply32x16",      INTEL,   0,   0,   INTS,  &binary,      IR_mul,               by_16_bits},

    {"fma",                0,       400, 320, REALS, &ternary,     IR_fma,               NULL},
    {"floatBitsToInt",     0,       330, 300, FLOAT, &to_int,      IR_bitcast,           NULL},
    {"floatBitsToUint",    0,       330, 300, FLOAT, &to_unsigned, IR_bitcast,           NULL},
    {"intBitsToFloat",     0,       330, 300, INT,   &to_float,    IR_bitcast,           NULL},
    {"uintBitsToFloat",    0,       330, 300, UINT,  &to_float,    IR_bitcast,           NULL},
    {"packDouble2x32",     0,       400, 0,   UINT,  &pack_double, IR_pack_double_2x32,  NULL},
    {"unpackDouble2x32",   0,       400, 0,   UINT,  &unpack_double, IR_unpack_double_2x32, NULL},
};
/* clang-format on */

const char *gll_polyfill_extension_name(uint32_t extension)
{
    switch (extension) {
    case MESA: return "GL_MESA_shader_integer_functions";
    case PACKING: return "GL_ARB_shading_language_packing";
    case INTEL: return "GL_INTEL_shader_integer_functions2";
    default: return NULL;
    }
}

/* Every word of a source comes here, so most must fail before the call. No known name is short. */
static bool is_name(const char *known, const char *name, size_t length)
{
    return length > 2 && known[0] == name[0] && known[1] == name[1] &&
           strncmp(known, name, length) == 0 && known[length] == '\0';
}

const polyfill_builtin *gll_polyfill_find(const char *name, size_t length)
{
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT; i++) {
        if (is_name(gll_polyfill_builtins[i].name, name, length))
            return &gll_polyfill_builtins[i];
    }
    return NULL;
}

const ir_type *gll_polyfill_named_type(const char *name, size_t length)
{
    static const ir_base bases[] = {IR_INT, IR_UINT, IR_FLOAT, IR_DOUBLE, IR_INT64, IR_UINT64};
    for (size_t i = 0; i < UTIL_COUNT(bases); i++) {
        for (unsigned rows = 1; rows <= 4; rows++) {
            if (is_name(ir_vector_type(bases[i], rows)->name, name, length))
                return ir_vector_type(bases[i], rows);
        }
    }
    return NULL;
}

bool gll_polyfill_next_overload(polyfill_overload *overload)
{
    bool has_vectors = overload->builtin->signature->parameters[0].shape == SHAPE_SAME;
    if (has_vectors && overload->rows > 0 && overload->rows < 4) {
        overload->rows++;
        return true;
    }
    int next = util_lowest_bit(overload->builtin->types & ~util_low_mask(overload->base + 1));
    if (next < 0)
        return false;
    overload->base = (ir_base)next;
    overload->rows = 1;
    return true;
}

const ir_type *gll_polyfill_type(polyfill_overload overload, polyfill_shape shape)
{
    switch (shape) {
    case SHAPE_SAME: return ir_vector_type(overload.base, overload.rows);
    case SHAPE_UNSIGNED:
        return ir_vector_type(ir_integer_base(ir_bit_width(overload.base), false), overload.rows);
    case SHAPE_INTS: return ir_vector_type(IR_INT, overload.rows);
    case SHAPE_FLOATS: return ir_vector_type(IR_FLOAT, overload.rows);
    case SHAPE_INT: return ir_scalar_type(IR_INT);
    case SHAPE_UINT: return ir_scalar_type(IR_UINT);
    case SHAPE_DOUBLE: return ir_scalar_type(IR_DOUBLE);
    case SHAPE_UVEC2: return ir_vector_type(IR_UINT, 2);
    case SHAPE_VEC2: return ir_vector_type(IR_FLOAT, 2);
    case SHAPE_VEC4: return ir_vector_type(IR_FLOAT, 4);
    default: return &gll_ir_void_type;
    }
}

ir_value *gll_polyfill_build(ir_builder *b, polyfill_overload overload, ir_value **arguments)
{
    const polyfill_builtin *builtin = overload.builtin;
    if (builtin->build)
        return builtin->build(b, builtin->op, arguments);
    return gll_ir_expression(b, builtin->op,
                             gll_polyfill_type(overload, builtin->signature->result),
                             builtin->signature->count, arguments);
}
