/* Random statements and control flow. */
#include "generator.h"

enum { DEEPEST_LOOP = 2 };

void keep_statements(generator *g, uint32_t number, ir_block *block, ir_block *statements)
{
    if (close_choice(g, number, EDIT_REMOVES) == 0)
        move_statements(block, statements);
}

static ir_value *random_condition(generator *g)
{
    return random_value(g, ir_scalar_type(IR_BOOL), 1 + pick(g, 2));
}

static void emit_assignment(generator *g, ir_block *block)
{
    ir_value *place = random_place(g);
    const ir_type *type = place->type;
    unsigned mask = ir_is_scalar_or_vector(type) ? (unsigned)util_low_mask(type->rows) : 0;
    if (mask && one_in(g, 3)) {
        mask = 1 + pick(g, mask);
        type = ir_vector_type(type->base, util_count_ones(mask));
    }
    ir_value *value = random_value(g, type, 1 + pick(g, 4));
    /* Another view would show a NaN's bits. */
    if (ir_var_extras(ir_root_var(place))->layout[IR_LAYOUT_SET] == OWNED_POOL)
        value = without_nan(g->b, value);
    emit(block, gll_ir_assign_masked(g->b, place, mask, value));
}

/* A function has at most one parameter that it writes, so only the result could alias that. */
static void emit_call(generator *g, ir_block *block)
{
    ir_function *callee = g->functions.items[pick(g, g->functions.count)];
    ir_value *result =
        callee->result_type->base == IR_VOID ? NULL : variable_of(g, callee->result_type);
    ir_value *arguments[IR_MAX_OPERANDS];
    for (uint32_t i = 0; i < callee->parameters.count; i++) {
        const ir_var *parameter = callee->parameters.items[i];
        bool is_input = parameter->mode == IR_MODE_IN;
        arguments[i] = is_input ? random_value(g, parameter->type, pick(g, 3))
                                : variable_of(g, parameter->type);
        if (!is_input && result && result->var == arguments[i]->var)
            result = NULL;
    }
    emit(block, gll_ir_call(g->b, callee, result, callee->parameters.count, arguments));
    g->budget -= 3;
}

/* Once there are barriers, main runs to its end. */
static void emit_jump(generator *g, ir_block *block)
{
    ir_builder *b = g->b;
    const ir_type *result = g->function->result_type;
    bool is_main = strcmp(g->function->name, "main") == 0;
    if (g->loop.depth > 0 && !g->loop.has_barriers && !one_in(g, 5))
        emit(block, gll_ir_statement(
                        b, g->loop.may_continue && !one_in(g, 3) ? IR_CONTINUE : IR_BREAK, NULL));
    else if (b->shader->stage == GLL_STAGE_FRAGMENT && g->lane && one_in(g, 4))
        emit(block, gll_ir_statement(b, IR_DEMOTE, NULL));
    else if (b->shader->stage == GLL_STAGE_FRAGMENT && one_in(g, 4))
        emit(block, gll_ir_statement(b, IR_DISCARD, one_in(g, 2) ? NULL : random_condition(g)));
    else if (!is_main || (!g->has_barriers && one_in(g, 3)))
        emit(block, gll_ir_statement(b, IR_RETURN,
                                     result->base == IR_VOID ? NULL : random_value(g, result, 2)));
}

static void emit_arm(generator *g, ir_block *arm, unsigned depth)
{
    emit_statements(g, arm, pick(g, 4), depth - 1, false);
    if (one_in(g, g->loop.depth > 0 ? 2 : 4)) {
        uint32_t number = open_choice(g);
        ir_block jump = {0};
        emit_jump(g, &jump);
        keep_statements(g, number, arm, &jump);
    }
}

/* Its further edits put one arm in its place. */
static void emit_if(generator *g, ir_block *block, unsigned depth)
{
    uint32_t number = open_choice(g);
    ir_stmt *stmt = gll_ir_statement(g->b, IR_IF, random_condition(g));
    emit_arm(g, &stmt->blocks[0], depth);
    if (one_in(g, 2))
        emit_arm(g, &stmt->blocks[1], depth);
    unsigned edit = close_choice(g, number, EDIT_REMOVES + 2);
    if (edit > EDIT_REMOVES)
        move_statements(block, &stmt->blocks[edit - EDIT_REMOVES - 1]);
    else if (edit == 0)
        emit(block, stmt);
}

/* Where a loop tests and steps its counter. The step must come first if the body may `continue`. */
typedef enum loop_form { TEST_STEP_BODY, TEST_BODY_STEP, BODY_STEP_TEST, LOOP_FORMS } loop_form;

/* A loop with barriers has a constant count, and nothing leaves it early. */
static ir_value *trip_count(generator *g, const ir_type *type)
{
    if (g->loop.has_barriers || one_in(g, 2))
        return gll_ir_splat(g->b, type, pick(g, g->loop.depth == 1 && one_in(g, 4) ? 14 : 5));
    return ir_and_imm(g->b, random_value(g, type, 1), 3);
}

/* The body may read the counter, but not change it. */
static void emit_loop(generator *g, ir_block *block, unsigned depth, bool is_uniform)
{
    ir_builder *b = g->b;
    const ir_type *type = ir_scalar_type(random_base(g, IR_TYPES_INT32));
    ir_var *counter = add_local(g, "i", type);
    loop_form form = (loop_form)(pick(g, LOOP_FORMS + 1) % LOOP_FORMS);
    loop_state outer = g->loop;
    g->loop = (loop_state){outer.depth + 1, is_uniform && g->has_barriers && one_in(g, 2),
                           form == TEST_STEP_BODY};

    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    ir_value *is_finished = ir_gequal(b, ir_load(b, counter), trip_count(g, type));
    ir_stmt *test = gll_ir_statement(b, IR_IF, is_finished);
    ir_stmt *step = ir_assign(b, counter, ir_add_imm(b, ir_load(b, counter), 1 + one_in(g, 5)));
    emit(&test->blocks[0], gll_ir_statement(b, IR_BREAK, NULL));
    emit(block, ir_assign(b, counter, gll_ir_splat(b, type, 0)));
    emit(block, loop);

    add_root(g, counter, type, ROOT_READ_ONLY);
    emit_statements(g, loop->blocks, 1 + pick(g, 5), depth - 1, g->loop.has_barriers);
    gll_ir_link(loop->blocks, form == TEST_STEP_BODY ? loop->blocks->first : NULL, step);
    gll_ir_link(loop->blocks, form == BODY_STEP_TEST ? NULL : loop->blocks->first, test);
    g->loop = outer;
}

static void emit_statement(generator *g, ir_block *block, unsigned depth, bool is_uniform)
{
    uint32_t percent = pick(g, 100);
    if (percent < 18 && depth > 0)
        emit_if(g, block, depth);
    else if (percent < 28 && depth > 0 && g->loop.depth < DEEPEST_LOOP)
        emit_loop(g, block, depth, is_uniform);
    else if (g->textures.count > 0 && one_in(g, 4))
        emit_lookup(g, block);
    else if (g->lane && one_in(g, 2))
        emit_crossing(g, block);
    else if (percent >= 28 && percent < 38 && g->functions.count > 0)
        emit_call(g, block);
    else if (percent >= 38 && percent < 48 && is_uniform && g->has_barriers)
        emit_exchange(g, block);
    else if (percent >= 48 && percent < 52)
        emit_atomic(g, block);
    else if (percent >= 52 && percent < 55 && ir_base_in(IR_FLOAT, g->types))
        emit_estimate(g, block);
    else if (percent >= 55 && percent < 65)
        emit_observation(g, block, random_value(g, random_vector_type(g, IR_TYPES_ALL), 3));
    else if (percent >= 65 && percent < 75 && g->resources.count > 0)
        emit_accesses(g, block);
    else
        emit_assignment(g, block);
}

void emit_statements(generator *g, ir_block *block, unsigned count, unsigned depth, bool is_uniform)
{
    for (; count > 0 && g->budget > 0; count--) {
        g->budget--;
        uint32_t number = open_choice(g);
        ir_block statements = {0};
        emit_statement(g, &statements, depth, is_uniform);
        keep_statements(g, number, block, &statements);
    }
}
