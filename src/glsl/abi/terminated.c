/* An invocation that has discarded, and goes on only for its neighbours' derivatives, must count as
 * idle in subgroup operations. Nor may it keep a loop alive that its discard was meant to end:
 *
 *     loop {                          loop {
 *         if (tries > 9) discard;         if (tries > 9) terminated = true;
 *         if (found(...)) break;          if (found(...)) break;
 *                                         if (lane_ballot(lane_is_running() && !terminated) == 0)
 *                                             break;
 *     }                               }
 *
 * The test is the same in all lanes, so a uniform loop stays so. A short counted loop goes without,
 * and can still be unrolled.
 */
#include "glsl/abi/lanes.h"
#include "ir/share.h"

enum { MOST_COUNTED_TRIPS = 64 };

/* ---- Counted loops: i = K;  loop { if (!(i < L)) break;  ...  i = i + S; } ---- */

static double number_in(const ir_value *constant)
{
    ir_base base = constant->type->base;
    return ir_is_float(base) ? util_float_value(constant->bits[0], ir_bit_width(base))
                             : (double)(int64_t)constant->bits[0];
}

/* The variable that a statement assigns whole, if it is a scalar; or null. */
static const ir_var *scalar_set_by(const ir_stmt *stmt)
{
    bool fits = stmt && stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF &&
                ir_is_scalar(stmt->src[0]->type);
    return fits ? stmt->src[0]->var : NULL;
}

/* The constant that a binary operation combines with the counter; or null. */
static const ir_value *constant_beside(const ir_value *value, const ir_var *counter)
{
    for (unsigned i = 0; value->kind == IR_EXPRESSION && value->count == 2 && i < 2; i++)
        if (value->src[i]->kind == IR_VAR_REF && value->src[i]->var == counter &&
            ir_is_constant(value->src[!i]))
            return value->src[!i];
    return NULL;
}

/* How many statements change the counter, or may skip its step. */
static unsigned count_disturbances(const ir_block *block, const ir_var *counter)
{
    unsigned count = 0;
    ir_for_each_stmt (stmt, block) {
        count += stmt->kind == IR_CONTINUE;
        for (unsigned i = 0; i < stmt->count; i++)
            count +=
                stmt->src[i] && gll_ir_is_place(stmt, i) && ir_root_var(stmt->src[i]) == counter;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            count += count_disturbances(&stmt->blocks[i], counter);
    }
    return count;
}

static bool is_short_and_counted(const ir_stmt *loop)
{
    const ir_stmt *start = loop->previous, *test = loop->blocks[0].first,
                  *step = loop->blocks[0].last;
    const ir_var *counter = scalar_set_by(start);
    if (!counter || scalar_set_by(step) != counter || !ir_is_constant(start->src[1]) ||
        test->kind != IR_IF || !test->blocks[0].first || test->blocks[0].first->kind != IR_BREAK)
        return false;
    const ir_value *ends = test->src[0], *next = step->src[1];
    const ir_value *limit =
        constant_beside(ir_is_op(ends, IR_logic_not) ? ends->src[0] : ends, counter);
    if (!limit || !ir_is_op(next, IR_add) || !constant_beside(next, counter))
        return false;
    double trips =
        (number_in(limit) - number_in(start->src[1])) / number_in(constant_beside(next, counter));
    return trips > 0 && trips <= MOST_COUNTED_TRIPS &&
           count_disturbances(&loop->blocks[0], counter) == 1;
}

/* ---- The walk ---- */

void gll_abi_jump_if_all(ir_builder *b, ir_block *block, ir_stmt *before, ir_var *flag,
                         ir_stmt_kind jump)
{
    ir_value *running = ir_load(b, gll_ir_temporary(b, "running", flag->type));
    ir_value *alive = ir_load(b, gll_ir_temporary(b, "alive", ir_vector_type(IR_UINT, 2)));
    ir_value *counts = ir_logic_and(b, running, ir_logic_not(b, ir_load(b, flag)));
    ir_stmt *branch = gll_ir_statement(b, IR_IF, gll_abi_is_empty(b, alive));
    gll_ir_link(&branch->blocks[0], NULL, gll_ir_statement(b, jump, NULL));

    ir_block test = {0};
    gll_ir_link(
        &test, NULL,
        gll_ir_call(b, gll_ir_intrinsic(b, IR_INTRINSIC_lane_is_running), running, 0, NULL));
    gll_ir_link(&test, NULL,
                gll_ir_call(b, gll_ir_intrinsic(b, IR_INTRINSIC_lane_ballot), alive, 1, &counts));
    gll_ir_link(&test, NULL, branch);
    gll_ir_insert(b, block, before, &test);
}

static bool reaches_end(const ir_block *block)
{
    const ir_stmt *last = block->last;
    return !last ||
           (last->kind != IR_BREAK && last->kind != IR_CONTINUE && last->kind != IR_RETURN);
}

static void contain(ir_builder *b, ir_block *block, ir_var *flag)
{
    ir_for_each_stmt (stmt, block) {
        bool needs_test =
            stmt->kind == IR_LOOP && reaches_end(&stmt->blocks[0]) && !is_short_and_counted(stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            contain(b, &stmt->blocks[i], flag);
        b->at = stmt->at;
        if (needs_test) {
            gll_abi_jump_if_all(b, &stmt->blocks[0], NULL, flag, IR_BREAK);
        } else if (stmt->kind == IR_CONTINUE) {
            gll_abi_jump_if_all(b, block, stmt, flag, IR_BREAK);
        } else if (stmt->kind == IR_FUNCTION) {
            contain(b, &stmt->function->body, flag);
        } else if (stmt->kind == IR_CALL &&
                   stmt->function->intrinsic == IR_INTRINSIC_lane_is_running) {
            ir_value *counts = ir_logic_and(b, stmt->src[0], ir_logic_not(b, ir_load(b, flag)));
            gll_ir_link(block, stmt->next, gll_ir_assign(b, stmt->src[0], counts));
        }
    }
}

void gll_abi_contain_terminated(ir_shader *shader, ir_var *flag)
{
    contain(&(ir_builder){.shader = shader}, &shader->body, flag);
}
