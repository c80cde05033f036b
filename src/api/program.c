/* Compiling, reflecting and running. */
#include "api/api.h"
#include "api/tiler.h"
#include "glsl/abi/abi.h"
#include "ir/interpret/interpret.h"

static const api_target *choose_target(gll_job *job, const gll_options *options)
{
    const api_target *target = gll_api_target(job, options->target ? options->target : "host");
    if (target->kind == GLL_TARGET_GLSL)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "the target '%s' gives GLSL, not code that can be run", target->name);
    return target;
}

static uint32_t choose_subgroup_size(gll_job *job, const api_target *target,
                                     const dag_target *machine, uint32_t wanted)
{
    enum { USUAL = 8, LARGEST = 64 };
    if (target->kind != GLL_TARGET_INTERPRETER) {
        if (wanted && wanted != machine->lanes)
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "subgroup size %u: '%s' has %u, and only 'interp' takes another", wanted,
                     target->name, machine->lanes);
        return machine->lanes;
    }
    if (wanted && (wanted < IR_QUAD_SIZE || wanted > LARGEST || !util_is_power_of_two(wanted)))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "subgroup size: expected 4, 8, 16, 32 or 64, found %u", wanted);
    return wanted ? wanted : USUAL;
}

/* Gives the program its interface and its interpreter or code, or writes the code to `out`. */
static void build(gll_job *job, const ir_shader *original, const gll_options *options,
                  gll_program *program, gll_format format, util_text *out)
{
    dag_target machine;
    lower_plan plan = gll_api_plan(job, options, program->target, &machine);
    gll_api_require_usable(job, original);
    program->stage = original->stage;
    uint32_t lanes = choose_subgroup_size(job, program->target, &machine, options->subgroup_size);

    /* The interpreter keeps its tree. Machine code needs none once it is made. */
    if (program->target->kind == GLL_TARGET_INTERPRETER) {
        ir_shader *shader = gll_ir_clone(job, original);
        program->interface = gll_abi_lower(shader, &plan, lanes, options->tiles);
        program->interpreter = gll_ir_prepare_interpreter(shader, program->interface);
        return;
    }
    job->source = original->job->source;
    ir_shader *shader = gll_ir_working_copy(gll_arena_create(job->scratch), original);
    program->interface = gll_abi_lower(shader, &plan, lanes, options->tiles);
    if (options->interleave) {
        machine.longest_run = (uint8_t)UTIL_MIN(machine.longest_run, options->interleave);
        machine.forces_run = true;
    }
    backend_request request = {program->target->which, options->flags, options->register_limit, out,
                               format};
    program->code = gll_backend_compile(shader, program->interface, &machine, &request);
}

void gll_api_write_code(gll_job *job, const ir_shader *shader, const gll_options *options,
                        gll_format format, util_text *out)
{
    gll_program program = {.target = choose_target(job, options)};
    if (format == GLL_FORMAT_HSACO)
        gll_api_require_hsa(job, program.target);
    if (program.target->kind == GLL_TARGET_INTERPRETER)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the target 'interp' has no machine code");
    build(job, shader, options, &program, format, out);
}

typedef struct compile_request {
    const ir_shader *shader;
    gll_options options;
    gll_program *program;
} compile_request;

static void compile(gll_job *job, void *context)
{
    compile_request *request = context;
    gll_program *program = request->program = UTIL_NEW(job->arena, gll_program);
    program->job = job;
    program->flags = request->options.flags;
    program->target = choose_target(job, &request->options);
    build(job, request->shader, &request->options, program, GLL_FORMAT_OBJECT, NULL);
    job->source = (util_source_map){0}; /* the program may outlive the shader */
}

gll_status gll_program_compile(const gll_shader *shader, const gll_options *options,
                               gll_program **program, gll_error *error)
{
    if (program)
        *program = NULL;
    if (!shader || !program)
        return gll_api_null_argument(error, __func__);
    compile_request request = {.shader = shader};
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    gll_status status = gll_api_create(request.options.memory_limit, compile, &request, error);
    if (status == GLL_OK)
        *program = request.program;
    return status;
}

void gll_program_free(gll_program *program)
{
    if (program)
        gll_job_destroy(program->job);
}

gll_status gll_program_get_info(const gll_program *program, gll_program_info *info)
{
    if (!program || !info)
        return GLL_ERROR_ARGUMENT;
    const ir_interface *interface = program->interface;
    gll_program_info ours = {
        .target = program->target->name,
        .stage = program->stage,
        .slot_count = interface->slots.count,
        .variable_count = interface->variables.count,
        .writes_memory = interface->writes_memory,
        .code = program->code.bytes,
        .code_bytes = program->code.size,
        .instructions = program->code.instructions,
        .vector_registers = program->code.vector_registers,
        .scalar_registers = program->code.scalar_registers,
        .spills = program->code.spills,
        .interleave = program->code.interleave,
        .shared_bytes = interface->shared_bytes,
        .scratch_bytes = program->code.scratch_bytes,
        .works_together = interface->works_together,
        .flags = program->flags,
        .subgroup_size = interface->subgroup_size,
        .uses_quads = interface->uses_quads,
        .texture_count = interface->textures.count,
        .primitive_invocations = interface->primitive_invocations,
        .output_vertices = interface->output_vertices,
    };
    if (interface->tiling) {
        ours.plane_bytes = interface->slots.items[interface->tiling->plane_slot].stride;
        ours.workspace_bytes = api_tiler_bytes(program);
    }
    memcpy(ours.group_size, interface->group_size, sizeof ours.group_size);
    return UTIL_WRITE_SIZED(info, &ours) ? GLL_OK : GLL_ERROR_ARGUMENT;
}

bool gll_program_get_layout(const gll_program *program, const char *name, uint32_t *number)
{
    return gll_api_get_setting(program ? program->interface->settings : NULL, name, number);
}

gll_status gll_program_get_slot(const gll_program *program, uint32_t index, gll_slot *slot)
{
    if (!program || !slot || index >= program->interface->slots.count)
        return GLL_ERROR_ARGUMENT;
    return UTIL_WRITE_SIZED(slot, &program->interface->slots.items[index]) ? GLL_OK
                                                                           : GLL_ERROR_ARGUMENT;
}

gll_status gll_program_get_variable(const gll_program *program, uint32_t index,
                                    gll_variable *variable)
{
    if (!program || !variable || index >= program->interface->variables.count)
        return GLL_ERROR_ARGUMENT;
    return UTIL_WRITE_SIZED(variable, &program->interface->variables.items[index])
               ? GLL_OK
               : GLL_ERROR_ARGUMENT;
}

gll_status gll_program_get_texture(const gll_program *program, uint32_t index,
                                   gll_texture_info *info)
{
    if (!program || !info || index >= program->interface->textures.count)
        return GLL_ERROR_ARGUMENT;
    return UTIL_WRITE_SIZED(info, &program->interface->textures.items[index]) ? GLL_OK
                                                                              : GLL_ERROR_ARGUMENT;
}

typedef struct run_request {
    const gll_program *program;
    const gll_dispatch *dispatch;
} run_request;

static void run(gll_job *job, void *context)
{
    const run_request *request = context;
    const gll_program *program = request->program;
    if (program->target->kind == GLL_TARGET_AMDGPU)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE,
                 "code for '%s' runs on a GPU, or through gll_simulator_run",
                 program->target->name);
    ir_launch launch = gll_ir_resolve_dispatch(job, program->interface, request->dispatch);
    gll_ir_check_textures(job, program->interface, launch.buffers);
    launch.is_hostile = program->flags & GLL_SELF_CHECK;
    if (program->interpreter)
        gll_ir_interpret(job, program->interpreter, &launch);
    else
        gll_backend_run(job, &program->code, &launch);
}

gll_status gll_program_run(const gll_program *program, const gll_dispatch *dispatch,
                           gll_error *error)
{
    if (!program || !dispatch)
        return gll_api_null_argument(error, __func__);
    run_request request = {program, dispatch};
    return gll_job_run_once(program->job->memory_limit, run, &request, error);
}

static void check_dispatch(gll_job *job, void *context)
{
    const run_request *request = context;
    const ir_interface *interface = request->program->interface;
    gll_ir_check_textures(job, interface,
                          gll_ir_resolve_dispatch(job, interface, request->dispatch).buffers);
}

gll_status gll_program_check_textures(const gll_program *program, const gll_buffer *buffers,
                                      size_t buffer_count, gll_error *error)
{
    if (!program)
        return gll_api_null_argument(error, __func__);
    gll_dispatch dispatch = {sizeof dispatch, .buffers = buffers, .buffer_count = buffer_count};
    run_request request = {program, &dispatch};
    return gll_job_run_once(program->job->memory_limit, check_dispatch, &request, error);
}
