/* Calls SPIRV-Cross. */
#include "source/glslang/cross/writer.h"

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

static void check(const glsl_writer *writer, spvc_context context, spvc_result result)
{
    if (result == SPVC_ERROR_OUT_OF_MEMORY)
        gll_fail(writer->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    if (result == SPVC_SUCCESS)
        return;
    /* A message about a missing built-in starts with its name. */
    const char *message = spvc_context_get_last_error_string(context);
    gll_writer_refuse(writer, gll_arena_string(writer->job->arena, message, strcspn(message, " (")),
                      "cannot write GLSL %u%s: %s", writer->version, writer->es ? " es" : "",
                      message);
}

static void find_stage(glsl_writer *writer)
{
    SpvExecutionModel model = spvc_compiler_get_execution_model(writer->compiler);
    if (model >= UTIL_COUNT(stages))
        gll_writer_refuse(writer, NULL, "GLSL output has no stage for execution model %u", model);
    writer->stage = stages[model].stage;
    if (writer->target && writer->version < (writer->es ? stages[model].es : stages[model].desktop))
        gll_writer_refuse(writer, "main", "%s has no %s shaders", writer->target,
                          stages[model].name);
}

/* SPIRV-Cross forgets where GL's shaders put the origin. Vulkan's all have it at the top, but that
 * is a matter between the host and its viewport. */
static void keep_origin(const glsl_writer *writer, spvc_context context)
{
    util_text line = {.arena = writer->job->arena};
    spirv_for_each_global (words, &writer->module) {
        if (writer->is_from_vulkan || spirv_op(words) != SpvOpExecutionMode)
            continue;
        bool is_origin = words[2] == SpvExecutionModeOriginUpperLeft;
        if (!is_origin && words[2] != SpvExecutionModePixelCenterInteger)
            continue;
        const char *name = is_origin ? "origin_upper_left" : "pixel_center_integer";
        if (writer->es)
            gll_writer_refuse(writer, name, "GLSL ES has no %s", name);
        gll_text_format(&line, "%s%s", line.size ? ", " : "layout(", name);
    }
    if (line.size == 0)
        return;
    util_put(&line, ") in vec4 gl_FragCoord;");
    check(writer, context, spvc_compiler_add_header_line(writer->compiler, gll_text_string(&line)));
}

/* The ids of the work group's three sizes, or null if it has none. */
static const uint32_t *group_size_ids(const glsl_writer *writer)
{
    const uint32_t *ids = NULL;
    spirv_for_each_global (words, &writer->module) {
        SpvOp op = spirv_op(words);
        if ((op == SpvOpExecutionModeId && words[2] == SpvExecutionModeLocalSizeId) ||
            ((op == SpvOpSpecConstantComposite || op == SpvOpConstantComposite) &&
             spvc_compiler_get_decoration(writer->compiler, words[2], SpvDecorationBuiltIn) ==
                 SpvBuiltInWorkgroupSize))
            ids = words + 3;
    }
    return ids;
}

static uint32_t default_size(const glsl_writer *writer, SpvId id)
{
    const uint32_t *size = spirv_definition(&writer->module, id);
    if (spirv_op(size) != SpvOpConstant && spirv_op(size) != SpvOpSpecConstant)
        gll_writer_refuse(writer, NULL, "GLSL output cannot express a computed work group size");
    return size[3];
}

/* For a work group that can be specialised, SPIRV-Cross forgets the default in Vulkan's GLSL. In
 * GL's it uses gl_WorkGroupSize ahead of the declaration, where that is (1, 1, 1). So the group is
 * declared at the top as well, with SPIRV-Cross's own macros where it has them. */
static void keep_group_size(const glsl_writer *writer, spvc_context context)
{
    const uint32_t *ids = group_size_ids(writer);
    util_text macros = {.arena = writer->job->arena};
    util_text layout = {.arena = writer->job->arena};
    bool can_change = false;
    for (unsigned axis = 0; ids && axis < 3; axis++) {
        const char *size =
            gll_arena_format(writer->job->arena, "%uu", default_size(writer, ids[axis]));
        bool has_id =
            spvc_compiler_has_decoration(writer->compiler, ids[axis], SpvDecorationSpecId);
        if (has_id && !writer->vulkan) {
            const char *macro = gll_arena_format(
                writer->job->arena, "SPIRV_CROSS_CONSTANT_ID_%u",
                spvc_compiler_get_decoration(writer->compiler, ids[axis], SpvDecorationSpecId));
            gll_text_format(&macros, "#ifndef %s\n#define %s %s\n#endif\n", macro, macro, size);
            size = macro;
        }
        gll_text_format(&layout, "%slocal_size_%c = %s", axis ? ", " : "", "xyz"[axis], size);
        can_change |= has_id;
    }
    if (!can_change)
        return;
    gll_text_format(&macros, "layout(%s) in;", gll_text_string(&layout));
    check(writer, context,
          spvc_compiler_add_header_line(writer->compiler, gll_text_string(&macros)));
}

/* GL has only combined samplers. One takes its texture's name, and its sampler's too if needed. */
static void combine_samplers(glsl_writer *writer, spvc_context context)
{
    spvc_compiler compiler = writer->compiler;
    spvc_variable_id dummy = 0;
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    check(writer, context, spvc_compiler_build_dummy_sampler_for_combined_images(compiler, &dummy));
    check(writer, context, spvc_compiler_build_combined_image_samplers(compiler));
    check(writer, context, spvc_compiler_get_combined_image_samplers(compiler, &pairs, &count));
    for (size_t i = 0; i < count; i++) {
        bool is_first = true;
        for (size_t j = 0; j < i && is_first; j++)
            is_first = pairs[j].image_id != pairs[i].image_id;
        const char *name = gll_arena_format(
            writer->job->arena, "%s%s%s", spvc_compiler_get_name(compiler, pairs[i].image_id),
            is_first ? "" : "_",
            is_first ? "" : spvc_compiler_get_name(compiler, pairs[i].sampler_id));
        if (is_first)
            spvc_compiler_set_name(compiler, pairs[i].image_id, "");
        spvc_compiler_set_name(compiler, pairs[i].combined_id, name);
    }
}

static void set_options(const glsl_writer *writer, spvc_context context)
{
    const struct {
        spvc_compiler_option option;
        unsigned value;
    } settings[] = {
        {SPVC_COMPILER_OPTION_GLSL_VERSION, writer->version},
        {SPVC_COMPILER_OPTION_GLSL_ES, writer->es},
        {SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, writer->vulkan},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION,
         writer->has_bindings && !writer->target},
        {SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_EMIT_PUSH_CONSTANT_AS_UNIFORM_BUFFER,
         writer->has_anonymous_push_constants && !writer->vulkan},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_ROW_MAJOR_LOAD_WORKAROUND, false},
        {SPVC_COMPILER_OPTION_FLATTEN_MULTIDIMENSIONAL_ARRAYS, !writer->has_nested_arrays},
    };
    spvc_compiler_options options = NULL;
    check(writer, context, spvc_compiler_create_compiler_options(writer->compiler, &options));
    for (size_t i = 0; i < UTIL_COUNT(settings); i++)
        check(writer, context,
              spvc_compiler_options_set_uint(options, settings[i].option, settings[i].value));
    check(writer, context, spvc_compiler_install_compiler_options(writer->compiler, options));
}

const char *gll_writer_cross_compile(glsl_writer *writer)
{
    spvc_context context = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        gll_fail(writer->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    gll_arena_on_destroy(writer->job->arena, destroy_context, context);

    spvc_parsed_ir module = NULL;
    check(writer, context,
          spvc_context_parse_spirv(context, writer->module.words,
                                   spirv_offset(&writer->module, writer->module.end), &module));
    check(writer, context,
          spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, module,
                                       SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &writer->compiler));
    find_stage(writer);
    gll_writer_keep_guarantees(writer);
    gll_writer_prepare_interface(writer);
    keep_origin(writer, context);
    keep_group_size(writer, context);
    if (!writer->vulkan)
        combine_samplers(writer, context);
    set_options(writer, context);

    const char *text = NULL;
    check(writer, context, spvc_compiler_compile(writer->compiler, &text));
    return text;
}
