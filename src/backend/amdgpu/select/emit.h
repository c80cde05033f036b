/* ALU instructions on any operands. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_EMIT_H
#define GLL_BACKEND_AMDGPU_SELECT_EMIT_H

#include "backend/amdgpu/select/values.h"

typedef struct gcn_request {
    gcn_op op;
    gcn_operand sources[GCN_MAX_SOURCES];
    gcn_modifiers modifiers; /* those that belong to no source */
    gcn_operand merged;      /* what a result_part is written into */
} gcn_request;

/* `mask` is a carry, or whatever else an instruction writes second. */
typedef struct gcn_results {
    gcn_operand value;
    gcn_operand mask;
} gcn_results;

/* An instruction that sets SCC to a bool, or to its inverse. */
typedef struct gcn_test {
    gcn_op op;
    gcn_operand sources[2];
    bool is_inverted;
} gcn_test;

gcn_results gll_gcn_emit(gcn_selector *s, gcn_request request);

/* Emits an instruction that reads SCC. A branch has no result. */
gcn_operand gll_gcn_emit_tested(gcn_selector *s, gcn_op op, gcn_operand first, gcn_operand second,
                                gcn_test test);

/* Whether the 64-bit encoding takes these sources for less than one move. A constant's move is
 * shared among its users, and stands outside loops. */
bool gll_gcn_is_cheap(const gcn_selector *s, const gcn_request *request);

static inline gcn_operand gcn_op1(gcn_selector *s, gcn_op op, gcn_operand a)
{
    return gll_gcn_emit(s, (gcn_request){op, .sources = {a}}).value;
}

static inline gcn_operand gcn_op2(gcn_selector *s, gcn_op op, gcn_operand a, gcn_operand b)
{
    return gll_gcn_emit(s, (gcn_request){op, .sources = {a, b}}).value;
}

static inline gcn_operand gcn_op3(gcn_selector *s, gcn_op op, gcn_operand a, gcn_operand b,
                                  gcn_operand c)
{
    return gll_gcn_emit(s, (gcn_request){op, .sources = {a, b, c}}).value;
}

static inline gcn_operand gcn_compare(gcn_selector *s, gcn_op op, gcn_operand a, unsigned condition,
                                      gcn_operand b)
{
    return gll_gcn_emit(s, (gcn_request){op, {a, b}, .modifiers.condition = condition}).value;
}

static inline gcn_operand gcn_choose(gcn_selector *s, gcn_operand mask, gcn_operand if_set,
                                     gcn_operand if_clear)
{
    return gcn_op3(s, GCN_v_cndmask_b32, if_clear, if_set, mask);
}

#endif
