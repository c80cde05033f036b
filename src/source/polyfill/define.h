/* The GLSL definitions of a built-in's overloads. */
#ifndef GLL_SOURCE_POLYFILL_DEFINE_H
#define GLL_SOURCE_POLYFILL_DEFINE_H

#include "source/language.h"
#include "source/polyfill/builtins.h"
#include "util/text.h"

/* Polyfills keep to what this and ES 3.00 both take, with bit casts and any 64-bit types. */
extern const glsl_language gll_polyfill_language;

/* The bodies of scalar overloads, which take most of the time to make. They come from malloc when
 * first needed, and stay. Threads may share one, which starts as zeros. */
typedef struct polyfill_cache {
    char *_Atomic bodies[POLYFILL_BUILTIN_COUNT][IR_SCALAR_COUNT];
} polyfill_cache;

typedef struct polyfill_style {
    const char *prefix;        /* of the names of functions and macros */
    ir_type_set types;         /* the overloads to write */
    ir_type_set guarded_types; /* of those, the ones that stand under polyfill_guard */
    polyfill_cache *cache;     /* may be null */
} polyfill_style;

static inline uint64_t polyfill_overload_bit(polyfill_overload overload)
{
    return (uint64_t)1 << (overload.base * 4 + overload.rows - 1);
}

/* What follows the prefix in the macro that says that a 64-bit type is there. */
static inline const char *polyfill_guard(ir_base base)
{
    return base == IR_DOUBLE ? "DOUBLE" : "INT64";
}

void gll_polyfill_define(util_text *out, const polyfill_builtin *builtin,
                         const polyfill_style *style);

/* Gives an overload's polyfill the built-in's own name too: as a prototype, or as a function. */
void gll_polyfill_declare_alias(util_text *out, polyfill_overload overload);
void gll_polyfill_define_alias(util_text *out, polyfill_overload overload, const char *prefix);

/* Fails unless names that start with `prefix` are legal and free for a shader to use. */
void gll_polyfill_check_prefix(gll_job *job, const char *prefix);

/* Hands all that has been gathered to a caller's callback. */
void gll_polyfill_deliver(util_text *text, gll_write_fn *write, void *context);

#endif
