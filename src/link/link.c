/* The order of the steps. docs/linking.md says what a host sees of each. */
#include "link/adapt/adapt.h"
#include "link/check/check.h"
#include "link/match/match.h"

static const char *file_of(const link_stage *stage)
{
    return stage->source.name ? stage->source.name : "another input";
}

static void insert_in_pipeline(link_program *program, link_stage *stage)
{
    gll_stage kind = stage->shader->stage;
    link_stage **at = &program->first;
    if (program->count > 1 && (kind == GLL_STAGE_UNKNOWN || kind == GLL_STAGE_COMPUTE))
        gll_link_fail_stage(stage, GLL_NOWHERE, "cannot be linked with %s",
                            file_of(&program->stages[stage == program->stages]));
    for (; *at && (*at)->shader->stage <= kind; at = &(*at)->next) {
        if ((*at)->shader->stage == kind)
            gll_link_fail_stage(stage, GLL_NOWHERE, "is the second, after %s", file_of(*at));
        stage->previous = *at;
    }
    stage->next = *at;
    if (stage->next)
        stage->next->previous = stage;
    *at = stage;
}

/* SPIR-V lets either stage say how to tessellate, and GLSL only the second. */
static void inherit_tessellation(link_stage *stage)
{
    static const ir_setting settings[] = {
        IR_SETTING_triangles,
        IR_SETTING_quads,
        IR_SETTING_isolines,
        IR_SETTING_equal_spacing,
        IR_SETTING_fractional_even_spacing,
        IR_SETTING_fractional_odd_spacing,
        IR_SETTING_cw,
        IR_SETTING_ccw,
        IR_SETTING_point_mode,
    };
    ir_shader *control = stage->previous->shader;
    if (control->stage != GLL_STAGE_TESS_CONTROL ||
        stage->shader->stage != GLL_STAGE_TESS_EVALUATION)
        return;
    for (size_t i = 0; i < UTIL_COUNT(settings); i++) {
        stage->shader->settings[settings[i]].is_set |= control->settings[settings[i]].is_set;
        control->settings[settings[i]].is_set = false;
    }
}

static link_program *gather(gll_job *job, ir_shader *const *shaders, const util_source_map *sources,
                            size_t count)
{
    util_arena *arena = job->scratch;
    link_program *program = UTIL_NEW(arena, link_program);
    *program =
        (link_program){job, arena, UTIL_NEW_ARRAY(arena, link_stage, count), count, .first = NULL};
    for (size_t i = 0; i < count; i++)
        program->stages[i] = (link_stage){program, shaders[i], .source = sources[i]};
    for (size_t i = 0; i < count; i++) {
        insert_in_pipeline(program, &program->stages[i]);
        gll_link_list_items(&program->stages[i]);
        gll_link_read_as_source(&program->stages[i]);
        gll_link_name_stripped(&program->stages[i]);
    }
    return program;
}

static void match(link_program *program)
{
    link_for_each_stage (stage, program) {
        if (stage->previous) {
            gll_link_match_varyings(stage);
            inherit_tessellation(stage);
        }
    }
    if (program->count > 1)
        gll_link_share_resources(program);
}

link_program *gll_link_stages(gll_job *job, ir_shader *const *shaders,
                              const util_source_map *sources, size_t count)
{
    link_program *program = gather(job, shaders, sources, count);
    match(program);
    return program;
}

void gll_link_strictly(gll_job *job, ir_shader *const *shaders, const util_source_map *sources,
                       size_t count, bool is_separable)
{
    link_program *program = gather(job, shaders, sources, count);
    program->is_strict = true;
    gll_link_check_stages(program, is_separable);
    link_for_each_stage (stage, program)
        gll_link_check_locations(stage);
    match(program);
    gll_link_check_peers(program);
    gll_link_check_uniform_locations(program);
}

static void each_stage(link_program *program, void (*pass)(link_stage *stage))
{
    link_for_each_stage (stage, program) {
        program->job->source = stage->source;
        pass(stage);
    }
}

/* These ask more of the host or need both stages, so a lone stage is refused instead. */
static void add_stand_ins(link_program *program)
{
    const glsl_language *language = &program->language;
    if (!language->vulkan)
        each_stage(program, gll_link_read_blocks_as_words);
    if (language->is_target)
        each_stage(program, gll_link_drop_captures);
    if (!language->es)
        return;
    each_stage(program, gll_link_split_attributes);
    each_stage(program, gll_link_replace_1d_textures);
    each_stage(program, gll_link_replace_initializers);
    if (language->is_target)
        each_stage(program, gll_link_help_rasteriser);
}

void gll_link_adapt(link_program *program, const glsl_language *language,
                    const gll_options *options)
{
    program->is_spirv = !language;
    program->language = language ? *language : gll_link_spirv_rules(program, options);
    program->numbers_lone_varyings = options->flags & GLL_AUTO_LOCATIONS;

    each_stage(program, gll_link_follow_passes);
    each_stage(program, gll_link_drop_unused);
    each_stage(program, gll_link_replace_legacy);
    each_stage(program, gll_link_translate_built_ins);
    if (program->language.vulkan) {
        gll_link_gather_uniforms(program);
    } else {
        each_stage(program, gll_link_replace_subpass_inputs);
        each_stage(program, gll_link_replace_push_constants);
        gll_link_combine_samplers(program);
    }
    each_stage(program, gll_link_shape_varyings);
    if (program->count > 1)
        add_stand_ins(program);
    each_stage(program, gll_link_match_interpolation);
    each_stage(program, gll_link_name_by_location);
    gll_link_fit_locations(program);
    gll_link_fit_bindings(program);
    if (!program->is_spirv) {
        /* A GLSL compiler refuses shared locations that a driver lets pass in SPIR-V. */
        each_stage(program, gll_link_check_locations);
        gll_link_check_uniform_locations(program);
        gll_link_choose_names(program);
    }
    link_for_each_stage (stage, program)
        stage->shader->dialect.vulkan = program->language.vulkan;
}
