/* Checks every selection pattern: the DAG's own value of what a row matches must be what the
 * simulator makes of the instructions that it emits, on seeded operands. */
#include "backend/amdgpu/select/patterns.h"
#include "backend/amdgpu/sim/wave.h"
#include "util/number.h"

#include <math.h>
#include <stdio.h>

enum { WANTED_TRIALS = 300, MOST_ATTEMPTS = 400000 };

typedef struct trial {
    uint64_t random;
    uint64_t values[DAG_VARIABLE_COUNT];
    unsigned exponent; /* the variables share it, so that conditions between them get to hold */
    uint8_t bound;     /* a bit for each variable */
    bool is_tame;      /* floats stay moderate, and results need only be near */
    bool is_undefined;
    sim_wave wave;
} trial;

static uint64_t next_random(trial *t)
{
    t->random = t->random * 6364136223846793005u + 1442695040888963407u;
    return t->random ^ t->random >> 32;
}

static uint64_t sample(trial *t, dag_type type)
{
    uint64_t choice = next_random(t), bits = next_random(t), power = (uint64_t)1 << t->exponent;
    double real = (double)(int16_t)bits / 4096;
    if (type == DAG_BOOL)
        return bits >> 63;
    if (type == DAG_DOUBLE)
        return choice % 2 ? util_double_bits(real * (double)power) : bits;
    const uint64_t words[] = {util_float_bits((float)real),
                              bits,
                              bits,
                              bits >> 59,
                              t->exponent + 1,
                              bits >> 48,
                              power,
                              power - 1,
                              -power,
                              0x7fc00000};
    return (uint32_t)words[t->is_tame ? 0 : choice % UTIL_COUNT(words)];
}

static bool is_outside(double x, double low, double high)
{
    return !(x > low - 1 && x < high + 1);
}

/* The operands for which ops.def promises no particular value. */
static bool is_undefined(dag_op op, const uint64_t *operands)
{
    unsigned width = gll_dag_ops[op].operand_type == DAG_DOUBLE ? 64 : 32;
    double x = util_float_value(operands[0], width), y = util_float_value(operands[1], width);
    switch (op) {
    case DAG_ufield:
    case DAG_ifield: return operands[2] > 31 || operands[1] + operands[2] > 32;
    case DAG_fmin:
    case DAG_fmax:
    case DAG_dmin:
    case DAG_dmax: return isnan(y) || (x == 0 && y == 0);
    case DAG_f2i:
    case DAG_d2i: return is_outside(x, INT32_MIN, INT32_MAX);
    case DAG_f2u:
    case DAG_d2u: return is_outside(x, 0, UINT32_MAX);
    default: return false;
    }
}

static dag_type operand_type(dag_op op, unsigned index)
{
    const dag_op_info *info = &gll_dag_ops[op];
    if (info->flags & DAG_OP_CHOOSES && index == 0)
        return DAG_BOOL;
    return info->flags & DAG_OP_SCALES && index == 1 ? DAG_WORD : info->operand_type;
}

static uint64_t execute(trial *t, const dag_term *term);

/* A variable gets its value where it is first met. */
static uint64_t evaluate(trial *t, const dag_term *term, dag_type type)
{
    switch (term->kind) {
    case DAG_TERM_LITERAL: return term->value;
    case DAG_TERM_VALUE:
    case DAG_TERM_CONSTANT:
        if (!(t->bound >> term->value & 1))
            t->values[term->value] = sample(t, type);
        break;
    case DAG_TERM_ONCE:
    case DAG_TERM_POSSIBLE:
    case DAG_TERM_MAXIMUM: return evaluate(t, term->operands, type);
    case GCN_TERM_NEGATED:
        return evaluate(t, term->operands, type) ^ (uint64_t)1 << (type == DAG_DOUBLE ? 63 : 31);
    case GCN_TERM_INSTRUCTION:
    case GCN_TERM_CLAMPED: return execute(t, term);
    default: {
        uint64_t operands[3] = {0};
        for (unsigned i = 0; i < gll_dag_ops[term->kind].operand_count; i++)
            operands[i] = evaluate(t, &term->operands[i], operand_type(term->kind, i));
        t->is_undefined |= is_undefined(term->kind, operands);
        return gll_dag_evaluate(term->kind, operands);
    }
    }
    t->bound |= 1 << term->value;
    return t->values[term->value];
}

static const sim_operation *find_operation(gcn_op op)
{
    bool is_vector = gll_gcn_ops[op].format == GCN_VALU;
    const sim_operation *row = is_vector ? gll_sim_vector_operations : gll_sim_scalar_operations;
    while (strcmp(row->name, gll_gcn_ops[op].name) != 0)
        row++;
    return row;
}

static sim_operand operand(unsigned code, char type, uint64_t constant)
{
    return (sim_operand){(uint16_t)code, (uint8_t)gcn_type_words(type), type, SIM_DWORD,
                         .constant = constant};
}

/* On one lane, so that a mask is a bool. */
static uint64_t execute(trial *t, const dag_term *term)
{
    const sim_operation *operation = find_operation((gcn_op)term->value);
    sim_instruction instruction = {operation, .clamp = term->kind == GCN_TERM_CLAMPED};
    for (unsigned i = 0; operation->sources[i]; i++) {
        char type = operation->sources[i];
        instruction.sources[i] =
            operand(SIM_LITERAL, type,
                    evaluate(t, &term->operands[i], type == 'd' ? DAG_DOUBLE : DAG_WORD));
    }
    bool is_vector = operation->format == SIM_VALU;
    instruction.results[0] = operand(is_vector ? SIM_FIRST_VGPR : 0, *operation->results, 0);
    operation->execute(&t->wave, &instruction);
    uint64_t bits = is_vector ? t->wave.vectors[0][0] | (uint64_t)t->wave.vectors[1][0] << 32
                              : sim_scalar_pair(&t->wave, 0);
    return bits & util_low_mask(32 * instruction.results[0].words);
}

static bool agree(const trial *t, const gcn_pattern *row, uint64_t wanted, uint64_t found)
{
    char type = *gll_gcn_ops[row->emit.value].results;
    if (wanted == found || (type != 'f' && type != 'd'))
        return wanted == found;
    unsigned width = 32 * gcn_type_words(type);
    double x = util_float_value(wanted, width), y = util_float_value(found, width);
    return (isnan(x) && isnan(y)) || (t->is_tame && fabs(x - y) < 1e-4 * (1 + fabs(x)));
}

static bool check_row(trial *t, const gcn_pattern *row)
{
    dag_op op = row->match.kind;
    unsigned trials = 0;
    t->is_tame = row->needs & (GCN_IF_RELAXED | GCN_IF_FAST_MATH) || op == DAG_fsin_turns ||
                 op == DAG_fcos_turns;
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS && trials < WANTED_TRIALS; attempt++) {
        t->exponent = attempt % 32;
        t->bound = t->is_undefined = false;
        uint64_t wanted = evaluate(t, &row->match, DAG_ANY);
        if (t->is_undefined || (row->when && !evaluate(t, row->when, DAG_BOOL)))
            continue;
        trials++;
        uint64_t found = execute(t, &row->emit);
        if (!agree(t, row, wanted, found)) {
            printf("%s as %s: expected %#llx, found %#llx\n", gll_dag_ops[op].name,
                   gll_gcn_ops[row->emit.value].name, (unsigned long long)wanted,
                   (unsigned long long)found);
            return false;
        }
    }
    if (!trials)
        printf("%s as %s never applied\n", gll_dag_ops[op].name, gll_gcn_ops[row->emit.value].name);
    return trials > 0;
}

int main(void)
{
    static trial t;
    uint32_t vectors[2][SIM_LANES] = {{0}};
    const sim_kernel kernel = {.chip = SIM_GFX9};
    const sim_device device = {.kernel = &kernel, .dispatch = &(ir_launch){0}};
    t.wave = (sim_wave){&device, .vectors = vectors, .scalars[SIM_EXEC] = 1};

    const gcn_pattern *const *tables[] = {gll_gcn_vector_patterns, gll_gcn_scalar_patterns};
    unsigned rows = 0, wrong = 0;
    for (unsigned table = 0; table < UTIL_COUNT(tables); table++)
        for (dag_op op = 0; op < DAG_OP_COUNT; op++)
            for (const gcn_pattern *row = tables[table][op]; row && row->emit.kind; row++, rows++)
                wrong += !check_row(&t, row);
    printf("%u patterns, %u wrong\n", rows, wrong);
    return wrong > 0 || rows == 0;
}
