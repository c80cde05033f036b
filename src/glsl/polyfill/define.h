/* The GLSL definitions of a built-in's overloads. */
#ifndef GLL_GLSL_POLYFILL_DEFINE_H
#define GLL_GLSL_POLYFILL_DEFINE_H

#include "glsl/polyfill/builtins.h"
#include "util/text.h"

typedef struct polyfill_style {
    const char *prefix;        /* of the functions' names */
    ir_type_set types;         /* the overloads to write */
    ir_type_set guarded_types; /* of those, the ones that stand under gll_polyfill_guard */
    const char *guard_prefix;
    uint64_t left_out; /* polyfill_overload_bit of the overloads that the shader defines itself */
} polyfill_style;

static inline uint64_t polyfill_overload_bit(polyfill_overload overload)
{
    return (uint64_t)1 << (overload.base * 4 + overload.rows - 1);
}

/* What follows `guard_prefix` in the macro that says that a 64-bit type is there. */
static inline const char *polyfill_guard(ir_base base)
{
    return base == IR_DOUBLE ? "DOUBLE" : "INT64";
}

void gll_polyfill_define(util_text *out, const polyfill_builtin *builtin,
                         const polyfill_style *style);

/* Fails unless names that start with `prefix` are legal and free for a shader to use. */
void gll_polyfill_check_prefix(gll_job *job, const char *prefix);

/* Hands all that has been gathered to a caller's callback. */
void gll_polyfill_deliver(util_text *text, gll_write_fn *write, void *context);

#endif
