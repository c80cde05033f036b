/* Replaces each call to a function that has a body by a copy of that body. In a shader with a main,
 * the functions that were called then go; a shader without one is a library, and keeps them.
 *
 *     int f(int x) { if (x < 0) return 0;  g = x;  return 1; }    r = f(a);
 * becomes
 *     x = a;  if (x < 0) { r = 0; } else { g = x;  r = 1; }
 *
 * A return that no arm can hold, as in a loop, sets a flag, which guards all that follows. */
#include "glsl/opt/body.h"
#include "glsl/pass.h"

#include <inttypes.h>

enum {
    /* Calls can double a shader at every level, so a call's nodes are counted before they are
     * copied. The limit grows with the shader, so that size alone never passes it. */
    BASE_ALLOWANCE = 1 << 22,
    ALLOWANCE_PER_STATEMENT = 256,
    /* What follows an early return moves into the other arm, until it would nest this deep. */
    MOST_MOVED_TAILS = 16,
};

typedef struct callee {
    uint64_t size; /* its nodes once its calls are inlined; 0 until measured */
    bool is_called;
} callee;

typedef struct inliner {
    ir_builder b;
    util_arena *scratch;
    callee *functions;                /* by id */
    UTIL_ARRAY(ir_value *) stand_ins; /* by variable id: what a callee's variable became */
    uint64_t copied_nodes;
    uint64_t most_copied_nodes;
} inliner;

/* Stands where a return was, until it is known whether the flag must be set there. */
typedef struct return_marker {
    ir_block *block;
    ir_stmt *stmt;
} return_marker;

/* One call that is being replaced. */
typedef struct expansion {
    inliner *in;
    ir_value *result; /* where a return puts its value; null to drop it */
    ir_var *returned; /* the flag; null until something tests it */
    UTIL_ARRAY(return_marker) returns;
    unsigned moved_tails;
} expansion;

static bool is_inlined(const ir_stmt *stmt)
{
    return stmt->kind == IR_CALL && stmt->function->body.first;
}

/* ---- Measuring ---- */

static uint64_t value_size(const ir_value *value)
{
    uint64_t size = value != NULL;
    for (unsigned i = 0; value && i < value->count; i++)
        size += value_size(value->src[i]);
    return size;
}

static uint64_t function_size(inliner *in, const ir_function *function);

static uint64_t block_size(inliner *in, const ir_block *block)
{
    uint64_t size = 0;
    ir_for_each_stmt (stmt, block) {
        size += 1 + (is_inlined(stmt) ? function_size(in, stmt->function) : 0);
        for (unsigned i = 0; i < stmt->count; i++)
            size += value_size(stmt->src[i]);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            size += block_size(in, &stmt->blocks[i]);
    }
    return size;
}

static uint64_t function_size(inliner *in, const ir_function *function)
{
    callee *known = &in->functions[function->id];
    if (known->size == 0) {
        uint64_t size = block_size(in, &function->body) + 3 * function->parameters.count;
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

/* ---- Values and variables ---- */

/* With `substitutes`, the callee's variables give way to their stand-ins. */
static ir_value *copy_value(inliner *in, const ir_value *value, bool substitutes)
{
    if (!value)
        return NULL;
    if (substitutes && value->kind == IR_VAR_REF && value->var->id < in->stand_ins.count) {
        const ir_value *stand_in = in->stand_ins.items[value->var->id];
        if (stand_in)
            return copy_value(in, stand_in, false);
    }
    ir_value *copy = gll_ir_copy_node(&in->b, value);
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = copy_value(in, value->src[i], substitutes);
    ir_measure_height(copy);
    return copy;
}

static void set_stand_in(inliner *in, const ir_var *var, ir_value *stand_in)
{
    while (in->stand_ins.count <= var->id)
        util_push(in->scratch, &in->stand_ins, NULL);
    in->stand_ins.items[var->id] = stand_in;
}

static ir_var *declare_temporary(inliner *in, ir_block *block, ir_stmt *before, const char *name,
                                 const ir_type *type)
{
    ir_var *temporary = gll_ir_temporary(&in->b, name, type);
    gll_ir_link(block, before, gll_ir_declare(&in->b, temporary));
    return temporary;
}

static ir_var *declare_copy(inliner *in, ir_block *block, ir_stmt *before, const ir_var *var)
{
    ir_var *copy = declare_temporary(in, block, before, var->name, var->type);
    copy->qualifiers = var->qualifiers;
    set_stand_in(in, var, ir_load(&in->b, copy));
    return copy;
}

/* Evaluates a target's indices now, since the callee may change what they read. */
static void pin_indices(inliner *in, ir_block *to, ir_value *target)
{
    for (; target->kind == IR_ARRAY_REF || target->kind == IR_RECORD_REF; target = target->src[0]) {
        if (target->kind == IR_RECORD_REF || ir_is_constant(target->src[1]))
            continue;
        const ir_type *type = target->src[1]->type;
        type = ir_is_numeric(type) ? type : ir_scalar_type(IR_INT);
        ir_var *index = declare_temporary(in, to, NULL, "index", type);
        gll_ir_link(to, NULL, ir_assign(&in->b, index, target->src[1]));
        target->src[1] = ir_load(&in->b, index);
    }
}

/* ---- The callee's statements ---- */

static void expand_call(inliner *in, ir_block *to, const ir_stmt *call);
static bool copy_statements(expansion *e, ir_block *to, const ir_stmt *first, bool in_loop);

static ir_value *returned_flag(expansion *e)
{
    if (!e->returned)
        e->returned = gll_ir_temporary(&e->in->b, "returned", ir_scalar_type(IR_BOOL));
    return ir_load(&e->in->b, e->returned);
}

static void copy_return(expansion *e, ir_block *to, const ir_stmt *stmt, bool in_loop)
{
    ir_builder *b = &e->in->b;
    if (stmt->count && e->result) {
        ir_value *target = copy_value(e->in, e->result, false);
        gll_ir_link(to, NULL, gll_ir_assign(b, target, copy_value(e->in, stmt->src[0], true)));
    }

    ir_stmt *marker = gll_ir_statement(b, IR_BREAK, NULL);
    gll_ir_link(to, NULL, marker);
    util_push(e->in->scratch, &e->returns, (return_marker){to, marker});
    if (in_loop)
        gll_ir_link(to, NULL, gll_ir_statement(b, IR_BREAK, NULL));
}

/* Returns whether it may return. */
static bool copy_statement(expansion *e, ir_block *to, const ir_stmt *stmt, bool in_loop)
{
    inliner *in = e->in;
    if (stmt->kind == IR_RETURN) {
        copy_return(e, to, stmt, in_loop);
        return true;
    }

    ir_stmt *copy = gll_ir_unchecked_stmt(&in->b, stmt->kind, stmt->count);
    copy->mask = stmt->mask;
    if (stmt->kind == IR_CALL)
        copy->function = stmt->function;
    for (unsigned i = 0; i < stmt->count; i++)
        copy->src[i] = copy_value(in, stmt->src[i], true);
    if (is_inlined(copy)) {
        expand_call(in, to, copy);
        return false;
    }

    gll_ir_link(to, NULL, copy);
    bool may_return = false;
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        may_return |= copy_statements(e, &copy->blocks[i], stmt->blocks[i].first,
                                      in_loop || stmt->kind == IR_LOOP);
    if (may_return && in_loop && stmt->kind == IR_LOOP) {
        ir_stmt *leave = gll_ir_statement(&in->b, IR_IF, returned_flag(e));
        gll_ir_link(&leave->blocks[0], NULL, gll_ir_statement(&in->b, IR_BREAK, NULL));
        gll_ir_link(to, NULL, leave);
    }
    return may_return;
}

/* An `if` with no else, whose arm ends in a return. */
static bool is_early_return(const ir_stmt *stmt)
{
    return stmt->kind == IR_IF && !stmt->blocks[1].first && stmt->blocks[0].last &&
           stmt->blocks[0].last->kind == IR_RETURN;
}

/* Guards follow one another and do not nest, so declarations stand outside them. */
static bool copy_statements(expansion *e, ir_block *to, const ir_stmt *first, bool in_loop)
{
    ir_builder *b = &e->in->b;
    ir_stmt *guard = NULL;
    bool may_return = false;
    for (const ir_stmt *stmt = first; stmt; stmt = stmt->next) {
        ir_block *block = guard ? &guard->blocks[0] : to;
        b->at = stmt->at;
        if (stmt->kind == IR_DECLARE) {
            ir_var *copy = declare_copy(e->in, to, guard, stmt->var);
            const ir_value *initializer = ir_var_extras(stmt->var)->initializer;
            if (initializer)
                gll_ir_link(block, NULL, ir_assign(b, copy, gll_ir_copy_node(b, initializer)));
            continue;
        }
        if (!copy_statement(e, block, stmt, in_loop))
            continue;
        may_return = true;
        if (in_loop || !stmt->next)
            continue;

        if (is_early_return(stmt) && e->moved_tails++ < MOST_MOVED_TAILS) {
            copy_statements(e, &block->last->blocks[1], stmt->next, false);
            break;
        }
        guard = gll_ir_statement(b, IR_IF, ir_logic_not(b, returned_flag(e)));
        gll_ir_link(to, NULL, guard);
    }
    return may_return;
}

static void copy_body(inliner *in, ir_block *to, const ir_function *function, ir_value *result)
{
    ir_builder *b = &in->b;
    expansion e = {.in = in, .result = result};
    ir_stmt *previous = to->last;
    copy_statements(&e, to, function->body.first, false);

    if (e.returned) {
        ir_stmt *first = previous ? previous->next : to->first;
        gll_ir_link(to, first, gll_ir_declare(b, e.returned));
        gll_ir_link(to, first, ir_assign(b, e.returned, ir_bool(b, false)));
    }
    util_for_each (marker, &e.returns) {
        if (e.returned)
            gll_ir_link(marker->block, marker->stmt, ir_assign(b, e.returned, ir_bool(b, true)));
        gll_ir_unlink(marker->block, marker->stmt);
    }
}

/* ---- Calls ---- */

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
        set_stand_in(in, parameter, argument);
        return;
    }
    ir_var *copy = declare_copy(in, to, NULL, parameter);
    if (parameter->mode != IR_MODE_OUT)
        gll_ir_link(to, NULL, ir_assign(&in->b, copy, copy_value(in, argument, false)));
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
        result = ir_load(b, declare_temporary(in, to, NULL, "result", function->result_type));
    copy_body(in, to, function, result);

    b->at = call->at;
    for (unsigned i = 1; i < call->count; i++) {
        const ir_var *parameter = function->parameters.items[i - 1];
        if (!is_copied_out(parameter))
            continue;
        ir_value *output = copy_value(in, in->stand_ins.items[parameter->id], false);
        gll_ir_link(to, NULL, gll_ir_assign(b, copy_value(in, call->src[i], false), output));
    }
    if (result != target)
        gll_ir_link(to, NULL, gll_ir_assign(b, copy_value(in, target, false), result));
}

static void charge_for(inliner *in, const ir_stmt *call)
{
    in->copied_nodes += function_size(in, call->function);
    if (in->copied_nodes > in->most_copied_nodes)
        gll_fail(in->b.shader->job, GLL_ERROR_LIMIT, call->at,
                 "inlining '%s' passes the limit of %" PRIu64 " copied nodes", call->function->name,
                 in->most_copied_nodes);
}

static void expand_calls_in(inliner *in, ir_block *block)
{
    ir_stmt *stmt = block->first;
    *block = (ir_block){0};
    for (ir_stmt *next; stmt; stmt = next) {
        next = stmt->next;
        if (is_inlined(stmt)) {
            charge_for(in, stmt);
            expand_call(in, block, stmt);
            continue;
        }
        gll_ir_link(block, NULL, stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            expand_calls_in(in, &stmt->blocks[i]);
    }
}

static bool run(ir_shader *shader)
{
    util_arena *scratch = shader->job->scratch;
    inliner in = {
        .b = {.shader = shader},
        .scratch = scratch,
        .functions = UTIL_NEW_ARRAY(scratch, callee, shader->function_count),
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
            expand_calls_in(&in, &stmt->function->body);
            opt_keep_defined(shader, stmt->function);
        }
    }
    expand_calls_in(&in, &shader->body);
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
