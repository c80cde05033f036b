/* Calls SPIRV-Cross. */
#include "glsl/adapters/back_end.h"

static const struct {
    gll_stage stage;
    const char *name;
    unsigned desktop; /* the first versions that have it */
    unsigned es;
} stages[] = {
    [SpvExecutionModelVertex] = {GLL_STAGE_VERTEX, "vertex", 110, 100},
    [SpvExecutionModelTessellationControl] = {GLL_STAGE_TESS_CONTROL, "tessellation", 400, 320},
    [SpvExecutionModelTessellationEvaluation] = {GLL_STAGE_TESS_EVALUATION, "tessellation", 400,
                                                 320},
    [SpvExecutionModelGeometry] = {GLL_STAGE_GEOMETRY, "geometry", 150, 320},
    [SpvExecutionModelFragment] = {GLL_STAGE_FRAGMENT, "fragment", 110, 100},
    [SpvExecutionModelGLCompute] = {GLL_STAGE_COMPUTE, "compute", 430, 310},
};

static void destroy_context(void *context)
{
    spvc_context_destroy(context);
}

static void check(const back_end *back, spvc_context context, spvc_result result)
{
    if (result == SPVC_ERROR_OUT_OF_MEMORY)
        gll_fail(back->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    if (result == SPVC_SUCCESS)
        return;
    /* A message about a missing built-in starts with its name. */
    const char *message = spvc_context_get_last_error_string(context);
    gll_back_refuse(back, gll_arena_string(back->job->arena, message, strcspn(message, " (")),
                    "cannot write GLSL %u%s: %s", back->version, back->es ? " es" : "", message);
}

static void find_stage(back_end *back)
{
    SpvExecutionModel model = spvc_compiler_get_execution_model(back->compiler);
    if (model >= UTIL_COUNT(stages))
        gll_back_refuse(back, NULL, "GLSL output has no stage for execution model %u", model);
    back->stage = stages[model].stage;
    if (back->target && back->version < (back->es ? stages[model].es : stages[model].desktop))
        gll_back_refuse(back, "main", "%s has no %s shaders", back->target, stages[model].name);
}

/* GL has only combined samplers. One takes its texture's name, and its sampler's too if needed. */
static void combine_samplers(back_end *back, spvc_context context)
{
    spvc_compiler compiler = back->compiler;
    spvc_variable_id dummy = 0;
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    check(back, context, spvc_compiler_build_dummy_sampler_for_combined_images(compiler, &dummy));
    check(back, context, spvc_compiler_build_combined_image_samplers(compiler));
    check(back, context, spvc_compiler_get_combined_image_samplers(compiler, &pairs, &count));
    for (size_t i = 0; i < count; i++) {
        bool is_first = true;
        for (size_t j = 0; j < i && is_first; j++)
            is_first = pairs[j].image_id != pairs[i].image_id;
        const char *name = gll_arena_format(
            back->job->arena, "%s%s%s", spvc_compiler_get_name(compiler, pairs[i].image_id),
            is_first ? "" : "_",
            is_first ? "" : spvc_compiler_get_name(compiler, pairs[i].sampler_id));
        if (is_first)
            spvc_compiler_set_name(compiler, pairs[i].image_id, "");
        spvc_compiler_set_name(compiler, pairs[i].combined_id, name);
    }
}

static void set_options(const back_end *back, spvc_context context)
{
    bool has_nested_arrays = back->version >= (back->es ? 310 : 430);
    const struct {
        spvc_compiler_option option;
        unsigned value;
    } settings[] = {
        {SPVC_COMPILER_OPTION_GLSL_VERSION, back->version},
        {SPVC_COMPILER_OPTION_GLSL_ES, back->es},
        {SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, back->vulkan},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, back->has_bindings && !back->target},
        {SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_EMIT_PUSH_CONSTANT_AS_UNIFORM_BUFFER,
         back->has_anonymous_push_constants && !back->vulkan},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_ROW_MAJOR_LOAD_WORKAROUND, false},
        {SPVC_COMPILER_OPTION_FLATTEN_MULTIDIMENSIONAL_ARRAYS, back->target && !has_nested_arrays},
    };
    spvc_compiler_options options = NULL;
    check(back, context, spvc_compiler_create_compiler_options(back->compiler, &options));
    for (size_t i = 0; i < UTIL_COUNT(settings); i++)
        check(back, context,
              spvc_compiler_options_set_uint(options, settings[i].option, settings[i].value));
    check(back, context, spvc_compiler_install_compiler_options(back->compiler, options));
}

const char *gll_back_cross_compile(back_end *back)
{
    spvc_context context = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        gll_fail(back->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    gll_arena_on_destroy(back->job->arena, destroy_context, context);

    spvc_parsed_ir module = NULL;
    check(back, context,
          spvc_context_parse_spirv(context, back->module.words, back->module.count, &module));
    check(back, context,
          spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, module,
                                       SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &back->compiler));
    find_stage(back);
    gll_back_prepare_interface(back);
    if (!back->vulkan)
        combine_samplers(back, context);
    set_options(back, context);

    const char *text = NULL;
    check(back, context, spvc_compiler_compile(back->compiler, &text));
    return text;
}
