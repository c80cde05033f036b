/* For the passes that replace calls to intrinsics. */
#ifndef GLL_GLSL_ABI_CALLS_H
#define GLL_GLSL_ABI_CALLS_H

#include "glsl-lower/texture.h"
#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "ir/format.h"
#include "ir/iterate.h"

/* texel.c: between the bits of a texel and a vector of four channels, or of the first `count`. */
ir_value *gll_abi_decode_texel(ir_builder *b, const ir_format *format, ir_value *texel,
                               unsigned count);
ir_value *gll_abi_encode_texel(ir_builder *b, const ir_format *format, ir_value *colour);

/* texel.c: whether `reference OP depth` holds. */
ir_value *gll_abi_compare(ir_builder *b, gll_compare compare, ir_value *reference, ir_value *depth);

/* images.c: the format of the images of this type in a variable. */
const ir_format *gll_abi_image_format(gll_job *job, const ir_var *var, const ir_type *image);

/* images.c: replaces the load, store or atomic in hand by one on this place. */
void gll_abi_access_texel(ir_iter *it, const ir_format *format, ir_value *texel);

/* float_atomics.c: whether an atomic needs a loop; and that loop, which returns the old float. The
 * place may hold the float's bits as an integer. */
bool gll_abi_is_float_atomic(ir_intrinsic intrinsic, ir_base base);
ir_value *gll_abi_insert_float_atomic(ir_iter *it, ir_intrinsic intrinsic, ir_value *place,
                                      ir_value *operand);

/* Computes a value ahead of the statement in hand, so that branches and loops may use it. */
static inline ir_value *abi_keep(ir_iter *it, ir_value *value)
{
    return ir_is_constant(value) ? value
                                 : gll_pin_value(&it->builder, &it->inserted, "operand", value);
}

/* Declares a global ahead of all that may use it. */
static inline ir_var *abi_declare_global(ir_builder *b, ir_var *var)
{
    gll_ir_link(&b->shader->body, b->shader->body.first, gll_ir_declare(b, var));
    return var;
}

static inline ir_value *abi_has_bits(ir_builder *b, ir_value *word, uint32_t bits)
{
    return ir_nequal_imm(b, ir_and_imm(b, word, bits), 0);
}

static inline bool abi_calls(const ir_stmt *stmt, ir_intrinsic_family family)
{
    return stmt->kind == IR_CALL && gll_ir_intrinsics[stmt->function->intrinsic].family == family;
}

/* Removes the call in hand, and assigns `result` to its target if it has one. */
static inline void abi_replace_call(ir_iter *it, ir_value *result)
{
    if (it->stmt->src[0])
        gll_ir_insert_before(it, gll_ir_assign(&it->builder, it->stmt->src[0], result));
    gll_ir_remove(it);
}

/* Inserts a call to an intrinsic, and returns its result. */
static inline ir_value *abi_insert_call(ir_iter *it, ir_intrinsic intrinsic, const ir_type *type,
                                        unsigned count, ir_value *const *arguments)
{
    ir_builder *b = &it->builder;
    ir_value *result = ir_load(b, gll_ir_temporary(b, "result", type));
    gll_ir_insert_before(it,
                         gll_ir_call(b, gll_ir_intrinsic(b, intrinsic), result, count, arguments));
    return result;
}

/* Inserts an atomic operation, and returns what its first argument held before it. */
static inline ir_value *abi_insert_atomic(ir_iter *it, ir_intrinsic intrinsic, unsigned count,
                                          ir_value *const *arguments)
{
    return abi_insert_call(it, intrinsic, arguments[0]->type, count, arguments);
}

#endif
