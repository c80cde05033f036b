/* Prints both targets' selection rows for obligations.py, one JSON object a line. */
#include "backend/amdgpu/select/patterns.h"
#include "backend/x86/x86.h"

#include <inttypes.h>
#include <stdio.h>

#include "backend/x86/select/patterns.h"

/* Prints the name of a term that is a target's own, and gives the number of its operands. */
typedef unsigned term_namer(const dag_term *term);

static unsigned name_x86_term(const dag_term *term)
{
    static const char *const names[X86_OPCODE_COUNT] = {
#define X86_OP(name, ...) [X86_##name] = #name,
#include "backend/x86/instructions.def"
    };
    switch (term->kind) {
    case X86_TERM_BYTES: printf("bytes"); return 2;
    case X86_TERM_HALF: printf("half %" PRIu64, term->value); return 1;
    case X86_TERM_BY_HALF: printf("by_half"); return 2;
    default:
        printf("x86 %s%s", names[term->value & X86_OPCODE_MASK],
               term->value & X86_QUAD ? " quad" : "");
        return x86_info((unsigned)term->value)->shape.count - 1u;
    }
}

static unsigned name_gcn_term(const dag_term *term)
{
    if (term->kind == GCN_TERM_NEGATED) {
        printf("negated");
        return 1;
    }
    printf("%s%s", gll_gcn_ops[term->value].name, term->kind == GCN_TERM_CLAMPED ? " clamp" : "");
    return gll_gcn_ops[term->value].source_count;
}

static void print_term(const dag_term *term, term_namer *name_own)
{
    unsigned count = 1;
    switch (term->kind) {
    case DAG_TERM_ONCE: print_term(term->operands, name_own); return;
    case DAG_TERM_LITERAL:
        printf("[\"literal\", %u, %" PRIu64 "]", term->type, term->value);
        return;
    case DAG_TERM_VALUE:
    case DAG_TERM_CONSTANT: printf("[\"variable\", \"%c\"]", "xyzwvklm"[term->value]); return;
    case DAG_TERM_POSSIBLE: printf("[\"possible"); break;
    case DAG_TERM_MAXIMUM: printf("[\"maximum"); break;
    default:
        printf("[\"%s", term->kind < DAG_OP_COUNT ? gll_dag_ops[term->kind].name : "");
        count = term->kind < DAG_OP_COUNT ? gll_dag_ops[term->kind].operand_count : name_own(term);
    }
    putchar('"');
    for (unsigned i = 0; i < count; i++) {
        printf(", ");
        print_term(&term->operands[i], name_own);
    }
    putchar(']');
}

static void end_row(const dag_term *match, const dag_term *when, const dag_term *emit,
                    term_namer *name_own)
{
    printf("\"match\": ");
    print_term(match, name_own);
    printf(", \"give\": ");
    print_term(emit, name_own);
    if (when) {
        printf(", \"when\": ");
        print_term(when, name_own);
    }
    puts("}");
}

static void print_x86_rows(const char *unit, dag_op op, const x86_pattern *row)
{
    const dag_term any = {(uint8_t)op, .operands = DAG_TERMS(X, Y, Z)};
    dag_target sse = {0};
    gll_x86_describe(BACKEND_SSE4_1, &sse);
    for (; row && row->name; row++) {
        bool needs_avx2 =
            row->needs == BACKEND_AVX2 || (dag_op_is(op, DAG_OP_OPTIONAL) && !sse.has[op]);
        printf("{\"table\": \"x86 %s\", \"name\": \"%s\", \"needs_avx2\": %d, ", unit, row->name,
               needs_avx2);
        end_row(row->match.operands ? &row->match : &any, row->when, &row->emit, name_x86_term);
    }
}

static void print_gcn_rows(const char *unit, const gcn_pattern *row)
{
    for (; row && row->emit.kind; row++) {
        printf("{\"table\": \"amdgpu %s\", \"is_relaxed\": %d, ", unit,
               (row->needs & (GCN_IF_RELAXED | GCN_IF_FAST_MATH)) != 0);
        end_row(&row->match, row->when, &row->emit, name_gcn_term);
    }
}

int main(void)
{
    for (dag_op op = 0; op < DAG_OP_COUNT; op++) {
        print_x86_rows("vector", op, gll_x86_vector_patterns[op]);
        print_x86_rows("scalar", op, gll_x86_scalar_patterns[op]);
        print_gcn_rows("vector", gll_gcn_vector_patterns[op]);
        print_gcn_rows("scalar", gll_gcn_scalar_patterns[op]);
    }
    return 0;
}
