/* Checks lowered code against references that owe nothing to the library: C's integer arithmetic,
 * libm and MPFR. It covers what no solver finishes, and vectors and constants for all the rest. */
#ifndef GLL_TESTS_REFERENCES_H
#define GLL_TESTS_REFERENCES_H

#include "glsl/pass.h"
#include "util/number.h"

/* One use of an operation: its operands' types, and which of them are constants. */
typedef struct use {
    ir_op op;
    ir_base base;
    unsigned count;
    const ir_type *types[IR_MAX_OPERANDS];
    bool is_constant[IR_MAX_OPERANDS];
} use;

/* One invocation's values, in the form of a constant's bits. A scalar is repeated. */
typedef struct sample {
    uint64_t operands[IR_MAX_OPERANDS][4];
    uint64_t result[4];
} sample;

/* ---- operands.c ---- */

uint64_t next_random(uint64_t *state);

/* Draws the operands below `end` that are not constants: edge values, runs of bits, and values that
 * bring the result near a boundary, given the operands after them. */
void draw_operands(const use *u, unsigned end, sample *s, uint64_t *state);

/* ---- lowered.c ---- */

enum { BATCH_SIZE = 1024 };

typedef struct lowered lowered;

/* The operation that a shader's main ends by assigning, and its constants. Exits on an error. */
use read_use(const char *text, sample *constants);

/* Compiles the use for a target after the passes, with the constants of `constants`. Exits on an
 * error. */
lowered *lowered_create(const use *u, const sample *constants, const char *passes, uint32_t flags,
                        const char *target);
const ir_type *lowered_result_type(const lowered *code);
void lowered_run(lowered *code, sample *samples, size_t count);
void lowered_free(lowered *code);

/* ---- exact.c and bounded.c: each judges one component of a result ---- */

typedef enum outcome { NO_REFERENCE, UNDEFINED, DEFINED } outcome;

outcome exact_result(const use *u, const sample *s, unsigned component, uint64_t *expected);

/* The error as a share of what GLSL allows. */
outcome share_of_bound(const use *u, const sample *s, unsigned component, double *share);

#endif
