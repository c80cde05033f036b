/* Statements that write to memory, in ways whose outcome no order of invocations changes. */
#include "generator.h"

#include <math.h>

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

/* Now and then a NaN, an infinity or a zero, unless the shader is relaxed. */
static ir_value *bounded_operand(generator *g, const struct bounded_operation *row, ir_base base)
{
    ir_builder *b = g->b;
    ir_value *usual = random_in_range(g, ir_scalar_type(base), row->lowest, row->highest);
    if (g->plan->is_relaxed || one_in(g, 2))
        return usual;
    ir_value *x = random_value(g, usual->type, 1);
    ir_value *is_finite = ir_less(b, ir_abs(b, x), ir_real(b, base, INFINITY));
    return ir_select(b, ir_logic_and(b, is_finite, ir_nequal_imm(b, x, 0)), usual, x);
}

/* A result that may differ between targets feeds nothing else, and goes out with its bounds. */
static void store_estimate(generator *g, ir_block *block, ir_value *value, double relative,
                           double absolute)
{
    ir_builder *b = g->b;
    double unit = value->type->base == IR_DOUBLE ? 0x1p-52 : 0x1p-23;
    ir_value *record[] = {
        ir_convert(b, value, IR_DOUBLE),
        ir_real(b, IR_DOUBLE, relative * unit),
        ir_real(b, IR_DOUBLE, absolute * unit),
    };
    ir_value *target = next_element(g, g->estimates, &g->estimate_count, ESTIMATES);
    emit(block, gll_ir_assign(b, target, ir_vector(b, 3, record)));
}

void emit_estimate(generator *g, ir_block *block)
{
    if (g->plan->is_relaxed && one_in(g, 2)) {
        /* The reference may err as far the other way. */
        bounded_value formula = positive_formula(g, one_in(g, 3) ? IR_DOUBLE : IR_FLOAT, 3);
        store_estimate(g, block, ir_component(g->b, formula.value, 0), 2 * formula.error, 0);
        return;
    }
    const struct bounded_operation *row = &BOUNDED[pick(g, UTIL_COUNT(BOUNDED))];
    unsigned count = gll_ir_ops[row->op].operand_count;
    ir_base base = count == 3 && one_in(g, 2) ? IR_DOUBLE : IR_FLOAT;
    ir_value *operands[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = bounded_operand(g, row, base);
    store_estimate(g, block, gll_ir_expression(g->b, row->op, NULL, count, operands), row->relative,
                   row->absolute);
}

/* The first six commute. */
static const ir_intrinsic ATOMICS[] = {
    IR_INTRINSIC_atomic_add,      IR_INTRINSIC_atomic_xor,       IR_INTRINSIC_atomic_and,
    IR_INTRINSIC_atomic_or,       IR_INTRINSIC_atomic_min,       IR_INTRINSIC_atomic_max,
    IR_INTRINSIC_atomic_exchange, IR_INTRINSIC_atomic_comp_swap, IR_INTRINSIC_atomic_read,
};
enum { COMMUTING_ATOMICS = 6, ATOMIC_READ = 8 };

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

void emit_own_atomic(generator *g, ir_block *block, ir_value *place)
{
    ir_value *result = variable_of(g, place->type);
    call_atomic(g, block, pick(g, UTIL_COUNT(ATOMICS)), place, result);
}

/* Totals that all invocations share see one operation each, and give no result. */
void emit_atomic(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    if (one_in(g, 2)) {
        emit_own_atomic(g, block, gll_ir_array_ref(b, ir_load(b, g->cells), invocation_index(g)));
        return;
    }
    unsigned which = pick(g, COMMUTING_ATOMICS);
    ir_value *totals = gll_ir_array_ref(b, ir_load(b, g->totals[pick(g, 2)]), ir_uint(b, which));
    ir_value *index = random_index(g, totals->type->length, 1);
    call_atomic(g, block, which, gll_ir_array_ref(b, totals, index), NULL);
}

/* The cell of one member of the group, in shared memory or in a mailbox. */
static ir_value *group_cell(generator *g, ir_var *var, ir_value *member)
{
    ir_builder *b = g->b;
    if (var->mode == IR_MODE_SHARED)
        return gll_ir_array_ref(b, ir_load(b, var), member);
    return gll_ir_array_ref(b, gll_ir_record_ref(b, ir_load(b, var), 0),
                            ir_add(b, group_start(g), member));
}

static ir_value *any_group_cell(generator *g, ir_var *var)
{
    ir_value *index = random_value(g, ir_scalar_type(IR_UINT), pick(g, 2));
    ir_value *members = ir_uint(g->b, volume_of(g->grid->group_size));
    return group_cell(g, var, ir_op2(g->b, IR_mod, index, members));
}

static void emit_barrier(generator *g, ir_block *block, const ir_var *var)
{
    ir_builder *b = g->b;
    if (var->mode != IR_MODE_SHARED)
        emit(block, gll_ir_call(b, gll_ir_intrinsic(b, IR_INTRINSIC_memory_barrier_buffer), NULL, 0,
                                NULL));
    emit(block, gll_ir_statement(b, IR_BARRIER, NULL));
}

/* Each invocation writes its cell and, past a barrier, reads any. A buffer that is neither coherent
 * nor volatile takes an atomic load. */
void emit_exchange(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    bool is_shared = one_in(g, 2);
    ir_var *written = is_shared ? g->shared_cells : g->outbox,
           *read = is_shared ? written : g->inbox;
    ir_value *own = group_cell(g, written, ir_load(b, g->local_index));
    const ir_type *type = own->type;
    ir_value *value = random_value(g, type, 2);
    emit(block, gll_ir_assign(b, own, is_shared ? value : without_nan(b, value)));
    emit_barrier(g, block, written);
    if (takes_atomics(type)) {
        ir_value *cell = any_group_cell(g, written);
        call_atomic(g, block, pick(g, COMMUTING_ATOMICS), cell, NULL);
        emit_barrier(g, block, written);
    }
    ir_value *target = variable_of(g, type), *cell = any_group_cell(g, read);
    bool needs_atomic = !is_shared && !ir_is_coherent(read);
    if (takes_atomics(type) && (needs_atomic || one_in(g, 3)))
        call_atomic(g, block, ATOMIC_READ, cell, target);
    else
        emit(block, gll_ir_assign(b, target, cell));
    emit_barrier(g, block, written);
}
