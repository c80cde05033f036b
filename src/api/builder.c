/* Starting and finishing a shader, and what all builder calls share. */
#include "api/builder.h"

#include "ir/share.h"

typedef struct build_request {
    api_build_fn *build;
    api_call *call;
    const void *result;
} build_request;

static void run_build(gll_job *job, void *context)
{
    build_request *request = context;
    request->result = request->build(request->call);
    (void)job;
}

void *gll_api_build(gll_shader *shader, api_build_fn *build, api_call *call)
{
    if (!shader || shader->first_error.status != GLL_OK)
        return NULL;
    build_request request = {build, call, NULL};
    call->b.shader = shader;
    shader->first_error.size = sizeof shader->first_error;
    gll_job_run(shader->job, run_build, &request, &shader->first_error);
    return (void *)request.result;
}

void gll_api_fail_argument(const api_call *call, const char *problem)
{
    gll_fail(call->b.shader->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "%s: %s", call->function_name,
             problem);
}

void *gll_api_own_node(const api_call *call, const void *node)
{
    api_require(call, node, "an argument is null");
    api_require(call, gll_arena_holds(call->b.shader->arena, node), "a node is another shader's");
    return (void *)node;
}

const ir_type *gll_api_own_type(const api_call *call, const ir_type *type)
{
    api_require(call, type, "a type is null");
    api_require(call, !type->owner || type->owner == call->b.shader, "a type is another shader's");
    return type;
}

ir_stmt *gll_api_new_stmt(const api_call *call, ir_stmt *stmt)
{
    gll_api_own_node(call, stmt);
    api_require(call, !stmt->is_linked, "the statement is in a block already");
    return stmt;
}

const char *gll_api_own_text(const api_call *call)
{
    api_require(call, call->text, "a name is null");
    return gll_arena_string(call->b.shader->arena, call->text, strlen(call->text));
}

static void create(gll_job *job, void *shader)
{
    *(ir_shader **)shader = gll_ir_shader_create(job);
}

gll_status gll_shader_create(gll_stage stage, const uint32_t *group_size,
                             const gll_options *options, gll_shader **shader, gll_error *error)
{
    if (!shader)
        return gll_api_null_argument(error, __func__);
    *shader = NULL;
    if ((unsigned)stage > GLL_STAGE_COMPUTE)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "%s: there is no such stage", __func__);
    for (unsigned axis = 0; group_size && axis < 3; axis++) {
        if (group_size[axis] == 0 || group_size[axis] > INT32_MAX)
            return gll_error_set(error, GLL_ERROR_ARGUMENT, "a work group's size cannot be %u",
                                 group_size[axis]);
    }
    gll_options given;
    if (!gll_api_read_options(&given, options, error))
        return GLL_ERROR_ARGUMENT;

    gll_status status = gll_api_create(given.memory_limit, create, shader, error);
    if (status != GLL_OK)
        return status;
    (*shader)->stage = stage;
    static const uint32_t usual_size[3] = {IR_DEFAULT_GROUP_SIZE, 1, 1};
    if (!group_size && stage == GLL_STAGE_COMPUTE)
        group_size = usual_size;
    if (group_size)
        memcpy((*shader)->group_size, group_size, sizeof(*shader)->group_size);
    return GLL_OK;
}

static const void *set_layout(api_call *call)
{
    api_require(call, call->text, "the name is null");
    ir_setting setting = gll_ir_find_setting(call->text, strlen(call->text));
    api_require(call, setting != IR_SETTING_COUNT, "there is no such layout qualifier");
    api_require(call, call->number <= INT32_MAX, "the number is too large");
    api_require(call, gll_ir_settings[setting].has_number || call->number == 0,
                "the qualifier takes no number");
    call->b.shader->settings[setting] = (ir_setting_value){true, (int32_t)call->number};
    return NULL;
}

void gll_build_layout(gll_shader *shader, const char *name, uint32_t number)
{
    API_BUILD(shader, set_layout, .text = name, .number = number);
}

static const void *append(api_call *call)
{
    ir_shader *shader = call->b.shader;
    ir_block *block = gll_api_own_node(call, call->items);
    gll_ir_link(block == &shader->body ? api_top_level(shader) : block, NULL,
                gll_api_new_stmt(call, call->node));
    shader->is_unfinished = true;
    return NULL;
}

void gll_block_append(gll_shader *shader, gll_block *block, gll_stmt *stmt)
{
    API_BUILD(shader, append, .items = block, .node = stmt);
}

void gll_api_finish(ir_builder *b)
{
    ir_shader *shader = b->shader;
    ir_note_nesting(shader, gll_ir_check_control_flow(shader->job, shader));

    ir_block statements = shader->body;
    shader->body = (ir_block){0};
    gll_ir_insert(b, &shader->body, NULL, &statements);
    gll_ir_validate(shader->job, shader);
    shader->is_unfinished = false;
}

static const void *finish(api_call *call)
{
    api_require(call, !call->b.shader->is_being_visited, "a visitor cannot finish its shader");
    gll_api_finish(&call->b);
    return NULL;
}

gll_status gll_api_report(const ir_shader *shader, gll_error *error)
{
    if (shader->first_error.status != GLL_OK)
        UTIL_WRITE_SIZED(error, &shader->first_error);
    return shader->first_error.status;
}

gll_status gll_shader_finish(gll_shader *shader, gll_error *error)
{
    if (!shader)
        return gll_api_null_argument(error, __func__);
    if (!UTIL_HAS_VALID_SIZE(error))
        return GLL_ERROR_ARGUMENT;
    API_BUILD(shader, finish, .count = 0);
    return gll_api_report(shader, error);
}
