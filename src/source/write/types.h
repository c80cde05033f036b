/* Spells types, and declares the structs among them. */
#ifndef GLL_SOURCE_WRITE_TYPES_H
#define GLL_SOURCE_WRITE_TYPES_H

#include "source/write/layout.h"

void gll_glsl_start_types(glsl_writer *w);

/* Blocks must be laid out before any struct is spelt. */
glsl_layouts *gll_glsl_layouts(glsl_writer *w);

/* The declarations of all structs that have been spelt, each after those that it holds. */
const util_text *gll_glsl_struct_declarations(const glsl_writer *w);

/* Of two types that mix in the tree: whether GLSL takes them for one. */
bool gll_glsl_is_one_type(glsl_writer *w, const ir_type *a, const ir_type *b, gll_location at);

/* WebGL limits how deep structs nest, and counts a block among them. */
void gll_glsl_require_depth(glsl_writer *w, const ir_type *block, gll_location at);

/* Legal, and unlike the other members'. */
const char *gll_glsl_member_name(glsl_writer *w, const ir_type *type, uint32_t index);

/* `highp vec4 name[4]`. The precision is taken from the qualifiers. */
void gll_glsl_put_typed_name(glsl_writer *w, const ir_type *type, const char *name,
                             uint32_t qualifiers, gll_location at);

/* `[4][2]`. */
void gll_glsl_put_lengths(glsl_writer *w, const ir_type *type, gll_location at);

/* The word of each of these that is among the qualifiers. */
void gll_glsl_put_qualifiers(glsl_writer *w, uint32_t qualifiers);

enum {
    GLSL_MEMORY_QUALIFIERS = IR_COHERENT | IR_VOLATILE | IR_RESTRICT | IR_READONLY | IR_WRITEONLY
};

/* The lines of the members that fill a field's gap. Their names tell of the `owner`. */
void gll_glsl_put_padding(glsl_writer *w, const char *owner, glsl_packing packing,
                          glsl_field field);

#endif
