/* Writing a pass of one's own, and taking the library's lowerings into another IR. */
#ifndef GLSL_LOWER_PASS_H
#define GLSL_LOWER_PASS_H

#include "build.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Valid only during a visitor's call. */
typedef struct gll_iter gll_iter;

/* Either function may be null. They may make any call but those that change or free this shader
 * as a whole, and must return: no longjmp and no C++ exception. */
typedef struct gll_visitor {
    size_t size;
    void (*value)(gll_iter *it, gll_value *value, void *context);
    void (*stmt)(gll_iter *it, gll_stmt *stmt, void *context);
    void *context;
} gll_visitor;

/* Visits statements in order, each after its values and before its blocks, and values operands
 * first. What a visitor inserts or gives as a replacement is not visited. Its changes take effect
 * when it returns; they may use the node in hand and its operands, but of any other computation in
 * the tree only a clone. The functions that it builds, and what it appends to the shader's body,
 * join the shader at the end. `progress`, which may be null, says whether anything changed. After a
 * failure in a visitor's calls or in its result, the shader is good only for freeing. */
GLL_API gll_status gll_shader_iterate(gll_shader *shader, const gll_visitor *visitor,
                                      bool *progress, gll_error *error);

GLL_API gll_shader *gll_iter_shader(const gll_iter *it);

/* The statement in hand, or the one that the value in hand belongs to. */
GLL_API gll_stmt *gll_iter_stmt(const gll_iter *it);

/* Each inserts a new statement beside that one. Several keep the order of the calls. */
GLL_API void gll_iter_insert_before(gll_iter *it, gll_stmt *stmt);
GLL_API void gll_iter_insert_after(gll_iter *it, gll_stmt *stmt);

/* Replaces the value in hand by one of the same type. */
GLL_API void gll_iter_replace(gll_iter *it, gll_value *value);

/* Removes the statement in hand. A variable or a function goes with the statement that declares it,
 * and must have no uses left when the iteration ends. */
GLL_API void gll_iter_remove(gll_iter *it);

/* Removes it at once, and returns it as a new statement. Append that to a block of a new `if` or
 * loop to wrap it, or insert it in a later visit to move it. Its blocks are not visited. */
GLL_API gll_stmt *gll_iter_take(gll_iter *it);

/* Makes a shader whose `function` computes one operation of its parameters without using that
 * operation, nor any that `options` removes. `result_type` is as for gll_build_expression, and all
 * types are numeric. The body is straight-line code: declarations, assignments to temporaries, and
 * a return. Only after `int64` or `fp64` may it call other functions of the shader; a 64-bit scalar
 * is then a uvec2, low word first. */
GLL_API gll_status gll_recipe_create(gll_op op, const gll_type *result_type,
                                     const gll_type *const *operand_types, unsigned count,
                                     const gll_options *options, gll_shader **shader,
                                     gll_function **function, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
