/* The shapes that stand in for 64-bit scalars and vectors, in the tree and in a patched module.
 * Hosts rely on them: see docs/64-bit-types.md and docs/spirv.md.
 *
 * A shape is made of pieces. A piece holds one component as a uvec2, low word first, or two as a
 * uvec4. A matrix is always an array of such vectors.
 */
#ifndef GLL_GLSL_TYPES_RETYPE_SHAPES_H
#define GLL_GLSL_TYPES_RETYPE_SHAPES_H

#include "ir/arithmetic.h"

/* Where the value is held. */
typedef enum wide_setting {
    WIDE_DENSE,     /* in the tree, and where a block has no bytes to spare */
    WIDE_PRIVATE,   /* in a module, out of sight of the host and the other stages */
    WIDE_INTERFACE, /* in their sight */
    WIDE_SPLIT,     /* in their sight, with no room for spare words and no way to be dense */
} wide_setting;

/* What keeps the pieces together. */
typedef enum wide_holder {
    WIDE_ALONE, /* there is only one */
    WIDE_ARRAY,
    WIDE_WRAPPED,  /* an array in a struct, since GLSL ES has no arrays of arrays */
    WIDE_SIBLINGS, /* two variables or members, of which the second is cut to a uvec2 */
} wide_holder;

typedef struct wide_shape {
    wide_holder holder;
    uint32_t piece_count;
    uint32_t per_piece; /* components */
} wide_shape;

/* Only a 3-vector can be WIDE_SPLIT. */
wide_shape gll_wide_shape(wide_setting setting, unsigned rows);

/* A stride of 0 asks for std430's. Of siblings this gives the first one's type. */
const ir_type *gll_wide_shape_type(ir_builder *b, wide_shape shape, uint32_t stride);

/* The piece with one component, of a value or a place of that type. */
ir_value *gll_wide_piece(ir_builder *b, wide_shape shape, ir_value *whole, unsigned component);

#endif
