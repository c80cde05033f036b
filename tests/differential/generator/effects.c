/* Statements that write to memory, in ways whose outcome no order of invocations changes. */
#include "generator.h"

/* The element of a buffer that has `per_invocation` of them for each; `*count` takes turns. */
static ir_value *next_element(generator *g, ir_var *buffer, unsigned *count,
                              unsigned per_invocation)
{
    ir_builder *b = g->b;
    int64_t turn = (*count)++ % per_invocation;
    ir_value *index = invocation_index(g);
    index = g->keeps_results_together ? ir_add_imm(b, ir_mul_imm(b, index, per_invocation), turn)
                                      : ir_add_imm(b, index, turn * MOST_INVOCATIONS);
    return gll_ir_array_ref(b, ir_load(b, buffer), index);
}

static void observe_word(generator *g, ir_block *block, ir_value *word)
{
    ir_value *target = next_element(g, g->observed, &g->observed_count, OBSERVED_WORDS);
    emit(block, gll_ir_assign(g->b, target, ir_convert(g->b, word, IR_UINT)));
}

static void observe_scalar(generator *g, ir_block *block, ir_value *x)
{
    ir_builder *b = g->b;
    ir_base base = x->type->base;
    if (ir_bit_width(base) < 64) {
        observe_word(g, block, ir_is_float(base) ? ir_as_unsigned(b, without_nan(b, x)) : x);
        return;
    }
    ir_value *words = base == IR_DOUBLE ? ir_op1(b, IR_unpack_double_2x32, without_nan(b, x))
                                        : ir_op1(b, IR_unpack_uint_2x32, ir_as_unsigned(b, x));
    observe_word(g, block, ir_component(b, words, 0));
    observe_word(g, block, ir_component(b, words, 1));
}

void emit_observation(generator *g, ir_block *block, ir_value *value)
{
    ir_builder *b = g->b;
    const ir_type *type = value->type;
    if (ir_is_scalar(type)) {
        observe_scalar(g, block, value);
        return;
    }
    uint32_t count = type->base == IR_STRUCT ? type->length : gll_ir_element_count(type);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = open_choice(g);
        ir_block statements = {0};
        emit_observation(g, &statements,
                         type->base == IR_STRUCT ? gll_ir_record_ref(b, value, i)
                         : ir_is_scalar_or_vector(type)
                             ? ir_component(b, value, i)
                             : gll_ir_array_ref(b, value, ir_uint(b, i)));
        keep_statements(g, number, block, &statements);
    }
}

/* The bounds of GLSL 4.60 section 4.7.1, and Vulkan's for the trigonometric functions, at their
 * widest over each range of operands. Errors are in units of 2^-23; for a double, which has only
 * the polynomials here, of 2^-52. Each has half a unit more for the reference's own rounding. */
static const struct bounded_operation {
    ir_op op;
    float lowest, highest, relative, absolute;
} BOUNDED[] = {
    {IR_fma, -4, 4, 1, 8},
    {IR_lrp, -1, 1, 0, 8},
    {IR_rcp, 0.01f, 1000, 3, 0},
    {IR_rsq, 0.01f, 1000, 3, 0},
    {IR_exp, -8, 8, 19.5f, 0},
    {IR_exp2, -8, 8, 19.5f, 0},
    {IR_log, 0.01f, 8, 3.5f, 4},
    {IR_log2, 0.01f, 8, 3.5f, 4},
    {IR_pow, 0.25f, 4, 48, 0},
    {IR_sin, -3.14f, 3.14f, 0, 4096},
    {IR_cos, -3.14f, 3.14f, 0, 4096},
    {IR_atan, -50, 50, 4096, 0},
    {IR_atan2, 0.01f, 50, 4096, 0},
};

static ir_value *random_in_range(generator *g, ir_base base, double lowest, double highest)
{
    ir_builder *b = g->b;
    ir_value *word = ir_mul_imm(b, random_value(g, ir_scalar_type(IR_UINT), 1), 0x9e3779b1);
    ir_value *scale = ir_real(b, base, (highest - lowest) * 0x1p-32);
    return ir_add(b, ir_mul(b, ir_convert(b, word, base), scale), ir_real(b, base, lowest));
}

/* A result that may differ between targets feeds nothing else, and goes out with its bounds. */
void emit_estimate(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    const struct bounded_operation *row = &BOUNDED[pick(g, UTIL_COUNT(BOUNDED))];
    unsigned count = gll_ir_ops[row->op].operand_count;
    ir_base base = count == 3 && one_in(g, 2) ? IR_DOUBLE : IR_FLOAT;
    ir_value *operands[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = random_in_range(g, base, row->lowest, row->highest);

    double unit = base == IR_DOUBLE ? 0x1p-52 : 0x1p-23;
    ir_value *record[] = {
        ir_convert(b, gll_ir_expression(b, row->op, NULL, count, operands), IR_DOUBLE),
        ir_real(b, IR_DOUBLE, row->relative * unit),
        ir_real(b, IR_DOUBLE, row->absolute * unit),
    };
    ir_value *target = next_element(g, g->estimates, &g->estimate_count, ESTIMATES);
    emit(block, gll_ir_assign(b, target, ir_vector(b, 3, record)));
}

/* The first six commute. */
static const ir_intrinsic ATOMICS[] = {
    IR_INTRINSIC_atomic_add,      IR_INTRINSIC_atomic_xor,       IR_INTRINSIC_atomic_and,
    IR_INTRINSIC_atomic_or,       IR_INTRINSIC_atomic_min,       IR_INTRINSIC_atomic_max,
    IR_INTRINSIC_atomic_exchange, IR_INTRINSIC_atomic_comp_swap,
};
enum { COMMUTING_ATOMICS = 6 };

static void call_atomic(generator *g, ir_block *block, unsigned which, ir_value *place,
                        ir_value *result)
{
    ir_value *arguments[3] = {place};
    unsigned count = gll_ir_intrinsics[ATOMICS[which]].most_arguments;
    for (unsigned i = 1; i < count; i++)
        arguments[i] = i + 1 < count && one_in(g, 2) ? place : random_value(g, place->type, 1);
    emit(block,
         gll_ir_call(g->b, gll_ir_intrinsic(g->b, ATOMICS[which]), result, count, arguments));
}

/* Totals that all invocations share see one operation each, and give no result. */
void emit_atomic(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    if (one_in(g, 2)) {
        ir_value *cell = gll_ir_array_ref(b, ir_load(b, g->cells), invocation_index(g));
        ir_value *result = variable_of(g, cell->type);
        call_atomic(g, block, pick(g, UTIL_COUNT(ATOMICS)), cell, result);
        return;
    }
    unsigned which = pick(g, COMMUTING_ATOMICS);
    ir_value *totals = gll_ir_array_ref(b, ir_load(b, g->totals[pick(g, 2)]), ir_uint(b, which));
    ir_value *index = random_index(g, totals->type->length, 1);
    call_atomic(g, block, which, gll_ir_array_ref(b, totals, index), NULL);
}

static ir_value *shared_cell(generator *g, ir_value *index)
{
    return gll_ir_array_ref(g->b, ir_load(g->b, g->shared_cells), index);
}

static ir_value *any_shared_cell(generator *g)
{
    ir_value *index = random_value(g, ir_scalar_type(IR_UINT), 1);
    return shared_cell(g,
                       ir_op2(g->b, IR_mod, index, ir_uint(g->b, g->shared_cells->type->length)));
}

/* Each invocation writes its cell of shared memory and, past a barrier, reads any. */
void emit_exchange(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    const ir_type *type = g->shared_cells->type->element;
    ir_value *own = shared_cell(g, ir_load(b, g->local_index));
    emit(block, gll_ir_assign(b, own, random_value(g, type, 2)));
    emit(block, gll_ir_statement(b, IR_BARRIER, NULL));
    if (ir_is_scalar(type) && ir_base_in(type->base, IR_TYPES_INT32)) {
        ir_value *cell = any_shared_cell(g);
        call_atomic(g, block, pick(g, COMMUTING_ATOMICS), cell, NULL);
        emit(block, gll_ir_statement(b, IR_BARRIER, NULL));
    }
    ir_value *target = variable_of(g, type);
    emit(block, gll_ir_assign(b, target, any_shared_cell(g)));
    emit(block, gll_ir_statement(b, IR_BARRIER, NULL));
}
