/* Checks a whole shader, trusting nothing that the builder checked: passes edit nodes in place. */
#include "ir/typecheck.h"
#include "util/map.h"

typedef struct validator {
    gll_job *job;
    const ir_shader *shader;
    const ir_block **scopes; /* by variable: the body that declares it, the shader's for a global */
    bool *defined;           /* by function */
    util_map seen;           /* values, by address */
    const ir_block *body;    /* of the function in hand */
} validator;

static void declare(validator *v, const ir_var *var, const ir_block *scope)
{
    if (v->scopes[var->id])
        gll_fail(v->job, GLL_ERROR_INVALID, var->at, "'%s' is declared twice", var->name);
    v->scopes[var->id] = scope;
}

static void validate_value(validator *v, ir_value *const *link)
{
    const ir_value *value = *link;
    if (value->count) {
        void **seen = gll_map_entry(v->job->scratch, &v->seen, link, sizeof *link);
        if (*seen)
            gll_fail(v->job, GLL_ERROR_INVALID, value->at, "a value stands twice in the tree");
        *seen = *link;
    }

    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            validate_value(v, &value->src[i]);
    }
    if (value->kind == IR_VAR_REF) {
        const ir_block *scope = v->scopes[value->var->id];
        if (scope != v->body && scope != &v->shader->body)
            gll_fail(v->job, GLL_ERROR_INVALID, value->at, "'%s' is not declared here",
                     value->var->name);
    }
    const ir_type *type = gll_ir_check_value(v->job, value);
    if (!gll_ir_same_type(type, value->type))
        gll_ir_fail_type(v->job, value->at, "a value", gll_ir_type_name(v->job->scratch, type),
                         value->type);
}

static void validate_block(validator *v, const ir_block *block);

static void validate_function(validator *v, const ir_function *function)
{
    v->body = &function->body;
    util_for_each (parameter, &function->parameters)
        declare(v, *parameter, v->body);
    validate_block(v, v->body);
    v->body = &v->shader->body;
}

static void validate_block(validator *v, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        for (unsigned i = 0; i < stmt->count; i++) {
            if (stmt->src[i])
                validate_value(v, &stmt->src[i]);
        }
        gll_ir_check_stmt(v->job, stmt);
        if (stmt->kind == IR_DECLARE && block != &v->shader->body)
            declare(v, stmt->var, v->body);
        if (stmt->kind == IR_CALL && !stmt->function->intrinsic && !v->defined[stmt->function->id])
            gll_fail(v->job, GLL_ERROR_INVALID, stmt->at, "the function '%s' is not in the shader",
                     stmt->function->name);
        if (stmt->kind == IR_FUNCTION)
            validate_function(v, stmt->function);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            validate_block(v, &stmt->blocks[i]);
    }
}

void gll_ir_validate(gll_job *job, const ir_shader *shader)
{
    gll_ir_check_control_flow(job, shader);
    validator v = {
        .job = job,
        .shader = shader,
        .scopes = UTIL_NEW_ARRAY(job->scratch, const ir_block *, shader->var_count),
        .defined = UTIL_NEW_ARRAY(job->scratch, bool, shader->function_count),
        .body = &shader->body,
    };
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            declare(&v, stmt->var, &shader->body);
        if (stmt->kind == IR_FUNCTION)
            v.defined[stmt->function->id] = true;
    }
    validate_block(&v, &shader->body);
}
