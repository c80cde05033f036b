/* What the parts of `int16` and `fp16` share.
 *
 * The last step of either pass is widen.h, after which a narrow value is the float, int or uint
 * that equals it. The steps before that still write narrow types, but with that end in mind: a
 * narrow sum will be a 32-bit sum, and a conversion to the narrow type will do nothing. So they
 * *fit* each result that could then lie outside its type: they wrap it, or round it.
 */
#ifndef GLL_GLSL_TYPES_NARROW_NARROW_H
#define GLL_GLSL_TYPES_NARROW_NARROW_H

#include "glsl/types/emit.h"
#include "glsl/types/narrow/widen.h"
#include "ir/iterate.h"

typedef struct narrower {
    const char *name;  /* the pass's */
    ir_type_set types; /* that it removes */
    bool is_relaxed;

    /* For the statement in hand. */
    ir_builder *b;
    bool rounds;
} narrower;

static inline void narrow_start_statement(narrower *n, ir_iter *it)
{
    n->b = &it->builder;
    n->b->simplifies = true;
    n->rounds = !n->is_relaxed || ir_assigns_precise(it->stmt);
}

static inline bool narrow_is_removed(const narrower *n, const ir_type *type)
{
    return ir_is_numeric(type) && ir_base_in(type->base, n->types);
}

static inline ir_value *narrow_widened(ir_builder *b, ir_value *x)
{
    return ir_convert(b, x, narrow_wide_base(x->type->base));
}

/* ---- integers.c and halves.c. All take vectors too. ---- */

/* The low bits of an integer as a narrow integer. */
ir_value *gll_narrow_wrap(ir_builder *b, ir_value *x, ir_base base);

/* The half that is nearest to a float, or to a half that will be one. */
ir_value *gll_narrow_round(const narrower *n, ir_value *x);

/* Between a half and a uint with its bits. Bits above the sixteenth are ignored, or made zero. */
ir_value *gll_narrow_half_from_bits(const narrower *n, ir_value *bits);
ir_value *gll_narrow_half_to_bits(const narrower *n, ir_value *half);

/* What stands for an expression that takes or gives a removed type, or null if it may stay. */
ir_value *gll_narrow_lower_integers(const narrower *n, ir_value *expr);
ir_value *gll_narrow_lower_halves(const narrower *n, ir_value *expr);

static inline ir_value *narrow_fit(const narrower *n, ir_value *x)
{
    return ir_is_float(x->type->base) ? gll_narrow_round(n, x)
                                      : gll_narrow_wrap(n->b, x, x->type->base);
}

/* ---- words.c: memory that has become an array of words ---- */

/* The bytes of `place` start at 4 * `word` + `byte` + `place.offset`. */
typedef struct narrow_address {
    ir_value *words; /* an array of uint or of uvec4 */
    ir_value *word;  /* a uint */
    ir_value *byte;  /* a uint; the constant 0 where every stride is whole words */
    ir_place place;
    ir_value *is_inside; /* no index is out of range, where a load gives 0 and a store is dropped */
} narrow_address;

/* Where a scalar starts. */
typedef struct narrow_field {
    ir_value *word; /* a reference */
    ir_value *shift;
} narrow_field;

/* The address of an element, a column or a component. */
narrow_address gll_narrow_index(ir_builder *b, narrow_address address, ir_value *index);

narrow_field gll_narrow_field(ir_builder *b, narrow_address address);

/* Between a scalar of up to 32 bits and a uint that has its bits at the bottom. */
ir_value *gll_narrow_from_bits(const narrower *n, ir_value *bits, ir_base base);
ir_value *gll_narrow_to_bits(const narrower *n, ir_value *x);

/* For scalars and vectors. A store takes an address that is inside, a write mask, and a value that
 * no store can change. */
ir_value *gll_narrow_load(const narrower *n, narrow_address address);
void gll_narrow_store(const narrower *n, wide_emitter *e, narrow_address address, unsigned mask,
                      ir_value *value);

/* ---- atomics.c ---- */

/* Emits what a call to an atomic does at the address, and gives its result. */
ir_value *gll_narrow_atomic(const narrower *n, wide_emitter *e, const ir_stmt *call,
                            narrow_address address);

/* ---- accesses.c ---- */

/* Which variables become words, by id. Ends all whole uses of the aggregates that accesses.c
 * rewrites, and fails on what cannot be kept. */
typedef struct narrow_storage {
    bool *is_packed;
    uint32_t count;
} narrow_storage;

narrow_storage gll_narrow_choose_storage(const narrower *n, ir_shader *shader);

/* Makes words of those variables, and fits what is read from inputs and loose uniforms. */
void gll_narrow_rewrite_accesses(narrower *n, ir_shader *shader, narrow_storage storage);

#endif
