/* Gives variables their rows, bounds the stack, and chooses the size of a batch. */
#include "ir/interpret/machine.h"

enum {
    /* More lanes share the cost of the walk, but wait longer for the slowest in a loop. */
    USUAL_LANES = 64,
    MAX_BATCH_BYTES = 1 << 27,
    /* Calls can multiply without any loop, where the loop budget would not stop them. */
    MAX_CALLS = 1 << 22,
};

typedef struct demand {
    uint64_t rows;  /* the most that are on the stack at once */
    uint64_t calls; /* if each loop runs once */
} demand;

typedef struct planner {
    ir_interpreter *program;
    demand *functions; /* by id; with no calls until it is planned */
    UTIL_ARRAY(const ir_var *) used;
} planner;

static void use(planner *p, const ir_var *var, bool writes)
{
    interp_variable *variable = &p->program->variables[var->id];
    if (!variable->used)
        util_push(p->program->shader->job->scratch, &p->used, var);
    variable->used = true;
    variable->written |= writes;
}

/* ---- Values. Each function returns the most rows that its node pushes. ---- */

static uint64_t plan_value(planner *p, const ir_value *value);

static uint64_t plan_place(planner *p, const ir_value *value)
{
    switch (value->kind) {
    case IR_CONSTANT: return 0;
    case IR_VAR_REF: use(p, value->var, false); return 0;
    case IR_RECORD_REF: return plan_place(p, value->src[0]);
    case IR_ARRAY_REF: {
        uint64_t base = plan_place(p, value->src[0]);
        return base + 1 + plan_value(p, value->src[1]);
    }
    default: return plan_value(p, value);
    }
}

static uint64_t plan_value(planner *p, const ir_value *value)
{
    uint64_t rows = value->type->components;
    if (value->kind != IR_SWIZZLE && value->kind != IR_EXPRESSION)
        return rows + plan_place(p, value);
    for (unsigned i = 0; i < value->count; i++)
        rows += plan_value(p, value->src[i]);
    return rows;
}

/* ---- Statements ---- */

static demand plan_block(planner *p, const ir_block *block);

static demand plan_function(planner *p, const ir_function *function)
{
    if (function->intrinsic) /* any larger result is the size of its target, which is counted */
        return (demand){.rows = 1};
    demand *known = &p->functions[function->id];
    if (known->calls > 0)
        return *known;

    p->program->first_argument[function->id] = p->program->argument_count;
    p->program->argument_count += function->parameters.count;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        use(p, function->parameters.items[i], true);

    demand body = plan_block(p, &function->body);
    *known = (demand){body.rows + function->result_type->components, body.calls + 1};
    if (known->calls > MAX_CALLS)
        gll_fail(p->program->shader->job, GLL_ERROR_LIMIT, function->at,
                 "'%s' leads to more than %d calls", function->name, MAX_CALLS);
    return *known;
}

static demand plan_block(planner *p, const ir_block *block)
{
    demand total = {0};
    ir_for_each_stmt (stmt, block) {
        demand own = stmt->kind == IR_CALL ? plan_function(p, stmt->function) : (demand){0};
        for (unsigned i = 0; i < stmt->count; i++) {
            if (!stmt->src[i])
                continue;
            own.rows += plan_value(p, stmt->src[i]);
            if (gll_ir_is_place(stmt, i))
                use(p, ir_root_var(stmt->src[i]), true);
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++) {
            demand inner = plan_block(p, &stmt->blocks[i]);
            own = (demand){UTIL_MAX(own.rows, inner.rows), own.calls + inner.calls};
        }
        total = (demand){UTIL_MAX(total.rows, own.rows), total.calls + own.calls};
    }
    return total;
}

static uint64_t assign_rows(planner *p, util_arena *arena)
{
    ir_interpreter *program = p->program;
    uint64_t rows = 0;
    util_for_each (item, &p->used) {
        const ir_var *var = *item;
        interp_variable *variable = &program->variables[var->id];
        const ir_value *initializer = ir_var_extras(var)->initializer;
        ir_storage_kind storage = ir_storage_of(var).kind;
        if (storage == IR_STORAGE_PRIVATE && initializer && !variable->written) {
            variable->constant = initializer->bits;
        } else if (storage == IR_STORAGE_PRIVATE || storage == IR_STORAGE_LAUNCH) {
            variable->row = (uint32_t)rows;
            rows += var->type->components;
            if (storage == IR_STORAGE_LAUNCH || initializer)
                util_push(arena, &program->preset, var);
        }
    }
    return rows;
}

const ir_interpreter *gll_ir_prepare_interpreter(const ir_shader *shader,
                                                 const ir_interface *interface)
{
    util_arena *arena = shader->arena;
    ir_interpreter *program = UTIL_NEW(arena, ir_interpreter);
    program->shader = shader;
    program->interface = interface;
    program->variables = UTIL_NEW_ARRAY(arena, interp_variable, shader->var_count);
    program->first_argument = UTIL_NEW_ARRAY(arena, uint32_t, shader->function_count);

    planner p = {program,
                 .functions = UTIL_NEW_ARRAY(shader->job->scratch, demand, shader->function_count)};
    uint64_t stack_rows = plan_block(&p, &shader->body).rows;
    uint64_t variable_rows = assign_rows(&p, arena);
    uint64_t lane_bytes = UTIL_MAX(variable_rows + stack_rows, 1) * sizeof(uint64_t);

    const uint32_t *size = interface->group_size;
    uint32_t unit = interp_lane_unit(interface);
    uint32_t fewest_lanes =
        (uint32_t)util_align_up(interface->works_together ? size[0] * size[1] * size[2] : 1, unit);
    if (lane_bytes > MAX_BATCH_BYTES / fewest_lanes)
        gll_fail(shader->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "private variables: the interpreter's limit is %u bytes for each invocation, and "
                 "the shader needs %llu",
                 MAX_BATCH_BYTES / fewest_lanes, (unsigned long long)lane_bytes);

    program->variable_rows = (uint32_t)variable_rows;
    program->stack_rows = (uint32_t)stack_rows;
    uint32_t most_lanes = (uint32_t)UTIL_MIN(MAX_BATCH_BYTES / lane_bytes, USUAL_LANES);
    program->most_lanes = interface->works_together ? fewest_lanes : most_lanes / unit * unit;
    if (interp_crosses_lanes(interface))
        gll_interp_find_homes(program);
    return program;
}
