/* Building IR, for a driver that has its own front end or writes its own pass.
 *
 * Errors stick: after the first, these calls do nothing and return null, and the shader is good
 * only for freeing. gll_shader_finish, or gll_shader_iterate in a pass, reports it. So calls nest
 * without checks between. Strings and arrays are copied.
 *
 * A value may be used any number of times. A computation is evaluated once, where it is first used,
 * so one that is first used in a branch, a loop or a function must not be used outside that. A read
 * of a whole variable, swizzled or not, is no computation: each use reads the variable anew.
 */
#ifndef GLSL_LOWER_BUILD_H
#define GLSL_LOWER_BUILD_H

#include "ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An empty shader. `group_size` is a compute shader's three sizes, or null for 64, 1, 1. */
GLL_API gll_status gll_shader_create(gll_stage stage, const uint32_t *group_size,
                                     const gll_options *options, gll_shader **shader,
                                     gll_error *error);

/* Sets what gll_shader_get_layout reads. `number` is 0 for a qualifier that takes none. */
GLL_API void gll_build_layout(gll_shader *shader, const char *name, uint32_t number);

/* Puts a new statement at the end of a block. Any shader may be added to, but it cannot be
 * lowered, written or compiled until it is finished again. */
GLL_API void gll_block_append(gll_shader *shader, gll_block *block, gll_stmt *stmt);

/* The same, after the statement `after` of that block, or at its start if that is null. */
GLL_API void gll_block_insert(gll_shader *shader, gll_block *block, gll_stmt *after,
                              gll_stmt *stmt);

/* Takes a statement out of its block, and returns it as a new one, which may go anywhere or
 * nowhere. A visitor may call neither of these two: it has those of pass.h. */
GLL_API gll_stmt *gll_block_remove(gll_shader *shader, gll_block *block, gll_stmt *stmt);

/* Moves shared values into temporaries, and validates. */
GLL_API gll_status gll_shader_finish(gll_shader *shader, gll_error *error);

/* ---- Types ---- */

/* A length of 0 makes it unsized, and a stride of 0 asks for std430's. */
GLL_API const gll_type *gll_build_array_type(gll_shader *shader, const gll_type *element,
                                             uint32_t length, uint32_t stride);

enum {
    GLL_STRUCT_BLOCK = 1 << 0,       /* an interface block */
    GLL_STRUCT_HAS_OFFSETS = 1 << 1, /* without this, the members get std430's */
};

/* Every member must have the same `size`. */
GLL_API const gll_type *gll_build_struct_type(gll_shader *shader, const char *name,
                                              const gll_member *members, uint32_t count,
                                              uint32_t flags);

/* By its GLSL name ("sampler2D", "uimage3D", "atomic_uint"), or by its properties. */
GLL_API const gll_type *gll_build_opaque_type(gll_shader *shader, const char *name);
GLL_API const gll_type *gll_build_opaque_type_from_info(gll_shader *shader,
                                                        const gll_opaque_info *info);

/* ---- Variables and functions ---- */

/* A variable needs gll_build_declare, unless it is a parameter or a GLL_MODE_TEMPORARY, which is
 * declared for you where it is first used. */
GLL_API gll_var *gll_build_var(gll_shader *shader, const gll_var_info *info);

/* Appends a function to the shader. If its body stays empty it is a prototype: calls to it pass
 * through every lowering, which is how a driver keeps operations that the library does not know. */
GLL_API gll_function *gll_build_function(gll_shader *shader, const char *name,
                                         const gll_type *result_type, gll_var *const *parameters,
                                         unsigned count);

/* "atomic_add", "image_store" and the others that docs/ir-text.md lists. */
GLL_API gll_function *gll_build_intrinsic(gll_shader *shader, const char *name);

/* ---- Values ---- */

/* `bits` is as gll_value_bits gives it, or null for zeros. */
GLL_API gll_value *gll_build_constant(gll_shader *shader, const gll_type *type,
                                      const uint64_t *bits);
GLL_API gll_value *gll_build_var_ref(gll_shader *shader, gll_var *var);
GLL_API gll_value *gll_build_array_ref(gll_shader *shader, gll_value *array, gll_value *index);
GLL_API gll_value *gll_build_record_ref(gll_shader *shader, gll_value *record, const char *member);

/* `components` has from one to four of the letters xyzw. */
GLL_API gll_value *gll_build_swizzle(gll_shader *shader, gll_value *vector, const char *components);

/* `type` may be null wherever the operands imply it, which is for all but conversions. A scalar
 * operand may stand beside vectors. */
GLL_API gll_value *gll_build_expression(gll_shader *shader, gll_op op, const gll_type *type,
                                        gll_value *const *operands, unsigned count);

/* `operation` is "tex", "txl" and so on; `operands` goes by gll_texture_operand, up to `count`. */
GLL_API gll_value *gll_build_texture(gll_shader *shader, const char *operation,
                                     const gll_type *type, gll_value *const *operands,
                                     unsigned count);

/* ---- Statements ---- */

GLL_API gll_stmt *gll_build_declare(gll_shader *shader, gll_var *var);

/* The value has a component for each bit of `mask`. A mask of 0 writes the whole target. */
GLL_API gll_stmt *gll_build_assign(gll_shader *shader, gll_value *target, unsigned mask,
                                   gll_value *value);

/* `result` is the target of the result, or null. */
GLL_API gll_stmt *gll_build_call(gll_shader *shader, gll_function *function, gll_value *result,
                                 gll_value *const *arguments, unsigned count);

/* GLL_STMT_IF and every later kind; `operand` is null where there is none. Blocks start empty. */
GLL_API gll_stmt *gll_build_stmt(gll_shader *shader, gll_stmt_kind kind, gll_value *operand);

/* ---- Copies ---- */

/* A new value that computes the same anew. */
GLL_API gll_value *gll_build_clone_value(gll_shader *shader, const gll_value *value);

/* A new statement like any but a declaration or a function. The variables that its blocks declare
 * are new ones. Either copy may have up to 4,194,304 nodes. */
GLL_API gll_stmt *gll_build_clone_stmt(gll_shader *shader, const gll_stmt *stmt);

#ifdef __cplusplus
}
#endif

#endif
