/* The rows that map DAG operations to instructions. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_PATTERNS_H
#define GLL_BACKEND_AMDGPU_SELECT_PATTERNS_H

#include "backend/amdgpu/isa.h"
#include "backend/dag/rules/match.h"

/* What a row emits is a term too. Beside variables and constant expressions, it may hold these. */
enum {
    GCN_TERM_INSTRUCTION = 253, /* `value` is its gcn_op */
    GCN_TERM_CLAMPED,           /* the same, with the clamp bit */
    GCN_TERM_NEGATED,
};

enum {
    GCN_IF_RELAXED = 1 << 0,   /* subnormals may be flushed */
    GCN_IF_FAST_MATH = 1 << 1, /* every matched operation may be approximate */
    /* It saves just one instruction, so it must not cost one to get its operands in. */
    GCN_IF_CHEAP = 1 << 2,
};

/* A row applies where the generation has its instructions, and the first that does is taken. */
typedef struct gcn_pattern {
    dag_term match;
    const dag_term *when;
    dag_term emit;
    uint8_t needs;
    uint8_t since; /* the first generation on which it is right */
} gcn_pattern;

/* By the root's operation; each list ends with a zeroed row. Masks count as vectors. */
extern const gcn_pattern *const gll_gcn_vector_patterns[DAG_OP_COUNT];
extern const gcn_pattern *const gll_gcn_scalar_patterns[DAG_OP_COUNT];

#endif
