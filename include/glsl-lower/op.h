/* The operations of expressions. docs/ir-text.md gives their types and meanings. */
#ifndef GLSL_LOWER_OP_H
#define GLSL_LOWER_OP_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are stable; later releases add at the end. */
typedef enum gll_op {
    GLL_OP_NONE = -1,
    GLL_OP_neg,
    GLL_OP_abs,
    GLL_OP_sign,
    GLL_OP_add,
    GLL_OP_sub,
    GLL_OP_mul,
    GLL_OP_div,
    GLL_OP_mod,
    GLL_OP_min,
    GLL_OP_max,
    GLL_OP_less,
    GLL_OP_gequal,
    GLL_OP_equal,
    GLL_OP_nequal,
    GLL_OP_all_equal,
    GLL_OP_any_nequal,
    GLL_OP_csel,
    GLL_OP_logic_not,
    GLL_OP_logic_and,
    GLL_OP_logic_or,
    GLL_OP_logic_xor,
    GLL_OP_bit_not,
    GLL_OP_bit_and,
    GLL_OP_bit_or,
    GLL_OP_bit_xor,
    GLL_OP_shl,
    GLL_OP_shr,
    GLL_OP_bit_count,
    GLL_OP_find_lsb,
    GLL_OP_find_msb,
    GLL_OP_clz,
    GLL_OP_bitfield_reverse,
    GLL_OP_bitfield_extract,
    GLL_OP_bitfield_insert,
    GLL_OP_carry,
    GLL_OP_borrow,
    GLL_OP_imul_high,
    GLL_OP_mul_wide,
    GLL_OP_add_sat,
    GLL_OP_sub_sat,
    GLL_OP_abs_sub,
    GLL_OP_average,
    GLL_OP_average_rounded,
    GLL_OP_floor,
    GLL_OP_ceil,
    GLL_OP_trunc,
    GLL_OP_round_even,
    GLL_OP_fract,
    GLL_OP_sat,
    GLL_OP_fma,
    GLL_OP_ldexp,
    GLL_OP_frexp_sig,
    GLL_OP_frexp_exp,
    GLL_OP_sqrt,
    GLL_OP_rcp,
    GLL_OP_rsq,
    GLL_OP_lrp,
    GLL_OP_dot,
    GLL_OP_mat_mul,
    GLL_OP_exp,
    GLL_OP_log,
    GLL_OP_exp2,
    GLL_OP_log2,
    GLL_OP_pow,
    GLL_OP_sin,
    GLL_OP_cos,
    GLL_OP_atan,
    GLL_OP_atan2,
    GLL_OP_convert,
    GLL_OP_bitcast,
    GLL_OP_to_mediump,
    GLL_OP_pack_half_2x16,
    GLL_OP_pack_snorm_2x16,
    GLL_OP_pack_unorm_2x16,
    GLL_OP_pack_snorm_4x8,
    GLL_OP_pack_unorm_4x8,
    GLL_OP_unpack_half_2x16,
    GLL_OP_unpack_snorm_2x16,
    GLL_OP_unpack_unorm_2x16,
    GLL_OP_unpack_snorm_4x8,
    GLL_OP_unpack_unorm_4x8,
    GLL_OP_pack_double_2x32,
    GLL_OP_pack_int_2x32,
    GLL_OP_pack_uint_2x32,
    GLL_OP_unpack_double_2x32,
    GLL_OP_unpack_int_2x32,
    GLL_OP_unpack_uint_2x32,
    GLL_OP_vector,
    GLL_OP_vector_extract,
    GLL_OP_vector_insert,
    GLL_OP_dfdx,
    GLL_OP_dfdx_coarse,
    GLL_OP_dfdx_fine,
    GLL_OP_dfdy,
    GLL_OP_dfdy_coarse,
    GLL_OP_dfdy_fine,
    GLL_OP_interpolate_at_centroid,
    GLL_OP_interpolate_at_offset,
    GLL_OP_interpolate_at_sample,
    GLL_OP_unsized_array_length,
    GLL_OP_implicit_array_length,
    GLL_OP_subroutine_to_int,
    GLL_OP_get_buffer_size,
    GLL_OP_ubo_load,
    GLL_OP_pack_sampler_2x32,
    GLL_OP_pack_image_2x32,
    GLL_OP_unpack_sampler_2x32,
    GLL_OP_unpack_image_2x32,
} gll_op;

/* The name after GLL_OP_, or null past the last. */
GLL_API const char *gll_op_name(gll_op op);

/* How many operands it takes. `vector` takes from two up to that many, and `add_sat` and `sub_sat`
 * may take a constant width as a third. */
GLL_API unsigned gll_op_operand_count(gll_op op);

/* What else hardware may lack. Each stands for a pass, which docs/passes.md describes. */
enum {
    GLL_LACK_MATRICES = 1 << 16,        /* matrices */
    GLL_LACK_VECTORS = 1 << 17,         /* scalarize; `dot` and packing into a word go too */
    GLL_LACK_VARYING_INDICES = 1 << 18, /* indices */
    GLL_LACK_EARLY_JUMPS = 1 << 19,     /* jumps */
    GLL_LACK_CALLS = 1 << 20,           /* inline */
};

/* Something that hardware lacks, for gll_options: an operation on some scalar types, which are
 * those of its first operand (csel: its second). GLL_OP_NONE stands for the types themselves, and
 * takes the flags above too. The passes follow from that, exact ones where there is a choice.
 * Lacking a part of the core (docs/drivers.md) is GLL_ERROR_UNSUPPORTED. */
struct gll_lack {
    gll_op op;
    uint32_t scalars; /* 1 << GLL_FLOAT | 1 << GLL_DOUBLE, for example */
};

#ifdef __cplusplus
}
#endif

#endif
