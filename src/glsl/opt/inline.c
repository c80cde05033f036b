/* Replaces each call to a function that has a body by a copy of that body. In a shader with a main,
 * the functions that were called then go; a shader without one is a library, and keeps them.
 *
 *     int f(int x) { if (x < 0) return 0;  g = x;  return 1; }    r = f(a);
 * becomes
 *     x = a;  if (x < 0) { r = 0; } else { g = x;  r = 1; }
 */
#include "glsl/copy.h"
#include "glsl/exits.h"
#include "glsl/opt/body.h"
#include "glsl/pass.h"

#include <inttypes.h>

enum {
    /* Calls can double a shader at every level, so a call's nodes are counted before they are
     * copied. The limit grows with the shader, so that size alone never passes it. */
    BASE_ALLOWANCE = 1 << 22,
    ALLOWANCE_PER_STATEMENT = 256,
};

typedef struct callee {
    uint64_t size; /* its nodes once its calls are inlined; 0 until measured */
    bool is_called;
} callee;

typedef struct inliner {
    ir_builder b;
    code_copier copier;
    callee *functions; /* by id */
    uint64_t copied_nodes;
    uint64_t most_copied_nodes;
} inliner;

static bool is_inlined(const ir_stmt *stmt)
{
    return stmt->kind == IR_CALL && stmt->function->body.first;
}

/* ---- Measuring ---- */

static uint64_t function_size(inliner *in, const ir_function *function);

static uint64_t size_of_callees(inliner *in, const ir_block *block)
{
    uint64_t size = 0;
    ir_for_each_stmt (stmt, block) {
        size += is_inlined(stmt) ? function_size(in, stmt->function) : 0;
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            size += size_of_callees(in, &stmt->blocks[i]);
    }
    return size;
}

static uint64_t function_size(inliner *in, const ir_function *function)
{
    callee *known = &in->functions[function->id];
    if (known->size == 0) {
        uint64_t size = size_of_callees(in, &function->body) + 3 * function->parameters.count;
        ir_for_each_stmt (stmt, &function->body)
            size += gll_statement_size(stmt);
        known->size = UTIL_MIN(size, in->most_copied_nodes + 1);
    }
    return known->size;
}

static bool find_calls(inliner *in, const ir_block *block)
{
    bool found = false;
    ir_for_each_stmt (stmt, block) {
        in->most_copied_nodes += ALLOWANCE_PER_STATEMENT;
        if (is_inlined(stmt))
            found = in->functions[stmt->function->id].is_called = true;
        if (stmt->kind == IR_FUNCTION)
            found |= find_calls(in, &stmt->function->body);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            found |= find_calls(in, &stmt->blocks[i]);
    }
    return found;
}

/* ---- Calls ---- */

static ir_var *declare_temporary(inliner *in, ir_block *block, const char *name,
                                 const ir_type *type)
{
    ir_var *temporary = gll_ir_temporary(&in->b, name, type);
    gll_ir_link(block, NULL, gll_ir_declare(&in->b, temporary));
    return temporary;
}

/* Evaluates a target's indices now, since the callee may change what they read. */
static void pin_indices(inliner *in, ir_block *to, ir_value *target)
{
    for (; target->kind == IR_ARRAY_REF || target->kind == IR_RECORD_REF; target = target->src[0]) {
        if (target->kind == IR_RECORD_REF || ir_is_constant(target->src[1]))
            continue;
        const ir_type *type = target->src[1]->type;
        type = ir_is_numeric(type) ? type : ir_scalar_type(IR_INT);
        ir_var *index = declare_temporary(in, to, "index", type);
        gll_ir_link(to, NULL, ir_assign(&in->b, index, target->src[1]));
        target->src[1] = ir_load(&in->b, index);
    }
}

static bool is_copied_out(const ir_var *parameter)
{
    return parameter->mode == IR_MODE_OUT || parameter->mode == IR_MODE_INOUT;
}

/* No temporary can hold a sampler, an image or a counter, so the argument stands for itself. */
static bool passes_by_name(const ir_var *parameter, const ir_value *argument)
{
    return ir_root_var(argument) && !is_copied_out(parameter) && parameter->type->opaque_kinds;
}

static void pass_argument(inliner *in, ir_block *to, const ir_var *parameter, ir_value *argument)
{
    bool by_name = passes_by_name(parameter, argument);
    if (by_name || is_copied_out(parameter))
        pin_indices(in, to, argument);
    if (by_name) {
        ir_root_var(argument)->qualifiers |= parameter->qualifiers & (IR_COHERENT | IR_VOLATILE);
        gll_copy_set_stand_in(&in->copier, parameter, argument);
        return;
    }
    ir_var *copy = gll_copy_variable(&in->copier, to, parameter);
    if (parameter->mode != IR_MODE_OUT)
        gll_ir_link(to, NULL, ir_assign(&in->b, copy, copy_plainly(&in->b, argument)));
}

static void expand_calls_in(inliner *in, ir_block *block, bool is_charged);

static void copy_body(inliner *in, ir_block *to, const ir_function *function, ir_value *result)
{
    ir_block body = {0};
    gll_copy_block(&in->copier, &body, &function->body);
    gll_remove_returns(&in->b, &body, result);
    expand_calls_in(in, &body, true);
    gll_move_statements(&body, body.first, to, NULL);
}

/* Appends to `to` what stands for `call`, which is in no block. */
static void expand_call(inliner *in, ir_block *to, const ir_stmt *call)
{
    ir_builder *b = &in->b;
    const ir_function *function = call->function;
    ir_value *target = call->src[0];
    b->at = call->at;
    if (target)
        pin_indices(in, to, target);

    bool has_outputs = false;
    for (unsigned i = 1; i < call->count; i++) {
        pass_argument(in, to, function->parameters.items[i - 1], call->src[i]);
        has_outputs |= is_copied_out(function->parameters.items[i - 1]);
    }

    /* The result is written last, and may overlap an output. */
    ir_value *result = target;
    if (target && has_outputs)
        result = ir_load(b, declare_temporary(in, to, "result", function->result_type));
    copy_body(in, to, function, result);

    b->at = call->at;
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = function->parameters.items[i - 1];
        if (!is_copied_out(parameter))
            continue;
        ir_value *output = copy_plainly(&in->b, in->copier.stand_ins.items[parameter->id]);
        gll_ir_link(to, NULL, gll_ir_assign(b, copy_plainly(&in->b, call->src[i]), output));
    }
    if (result != target)
        gll_ir_link(to, NULL, gll_ir_assign(b, copy_plainly(&in->b, target), result));
}

static void charge_for(inliner *in, const ir_stmt *call)
{
    in->copied_nodes += function_size(in, call->function);
    if (in->copied_nodes > in->most_copied_nodes)
        gll_fail(in->b.shader->job, GLL_ERROR_LIMIT, call->at,
                 "inlining '%s' passes the limit of %" PRIu64 " copied nodes", call->function->name,
                 in->most_copied_nodes);
}

/* A call is charged together with all the calls that its copy holds. */
static void expand_calls_in(inliner *in, ir_block *block, bool is_charged)
{
    ir_stmt *stmt = block->first;
    *block = (ir_block){0};
    for (ir_stmt *next; stmt; stmt = next) {
        next = stmt->next;
        if (is_inlined(stmt)) {
            if (!is_charged)
                charge_for(in, stmt);
            expand_call(in, block, stmt);
            continue;
        }
        gll_ir_link(block, NULL, stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            expand_calls_in(in, &stmt->blocks[i], is_charged);
    }
}

static bool run(ir_shader *shader)
{
    inliner in = {
        .b = {.shader = shader},
        .copier.b = &in.b,
        .functions = UTIL_NEW_ARRAY(shader->job->scratch, callee, shader->function_count),
        .most_copied_nodes = BASE_ALLOWANCE,
    };
    if (!find_calls(&in, &shader->body))
        return false;

    const ir_function *main = gll_ir_find_main(shader);
    for (ir_stmt *stmt = shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind != IR_FUNCTION || !stmt->function->body.first)
            continue;
        if (main && stmt->function != main && in.functions[stmt->function->id].is_called) {
            gll_ir_unlink(&shader->body, stmt);
        } else {
            expand_calls_in(&in, &stmt->function->body, false);
            opt_keep_defined(shader, stmt->function);
        }
    }
    expand_calls_in(&in, &shader->body, false);
    return true;
}

const lower_pass gll_pass_inline = {
    .name = "inline",
    .summary = "calls to functions that have a body",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
