/* Writes the instructions of a module, and declares each new type and constant once. Together with
 * export.h this knows nothing of patching, except that some ids may be taken already. */
#ifndef GLL_SPIRV_WRITE_EMIT_H
#define GLL_SPIRV_WRITE_EMIT_H

#include "spirv/operation.h"
#include "spirv/read/stream.h"
#include "util/map.h"

typedef struct spirv_emitter {
    gll_job *job;
    util_arena *arena;
    spirv_stream capabilities, names, annotations, declarations, code;
    uint32_t bound;
    uint32_t first_id;         /* those below it were taken from the start */
    bool *is_declared;         /* by such an id: the type has been written */
    uint32_t glsl_set;         /* 0 until it is needed */
    ir_type_set enabled_types; /* those with a capability for arithmetic */
    bool has_float_controls_2;
    bool wraps_inner_arrays; /* an array that is an element of another is wrapped in a struct */
    util_map interned;
    util_map aggregates; /* ids by the address of an array's or a struct's type */
    uint32_t numeric_types[IR_SCALAR_COUNT][4][4];
} spirv_emitter;

spirv_emitter *gll_emit_start(gll_job *job, uint32_t first_id);
uint32_t gll_emit_new_id(spirv_emitter *out);

/* These note what the module has already, so that it is not added twice. */
void gll_emit_adopt_capability(spirv_emitter *out, uint32_t capability);
void gll_emit_adopt_type(spirv_emitter *out, const uint32_t *instruction);

/* ---- Instructions ---- */

/* Appends an instruction with a new result to the code. */
uint32_t gll_emit_value(spirv_emitter *out, SpvOp op, uint32_t type, uint32_t count,
                        const uint32_t *operands);
#define EMIT_VALUE(out, op, type, ...) gll_emit_value(out, op, type, EMIT_LIST(__VA_ARGS__))

/* `member` may be SPIRV_WHOLE. */
void gll_emit_name(spirv_emitter *out, uint32_t id, uint32_t member, const char *name);
void gll_emit_decoration(spirv_emitter *out, uint32_t id, uint32_t member, SpvDecoration kind);

typedef struct emit_loop {
    uint32_t header, next, merge;
} emit_loop;

/* Ends the block in hand, and opens the first of a loop's body. */
emit_loop gll_emit_start_loop(spirv_emitter *out);

/* ---- Types and constants ---- */

uint32_t gll_emit_intern_type(spirv_emitter *out, SpvOp op, uint32_t count,
                              const uint32_t *operands);
uint32_t gll_emit_intern_constant(spirv_emitter *out, SpvOp op, uint32_t type, uint32_t count,
                                  const uint32_t *operands);

/* The type of a value: it has no layout, so types that mix in the tree are one. */
uint32_t gll_emit_type(spirv_emitter *out, const ir_type *type);
uint32_t gll_emit_constant(spirv_emitter *out, const ir_type *type, const uint64_t *bits);

/* A new scalar that a host may set by `number`. */
uint32_t gll_emit_specialization(spirv_emitter *out, const ir_type *type, uint64_t bits,
                                 uint32_t number);

/* `length` is a constant's id, or 0 for a run-time array; a stride of 0 is not declared. */
uint32_t gll_emit_array_type(spirv_emitter *out, uint32_t element, uint32_t length,
                             uint32_t stride);

static inline uint32_t emit_pointer_type(spirv_emitter *out, uint32_t storage_class,
                                         uint32_t pointee)
{
    return gll_emit_intern_type(out, SpvOpTypePointer, EMIT_LIST(storage_class, pointee));
}

static inline uint32_t emit_uint(spirv_emitter *out, uint32_t value)
{
    return gll_emit_constant(out, ir_scalar_type(IR_UINT), &(uint64_t){value});
}

static inline uint32_t emit_null(spirv_emitter *out, const ir_type *type)
{
    return gll_emit_intern_constant(out, SpvOpConstantNull, gll_emit_type(out, type), 0, NULL);
}

static inline bool emit_is_wrapped(const spirv_emitter *out, const ir_type *element)
{
    return out->wraps_inner_arrays && element->base == IR_ARRAY;
}

#endif
