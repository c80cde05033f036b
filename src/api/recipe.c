/* One operation, lowered, for a driver that keeps its own IR. */
#include "api/api.h"
#include "glsl-lower/pass.h"

typedef struct recipe_request {
    ir_op op;
    const ir_type *result_type;
    const ir_type *const *operand_types;
    unsigned count;
    gll_options options;
    ir_shader *shader;
    ir_function *function;
} recipe_request;

static void make_recipe(gll_job *job, void *context)
{
    recipe_request *request = context;
    lower_plan plan = gll_api_plan_of(job, &request->options);
    ir_builder b = {.shader = request->shader = gll_ir_shader_create(job)};
    request->function = gll_ir_operation_function(&b, "recipe", request->op, request->result_type,
                                                  request->count, request->operand_types, NULL);

    /* The operation itself goes too, unless it goes with its types. */
    if (!(b.shader->scalar_types & gll_plan_removed_types(&plan)))
        plan.operations[request->op] |= b.shader->operations[request->op];

    /* Tidying keeps only what main reaches, and a recipe has no main. The late passes change
     * only the shape of code. */
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++)
        plan.whole_passes[id] &=
            gll_passes[id]->accuracy != GLL_TIDYING || gll_passes[id]->runs_late;
    gll_plan_run(b.shader, &plan);
}

gll_status gll_recipe_create(gll_op op, const gll_type *result_type,
                             const gll_type *const *operand_types, unsigned count,
                             const gll_options *options, gll_shader **shader,
                             gll_function **function, gll_error *error)
{
    if (shader)
        *shader = NULL;
    if (function)
        *function = NULL;
    if (!operand_types || !shader || !function)
        return gll_api_null_argument(error, __func__);
    bool is_valid =
        api_is_op(op) && count <= IR_MAX_OPERANDS && (!result_type || ir_is_numeric(result_type));
    for (unsigned i = 0; is_valid && i < count; i++)
        is_valid = operand_types[i] && ir_is_numeric(operand_types[i]);
    if (!is_valid)
        return gll_error_set(error, GLL_ERROR_ARGUMENT,
                             "a recipe needs an operation and up to four numeric types");

    recipe_request request = {
        .op = (ir_op)op,
        .result_type = result_type,
        .operand_types = operand_types,
        .count = count,
    };
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    gll_status status = gll_api_create(request.options.memory_limit, make_recipe, &request, error);
    *shader = status == GLL_OK ? request.shader : NULL;
    *function = status == GLL_OK ? request.function : NULL;
    return status;
}
