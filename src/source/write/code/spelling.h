/* What the files that spell code share. */
#ifndef GLL_SOURCE_WRITE_CODE_SPELLING_H
#define GLL_SOURCE_WRITE_CODE_SPELLING_H

#include "source/write/code/features.h"
#include "source/write/code/syntax.h"

/* How tightly an expression binds: GLSL 4.60, section 5.1. */
typedef enum glsl_precedence {
    GLSL_ANY,
    GLSL_CHOICE,
    GLSL_OR,
    GLSL_XOR,
    GLSL_AND,
    GLSL_BIT_OR,
    GLSL_BIT_XOR,
    GLSL_BIT_AND,
    GLSL_EQUALITY,
    GLSL_RELATION,
    GLSL_SHIFT,
    GLSL_SUM,
    GLSL_PRODUCT,
    GLSL_PREFIX,
    GLSL_POSTFIX,
} glsl_precedence;

/* Indenting stops somewhere, or deep code would take quadratic space. */
enum { GLSL_INDENT = 4, GLSL_DEEPEST = 32 };

static inline void glsl_put_indent(glsl_writer *w, unsigned depth)
{
    for (unsigned i = UTIL_MIN(depth, GLSL_DEEPEST); i > 0; i--)
        util_put_bytes(w->out, "    ", GLSL_INDENT);
}

/* ---- constants.c ---- */

/* One component. A mask is written in hexadecimal. */
void gll_glsl_put_literal(glsl_writer *w, gll_location at, ir_base base, uint64_t bits,
                          bool is_mask);

/* Whether a constant is a vector with one value in all components, or a scalar. */
bool gll_glsl_is_splat(const ir_value *constant);

/* ---- expressions.c ---- */

/* In brackets if it binds less tightly than `least`. */
void gll_glsl_put_value(glsl_writer *w, const ir_value *value, glsl_precedence least);

/* What follows the target of an assignment: ` = a + b`, ` += b` or `++`. */
void gll_glsl_put_update(glsl_writer *w, const ir_stmt *assignment);

/* All operands, in brackets. */
void gll_glsl_put_arguments(glsl_writer *w, const ir_value *call);

/* ---- textures.c and intrinsics.c ---- */

void gll_glsl_put_texture(glsl_writer *w, const ir_value *lookup);
void gll_glsl_put_intrinsic(glsl_writer *w, const ir_value *call);

#endif
