/* Finds how to declare a block so that each member lies where the tree says. */
#ifndef GLL_SOURCE_WRITE_LAYOUT_H
#define GLL_SOURCE_WRITE_LAYOUT_H

#include "source/write/writer.h"
#include "util/map.h"

typedef enum glsl_packing {
    GLSL_STD140,
    GLSL_STD430,
    GLSL_SCALAR,
    GLSL_PACKING_COUNT
} glsl_packing;

/* A member, in the order of offsets, with the bytes before it that the packing would not skip. */
typedef struct glsl_field {
    uint32_t member; /* the type's length in the last field, which stands for the end */
    uint32_t gap_start;
    uint32_t gap_end; /* both are multiples of 4, and 0 if there is no gap */
    bool is_row_major;
} glsl_field;

typedef struct glsl_layout {
    glsl_packing packing;
    const glsl_field *fields;
    bool has_gaps;
} glsl_layout;

/* What is known of the structs that have been met, by the address of each. */
typedef struct glsl_layouts {
    util_map structs;
} glsl_layouts;

/* For a uniform or storage block. This settles the layout of the structs in it. */
glsl_layout gll_glsl_lay_out_block(glsl_writer *w, glsl_layouts *layouts, const ir_var *var,
                                   const ir_type *block);

/* Null unless it has been settled that a struct needs padding. */
const glsl_layout *gll_glsl_padded_layout(const glsl_layouts *layouts, const ir_type *type);

/* Whether padding can make a block of OpenGL's out of it. */
bool gll_glsl_can_be_std140(util_arena *arena, const ir_type *block);

#endif
