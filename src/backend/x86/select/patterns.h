/* The rows of the selection tables, and their notation beyond the DAG's. Include it last.
 *
 * The first row of a node's operation that the target has and that matches is taken. A row with no
 * MATCH always does, and binds X, Y and Z to the operands. What it emits is a tree of instructions,
 * whose leaves are variables and constant terms; an instruction's shape decides whether a leaf
 * becomes a vector, a general register or an immediate.
 *
 * A row on doubles is emitted once for each half.
 */
#ifndef GLL_BACKEND_X86_SELECT_PATTERNS_H
#define GLL_BACKEND_X86_SELECT_PATTERNS_H

#include "backend/code.h"
#include "backend/dag/rules/pattern.h"
#include "backend/x86/instructions.h"

typedef struct x86_pattern {
    const char *name; /* null ends the rows */
    dag_term match;
    const dag_term *when;
    dag_term emit;
    backend_target needs;
} x86_pattern;

extern const x86_pattern *const gll_x86_vector_patterns[DAG_OP_COUNT];
extern const x86_pattern *const gll_x86_scalar_patterns[DAG_OP_COUNT];

enum {
    X86_TERM_INSTRUCTION = 250, /* `value` is the opcode */
    X86_TERM_SHARED,
    X86_TERM_BYTES,
    X86_TERM_HALF, /* `value` says which */
    X86_TERM_BY_HALF,
};

/* clang-format off */
#define ROWS(...) (const x86_pattern[]){__VA_ARGS__, {0}}
#define GIVE(...) .emit = __VA_ARGS__
#define EMIT(...) GIVE(DO(__VA_ARGS__))

#define DO(opcode, ...) {X86_TERM_INSTRUCTION, .value = X86_##opcode, .operands = DAG_TERMS(__VA_ARGS__)}
/* An instruction that this row or another may well need again; it is emitted only once. */
#define SHARED(opcode, ...) {X86_TERM_SHARED, .value = X86_##opcode, .operands = DAG_TERMS(__VA_ARGS__)}
/* A vector with these two quadwords in each 128 bits. */
#define BYTES(low, high) {X86_TERM_BYTES, .operands = DAG_TERMS(DOUBLE_IMM(low), DOUBLE_IMM(high))}
/* A term on one half of the doubles in it; and one of two terms, by the half being emitted. */
#define HALF(half, ...) {X86_TERM_HALF, .value = half, .operands = DAG_TERMS(__VA_ARGS__)}
#define BY_HALF(...) {X86_TERM_BY_HALF, .operands = DAG_TERMS(__VA_ARGS__)}

#define SSE4_1 .needs = BACKEND_SSE4_1
#define AVX2 .needs = BACKEND_AVX2

/* An operation that is one instruction on its operands. */
#define UNARY(op, opcode) [DAG_##op] = ROWS({#op, EMIT(opcode, X)})
#define BINARY(op, opcode) [DAG_##op] = ROWS({#op, EMIT(opcode, X, Y)})

#define ONES IMM(0xffffffff)
/* clang-format on */

#endif
