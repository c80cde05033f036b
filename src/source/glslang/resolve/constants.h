/* Arithmetic on constants. As in glslang, each operation on floats is done in doubles; but here its
 * result is then rounded to its own type.
 *
 * An operation takes the type of its result, and gives null if its operands do not fit that. */
#ifndef GLL_SOURCE_GLSLANG_RESOLVE_CONSTANTS_H
#define GLL_SOURCE_GLSLANG_RESOLVE_CONSTANTS_H

#include "source/glslang/resolve/types.h"

typedef union resolve_number {
    double real;
    uint64_t integer; /* or a bool; a signed one is extended to all 64 bits */
} resolve_number;

typedef struct resolve_constant resolve_constant;

struct resolve_constant {
    const resolve_type *type;
    resolve_number *numbers;              /* of a numeric type, column after column */
    const resolve_constant *const *parts; /* of an array or a struct */
};

/* Operations only ever set the flags, as a processor's do. */
typedef struct resolve_folder {
    resolve_types *types;
    bool has_rounded;
    bool was_undefined; /* such as a division of integers by zero, or anything that gives NaN */
} resolve_folder;

/* A numeric constant that is all zeros. */
resolve_constant *gll_constant_new(resolve_folder *f, const resolve_type *type);

/* Sets a component to a number, converted as by a constructor. */
void gll_constant_set_real(resolve_folder *f, resolve_constant *c, unsigned index, double value);
void gll_constant_set_integer(resolve_folder *f, resolve_constant *c, unsigned index,
                              uint64_t value, bool is_signed);

/* A component as a double. A scalar has the same at every index. */
double gll_constant_real(const resolve_constant *c, unsigned index);

/* Null for any other token, and for a literal of a type that is not followed. */
const resolve_constant *gll_constant_literal(resolve_folder *f, const scan_token *token);

/* The constructor of a numeric type. */
const resolve_constant *gll_constant_construct(resolve_folder *f, const resolve_type *type,
                                               const resolve_constant *const *arguments,
                                               size_t count);

/* For a numeric constant. */
static inline const resolve_constant *constant_convert(resolve_folder *f, const resolve_constant *c,
                                                       resolve_base base)
{
    return c->type->base == base
               ? c
               : gll_constant_construct(f, resolve_with_base(f->types, c->type, base), &c, 1);
}

/* For an index below resolve_part_count. */
resolve_constant gll_constant_part(resolve_types *types, const resolve_constant *whole,
                                   uint32_t index);

/* GLSL that glslang reads as the same numeric constant. */
const char *gll_constant_spell(util_arena *arena, const resolve_constant *c);

/* operators.c */
const resolve_type *gll_constant_binary_type(resolve_types *types, const scan_token *symbol,
                                             const resolve_type *left, const resolve_type *right);
const resolve_constant *gll_constant_binary(resolve_folder *f, const resolve_type *type,
                                            const scan_token *symbol, const resolve_constant *left,
                                            const resolve_constant *right);
const resolve_constant *gll_constant_unary(resolve_folder *f, const scan_token *symbol,
                                           const resolve_constant *operand);

/* built_ins.c */
enum { CONSTANT_MAX_ARGUMENTS = 3 };

/* From the types of a call's first arguments, with null for those that it does not have. */
const resolve_type *
gll_constant_built_in_type(resolve_types *types, const scan_token *name,
                           const resolve_type *const arguments[CONSTANT_MAX_ARGUMENTS],
                           size_t count);
const resolve_constant *gll_constant_built_in(resolve_folder *f, const resolve_type *type,
                                              const scan_token *name,
                                              const resolve_constant *const *arguments,
                                              size_t count);

#endif
