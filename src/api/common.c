/* Plumbing for entry points, and what the library says about itself. */
#include "api/api.h"

gll_status gll_api_null_argument(gll_error *error, const char *function)
{
    return gll_error_set(error, GLL_ERROR_ARGUMENT, "%s: an argument is null", function);
}

static const char *find_fault(const gll_options *options)
{
    if (options->flags & ~(uint32_t)(GLL_RELAXED | GLL_PORTABLE | GLL_SELF_CHECK |
                                     GLL_AUTO_LOCATIONS | GLL_KEEP_CONSTANT_IDS))
        return "flags has a bit that this release does not know";
    if ((unsigned)options->stage > GLL_STAGE_COMPUTE)
        return "stage is no stage";
    if (options->interleave == 3 || options->interleave > 4)
        return "interleave is not 0, 1, 2 or 4";
    if (options->specialization_count && !options->specializations)
        return "specializations is null";
    if (options->texture_count && !options->textures)
        return "textures is null";
    if (options->lack_count && !options->lacks)
        return "lacks is null";
    for (size_t i = 0; i < options->lack_count; i++) {
        gll_lack lack = options->lacks[i];
        uint32_t features = GLL_LACK_MATRICES | GLL_LACK_VECTORS | GLL_LACK_VARYING_INDICES |
                            GLL_LACK_EARLY_JUMPS | GLL_LACK_CALLS;
        uint32_t known = IR_TYPES_ALL | (lack.op == GLL_OP_NONE ? features : 0);
        if ((lack.op != GLL_OP_NONE && !api_is_op(lack.op)) || lack.scalars & ~known)
            return "lacks names an operation or a type that does not exist";
    }
    return NULL;
}

bool gll_api_read_options(gll_options *ours, const gll_options *theirs, gll_error *error)
{
    if (!UTIL_READ_SIZED(ours, theirs, error))
        return false;
    const char *fault = find_fault(ours);
    if (fault)
        gll_error_set(error, GLL_ERROR_ARGUMENT, "gll_options.%s", fault);
    return !fault;
}

gll_status gll_api_create(size_t memory_limit, util_work_fn *work, void *context, gll_error *error)
{
    gll_job *job = gll_job_create(memory_limit);
    if (!job)
        return gll_error_set(error, GLL_ERROR_OUT_OF_MEMORY, "out of memory");
    gll_status status = gll_job_run(job, work, context, error);
    if (status != GLL_OK)
        gll_job_destroy(job);
    return status;
}

void gll_api_require_usable(gll_job *job, const ir_shader *shader)
{
    if (shader->first_error.status != GLL_OK)
        gll_fail_with(job, &shader->first_error);
    if (shader->is_being_visited)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the shader is being visited");
    if (shader->is_unfinished)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "call gll_shader_finish first");
}

const char *gll_version(void)
{
    return GLL_VERSION;
}

bool gll_get_pass(size_t index, gll_pass_info *info)
{
    if (index >= LOWER_PASS_COUNT)
        return false;
    const lower_pass *pass = gll_passes[index];
    gll_pass_info ours = {sizeof ours, pass->name, pass->summary, pass->accuracy};
    return UTIL_WRITE_SIZED(info, &ours);
}

bool gll_api_get_setting(const ir_setting_value *settings, const char *name, uint32_t *number)
{
    ir_setting setting =
        settings && name ? gll_ir_find_setting(name, strlen(name)) : IR_SETTING_COUNT;
    ir_setting_value value = setting < IR_SETTING_COUNT ? settings[setting] : (ir_setting_value){0};
    if (number)
        *number = (uint32_t)value.number;
    return value.is_set;
}
