/* The table of GLSL's operators and built-in functions. */
#include "source/write/code/operations.h"

enum { X = 1, Y = 2, Z = 4, ALL = 15 };

/* clang-format off */
#define OPERATOR(symbol, precedence)          {symbol, NULL, GLSL_##precedence, GLSL_CORE, 0, 0}
#define ON_SCALARS(symbol, precedence, name)  {symbol, name, GLSL_##precedence, GLSL_CORE, ALL, 0}
#define EACH(name, feature, vectors, scalars) {NULL, name, GLSL_POSTFIX, GLSL_##feature, vectors, scalars}
#define FUNCTION(name, feature)               EACH(name, feature, 0, 0)

static const glsl_operation OPERATIONS[GLSL_OP_COUNT] = {
    [IR_neg]        = OPERATOR("-",  PREFIX),
    [IR_bit_not]    = OPERATOR("~",  PREFIX),
    [IR_mul]        = OPERATOR("*",  PRODUCT),
    [IR_mat_mul]    = OPERATOR("*",  PRODUCT),
    [IR_div]        = OPERATOR("/",  PRODUCT),
    [IR_mod]        = OPERATOR("%",  PRODUCT),
    [IR_add]        = OPERATOR("+",  SUM),
    [IR_sub]        = OPERATOR("-",  SUM),
    [IR_shl]        = OPERATOR("<<", SHIFT),
    [IR_shr]        = OPERATOR(">>", SHIFT),
    [IR_all_equal]  = OPERATOR("==", EQUALITY),
    [IR_any_nequal] = OPERATOR("!=", EQUALITY),
    [IR_bit_and]    = OPERATOR("&",  BIT_AND),
    [IR_bit_xor]    = OPERATOR("^",  BIT_XOR),
    [IR_bit_or]     = OPERATOR("|",  BIT_OR),
    [IR_logic_and]  = OPERATOR("&&", AND),
    [IR_logic_or]   = OPERATOR("||", OR),

    [IR_logic_not]  = ON_SCALARS("!",  PREFIX,   "not"),
    [IR_less]       = ON_SCALARS("<",  RELATION, "lessThan"),
    [IR_gequal]     = ON_SCALARS(">=", RELATION, "greaterThanEqual"),
    [IR_equal]      = ON_SCALARS("==", EQUALITY, "equal"),
    [IR_nequal]     = ON_SCALARS("!=", EQUALITY, "notEqual"),
    [IR_logic_xor]  = ON_SCALARS("^^", XOR,      "notEqual"),

    [IR_min]              = EACH("min",             CORE,         ALL,   Y),
    [IR_max]              = EACH("max",             CORE,         ALL,   Y),
    [IR_lrp]              = EACH("mix",             CORE,         ALL,   Z),
    [IR_pow]              = EACH("pow",             CORE,         ALL,   0),
    [IR_atan2]            = EACH("atan",            CORE,         ALL,   0),
    [GLSL_clamp]          = EACH("clamp",           CORE,         ALL,   Y | Z),
    [GLSL_step]           = EACH("step",            CORE,         ALL,   X),
    [GLSL_smoothstep]     = EACH("smoothstep",      CORE,         ALL,   X | Y),
    [IR_fma]              = EACH("fma",             LATE_SHADER5, ALL,   0),
    [IR_ldexp]            = EACH("ldexp",           SHADER5,      ALL,   0),
    [IR_bitfield_extract] = EACH("bitfieldExtract", SHADER5,      X,     0),
    [IR_bitfield_insert]  = EACH("bitfieldInsert",  SHADER5,      X | Y, 0),
    [GLSL_add_carry]      = EACH("uaddCarry",       SHADER5,      ALL,   0),
    [GLSL_sub_borrow]     = EACH("usubBorrow",      SHADER5,      ALL,   0),
    [GLSL_mul_extended]   = EACH("umulExtended",    SHADER5,      ALL,   0),

    [IR_abs]           = FUNCTION("abs",         CORE),
    [IR_sign]          = FUNCTION("sign",        CORE),
    [IR_floor]         = FUNCTION("floor",       CORE),
    [IR_ceil]          = FUNCTION("ceil",        CORE),
    [IR_trunc]         = FUNCTION("trunc",       CORE),
    [IR_round_even]    = FUNCTION("roundEven",   CORE),
    [IR_fract]         = FUNCTION("fract",       CORE),
    [IR_sqrt]          = FUNCTION("sqrt",        CORE),
    [IR_rsq]           = FUNCTION("inversesqrt", CORE),
    [IR_exp]           = FUNCTION("exp",         CORE),
    [IR_log]           = FUNCTION("log",         CORE),
    [IR_exp2]          = FUNCTION("exp2",        CORE),
    [IR_log2]          = FUNCTION("log2",        CORE),
    [IR_sin]           = FUNCTION("sin",         CORE),
    [IR_cos]           = FUNCTION("cos",         CORE),
    [GLSL_tan]         = FUNCTION("tan",         CORE),
    [GLSL_asin]        = FUNCTION("asin",        CORE),
    [GLSL_acos]        = FUNCTION("acos",        CORE),
    [IR_atan]          = FUNCTION("atan",        CORE),
    [GLSL_isinf]       = FUNCTION("isinf",       CORE),
    [GLSL_isnan]       = FUNCTION("isnan",       CORE),
    [GLSL_all]         = FUNCTION("all",         CORE),
    [GLSL_any]         = FUNCTION("any",         CORE),
    [IR_dot]           = FUNCTION("dot",         CORE),
    [GLSL_cross]       = FUNCTION("cross",       CORE),
    [GLSL_length]      = FUNCTION("length",      CORE),
    [GLSL_distance]    = FUNCTION("distance",    CORE),
    [GLSL_normalize]   = FUNCTION("normalize",   CORE),
    [GLSL_faceforward] = FUNCTION("faceforward", CORE),
    [GLSL_reflect]     = FUNCTION("reflect",     CORE),
    [GLSL_transpose]   = FUNCTION("transpose",   CORE),
    [GLSL_determinant] = FUNCTION("determinant", CORE),
    [GLSL_inverse]     = FUNCTION("inverse",     CORE),

    [GLSL_frexp]          = FUNCTION("frexp",           SHADER5),
    [IR_bit_count]        = FUNCTION("bitCount",        SHADER5),
    [IR_find_lsb]         = FUNCTION("findLSB",         SHADER5),
    [IR_find_msb]         = FUNCTION("findMSB",         SHADER5),
    [IR_bitfield_reverse] = FUNCTION("bitfieldReverse", SHADER5),

    [IR_pack_half_2x16]     = FUNCTION("packHalf2x16",     PACK_HALF),
    [IR_pack_snorm_2x16]    = FUNCTION("packSnorm2x16",    PACK_HALF),
    [IR_pack_unorm_2x16]    = FUNCTION("packUnorm2x16",    PACK_UNORM),
    [IR_pack_snorm_4x8]     = FUNCTION("packSnorm4x8",     PACK_BYTES),
    [IR_pack_unorm_4x8]     = FUNCTION("packUnorm4x8",     PACK_BYTES),
    [IR_unpack_half_2x16]   = FUNCTION("unpackHalf2x16",   PACK_HALF),
    [IR_unpack_snorm_2x16]  = FUNCTION("unpackSnorm2x16",  PACK_HALF),
    [IR_unpack_unorm_2x16]  = FUNCTION("unpackUnorm2x16",  PACK_UNORM),
    [IR_unpack_snorm_4x8]   = FUNCTION("unpackSnorm4x8",   PACK_BYTES),
    [IR_unpack_unorm_4x8]   = FUNCTION("unpackUnorm4x8",   PACK_BYTES),
    [IR_pack_double_2x32]   = FUNCTION("packDouble2x32",   DOUBLES),
    [IR_unpack_double_2x32] = FUNCTION("unpackDouble2x32", DOUBLES),
    /* These come with their types. */
    [IR_pack_int_2x32]      = FUNCTION("packInt2x32",      CORE),
    [IR_pack_uint_2x32]     = FUNCTION("packUint2x32",     CORE),
    [IR_unpack_int_2x32]    = FUNCTION("unpackInt2x32",    CORE),
    [IR_unpack_uint_2x32]   = FUNCTION("unpackUint2x32",   CORE),

    [IR_dfdx]                    = FUNCTION("dFdx",                  CORE),
    [IR_dfdy]                    = FUNCTION("dFdy",                  CORE),
    [GLSL_fwidth]                = FUNCTION("fwidth",                CORE),
    [IR_dfdx_coarse]             = FUNCTION("dFdxCoarse",            DERIVATIVE_CONTROL),
    [IR_dfdy_coarse]             = FUNCTION("dFdyCoarse",            DERIVATIVE_CONTROL),
    [IR_dfdx_fine]               = FUNCTION("dFdxFine",              DERIVATIVE_CONTROL),
    [IR_dfdy_fine]               = FUNCTION("dFdyFine",              DERIVATIVE_CONTROL),
    [IR_interpolate_at_centroid] = FUNCTION("interpolateAtCentroid", INTERPOLATION),
    [IR_interpolate_at_offset]   = FUNCTION("interpolateAtOffset",   INTERPOLATION),
    [IR_interpolate_at_sample]   = FUNCTION("interpolateAtSample",   INTERPOLATION),
};

/* By the integer's type: from it, and to it. */
static const glsl_operation BITCASTS[IR_SCALAR_COUNT][2] = {
    [IR_INT16]  = {FUNCTION("int16BitsToFloat16", CORE),      FUNCTION("float16BitsToInt16", CORE)},
    [IR_UINT16] = {FUNCTION("uint16BitsToFloat16", CORE),     FUNCTION("float16BitsToUint16", CORE)},
    [IR_INT]    = {FUNCTION("intBitsToFloat", BIT_ENCODING),  FUNCTION("floatBitsToInt", BIT_ENCODING)},
    [IR_UINT]   = {FUNCTION("uintBitsToFloat", BIT_ENCODING), FUNCTION("floatBitsToUint", BIT_ENCODING)},
    [IR_INT64]  = {FUNCTION("int64BitsToDouble", CORE),       FUNCTION("doubleBitsToInt64", CORE)},
    [IR_UINT64] = {FUNCTION("uint64BitsToDouble", CORE),      FUNCTION("doubleBitsToUint64", CORE)},
};

static const glsl_operation FLOAT_MODULO = EACH("mod", CORE, ALL, Y);
static const glsl_operation NO_SPELLING = FUNCTION(NULL, CORE);
/* clang-format on */

glsl_operation gll_glsl_operation(const ir_value *expression)
{
    ir_base from = expression->src[0]->type->base, to = expression->type->base;
    glsl_operation row = OPERATIONS[expression->op];
    if (expression->op == IR_bitcast && from < (ir_base)IR_SCALAR_COUNT)
        return ir_is_float(from) ? BITCASTS[to][1] : BITCASTS[from][0];
    if (expression->op == IR_mod && ir_is_float(to))
        return FLOAT_MODULO;
    if (row.feature == GLSL_SHADER5 && ir_is_integer(from) && ir_bit_width(from) != 32)
        return NO_SPELLING;
    if (expression->op == GLSL_mul_extended && ir_is_signed(from))
        row.function = "imulExtended";
    if (row.symbol && row.vectors && !ir_is_scalar(expression->type))
        row.symbol = NULL;
    if (!row.symbol)
        row.precedence = GLSL_POSTFIX;
    return row;
}
