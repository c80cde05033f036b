/* The built-in functions that have polyfills: their overloads, and their meaning in the IR. */
#ifndef GLL_SOURCE_POLYFILL_BUILTINS_H
#define GLL_SOURCE_POLYFILL_BUILTINS_H

#include "glsl-lower/polyfill.h"
#include "ir/build.h"

/* A type in a signature. Up to SHAPE_FLOATS it has the overload's number of components. */
typedef enum polyfill_shape {
    SHAPE_VOID,
    SHAPE_SAME, /* of the overload's scalar type */
    SHAPE_UNSIGNED,
    SHAPE_INTS,
    SHAPE_FLOATS,
    SHAPE_INT,
    SHAPE_UINT,
    SHAPE_DOUBLE,
    SHAPE_UVEC2,
    SHAPE_VEC2,
    SHAPE_VEC4,
} polyfill_shape;

typedef struct polyfill_parameter {
    const char *name;
    polyfill_shape shape;
    bool is_out;
} polyfill_parameter;

typedef struct polyfill_signature {
    polyfill_shape result;
    unsigned count;
    polyfill_parameter parameters[IR_MAX_OPERANDS];
} polyfill_signature;

/* Returns the result, and sets the `out` arguments. */
typedef ir_value *polyfill_build_fn(ir_builder *b, ir_op op, ir_value **arguments);

typedef struct polyfill_builtin {
    const char *name;
    uint32_t extension; /* 0 if it is only ever folded */
    unsigned desktop;   /* the first versions that have it; 0 for none */
    unsigned es;
    ir_type_set types; /* one overload, or four by size, for each */
    const polyfill_signature *signature;
    ir_op op;
    polyfill_build_fn *build; /* null if it is just `op` */
} polyfill_builtin;

enum { POLYFILL_BUILTIN_COUNT = 37 };

extern const polyfill_builtin gll_polyfill_builtins[POLYFILL_BUILTIN_COUNT];

/* Null for any other name. */
const polyfill_builtin *gll_polyfill_find(const char *name, size_t length);

static inline bool polyfill_is_in_version(const polyfill_builtin *builtin, unsigned version,
                                          bool es)
{
    unsigned first = es ? builtin->es : builtin->desktop;
    return first != 0 && version >= first;
}

/* GLSL's implicit conversions go up the order of ir_base, but not from 64-bit integers to float. */
static inline bool polyfill_converts(ir_base from, ir_base to)
{
    return from <= to && ir_bit_width(from) <= ir_bit_width(to);
}

typedef struct polyfill_overload {
    const polyfill_builtin *builtin;
    ir_base base;
    unsigned rows;
} polyfill_overload;

/* Steps from `{.builtin = ...}` through its overloads: by scalar type, then by size. */
bool gll_polyfill_next_overload(polyfill_overload *overload);

const ir_type *gll_polyfill_type(polyfill_overload overload, polyfill_shape shape);

/* The result, or null for none. Sets the `out` arguments. */
ir_value *gll_polyfill_build(ir_builder *b, polyfill_overload overload, ir_value **arguments);

/* The scalar or vector type that a GLSL word names, or null. */
const ir_type *gll_polyfill_named_type(const char *name, size_t length);

#endif
