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
#include "glsl/shape/unroll.h"
#include "ir/share.h"

enum { MOST_COUNTED_TRIPS = 64 };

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

static void contain(ir_builder *b, ir_block *block, ir_var *flag, const util_map *short_loops)
{
    ir_for_each_stmt (stmt, block) {
        bool needs_test = stmt->kind == IR_LOOP && reaches_end(&stmt->blocks[0]) &&
                          !gll_map_find(short_loops, &stmt, sizeof(ir_stmt *));
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            contain(b, &stmt->blocks[i], flag, short_loops);
        b->at = stmt->at;
        if (needs_test) {
            gll_abi_jump_if_all(b, &stmt->blocks[0], NULL, flag, IR_BREAK);
        } else if (stmt->kind == IR_CONTINUE) {
            gll_abi_jump_if_all(b, block, stmt, flag, IR_BREAK);
        } else if (stmt->kind == IR_FUNCTION) {
            contain(b, &stmt->function->body, flag, short_loops);
        } else if (stmt->kind == IR_CALL &&
                   stmt->function->intrinsic == IR_INTRINSIC_lane_is_running) {
            ir_value *counts = ir_logic_and(b, stmt->src[0], ir_logic_not(b, ir_load(b, flag)));
            gll_ir_link(block, stmt->next, gll_ir_assign(b, stmt->src[0], counts));
        }
    }
}

void gll_abi_contain_terminated(ir_shader *shader, ir_var *flag)
{
    util_map short_loops = gll_find_short_loops(shader, MOST_COUNTED_TRIPS);
    contain(&(ir_builder){.shader = shader}, &shader->body, flag, &short_loops);
}
