/* Replaces each texture lookup by reads from buffers. For example:
 *
 *     uniform sampler2D sky;            buffer sky_texels, sky_layout;
 *                                       vec4 sky_tex(vec2 p, vec2 dx, vec2 dy) { see lookup.h }
 *     c = texture(sky, p);              c = sky_tex(p, dFdxCoarse(p), dFdyCoarse(p));
 *
 * The format and the sampler are those that the options name, and are built into the code.
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/reached.h"
#include "glsl/abi/sample/buffers.h"
#include "glsl/abi/sample/erase.h"
#include "glsl/abi/sample/functions.h"
#include "glsl/abi/sample/operands.h"
#include "glsl/abi/sample/state.h"
#include "glsl/exits.h"

enum { MOST_SAMPLERS = 64 };

typedef struct sampler_pass {
    bool is_alone; /* it is named as a pass, and not among the ABI's, so images stay */
    bool has_derivatives;
    sample_references references;
    sample_buffers buffers;
    sample_functions functions;
    ir_var *fragment_position;
} sampler_pass;

/* ---- Samplers ---- */

static bool uses_sampler(ir_texture_op op)
{
    return op == IR_TEXTURE_TEX || op == IR_TEXTURE_TXB || op == IR_TEXTURE_TXL ||
           op == IR_TEXTURE_TXD || op == IR_TEXTURE_TG4 || op == IR_TEXTURE_LOD;
}

static void add_sampler(const sample_lookup *l, sample_choices *choices, const gll_sampler *sampler,
                        ir_value *applies)
{
    gll_job *job = l->b->shader->job;
    util_for_each (choice, choices) {
        if (!gll_sample_same_sampler(choice->sampler, sampler))
            continue;
        if (choice->applies)
            choice->applies =
                sample_keep(l, "applies", ir_logic_or(l->b, choice->applies, applies));
        return;
    }
    if (choices->count == MOST_SAMPLERS)
        gll_fail(job, GLL_ERROR_LIMIT, l->b->at,
                 "an index may choose among %d different samplers for '%s', and no more",
                 MOST_SAMPLERS, l->texture->info.name);
    util_push(job->scratch, choices, (sample_choice){sampler, applies});
}

/* Several, if the index varies and elements have states of their own. */
static sample_choices find_samplers(sampler_pass *p, const sample_lookup *l,
                                    const sample_reference *reference)
{
    const lower_plan *plan = p->buffers.plan;
    sample_choices choices = {0};
    add_sampler(l, &choices, &gll_sample_state_of(&p->buffers, l->b, reference)->sampler, NULL);
    for (size_t i = 0; reference->index && i < plan->texture_count; i++) {
        int64_t element = gll_sample_named_element(&plan->textures[i], reference->path);
        if (element >= 0)
            add_sampler(l, &choices, &plan->textures[i].sampler,
                        ir_equal_imm(l->b, reference->index, element));
    }
    return choices;
}

/* ---- Lookups ---- */

static sample_lookup start_lookup(sampler_pass *p, ir_iter *it, const sample_reference *reference)
{
    return (sample_lookup){
        .b = &it->builder,
        .block = &it->inserted,
        .texture = gll_sample_texture(&p->buffers, &it->builder, reference),
        .operands[SAMPLE_ELEMENT] = reference->index,
    };
}

static void lower_lookup(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_TEXTURE)
        return;
    sampler_pass *p = it->context;
    ir_builder *b = &it->builder;
    b->simplifies = true;
    sample_handle handle = gll_sample_resolve(&p->references, b, value->src[IR_TEXTURE_SAMPLER]);
    sample_lookup l = start_lookup(p, it, &handle.texture);
    if (uses_sampler(value->texture_op))
        gll_sample_texture(&p->buffers, b, &handle.sampler);
    else
        handle.sampler.index = NULL;

    sample_choices samplers = find_samplers(p, &l, &handle.sampler);
    bool needs_lod = value->texture_op == IR_TEXTURE_LOD;
    util_for_each (each, &samplers)
        needs_lod |= gll_sample_needs_lod(l.texture, each->sampler);
    gll_sample_take_operands(&l, value, needs_lod && p->has_derivatives);

    ir_value *result = ir_load(b, gll_ir_temporary(b, "sampled", value->type));
    gll_sample_call(&p->functions, &l, &samplers, result);
    gll_ir_replace(it, result);
    b->simplifies = false;
}

/* ---- Images and subpass inputs ---- */

static ir_value *fragment_position(sampler_pass *p, ir_builder *b)
{
    if (!p->fragment_position) {
        p->fragment_position = gll_ir_built_in_variable(b, GLL_BUILT_IN_FragCoord,
                                                        ir_vector_type(IR_FLOAT, 4), IR_MODE_INPUT);
        gll_ir_link(&p->buffers.declarations, NULL, gll_ir_declare(b, p->fragment_position));
    }
    return ir_convert(
        b, gll_ir_swizzle(b, ir_load(b, p->fragment_position), ir_leading_swizzle(2), 2), IR_INT);
}

static void lower_image_call(sampler_pass *p, ir_iter *it, const ir_stmt *call)
{
    ir_builder *b = &it->builder;
    sample_handle handle = gll_sample_resolve(&p->references, b, call->src[1]);
    sample_lookup l = start_lookup(p, it, &handle.texture);
    ir_intrinsic intrinsic = call->function->intrinsic;
    ir_value *result;
    if (intrinsic == IR_INTRINSIC_image_size) {
        result = gll_sample_size(&l, ir_uint(b, 0));
    } else if (intrinsic == IR_INTRINSIC_image_samples) {
        result = gll_sample_field(&l, SAMPLE_SAMPLES);
    } else if (l.texture->info.kind == GLL_OPAQUE_IMAGE) {
        gll_sample_take_arguments(&l, call);
        gll_abi_access_texel(it, l.texture->format,
                             gll_sample_texel(&l, gll_sample_fetched_address(&l)));
        return;
    } else if (intrinsic == IR_INTRINSIC_image_load) {
        gll_sample_take_arguments(&l, call);
        l.operands[SAMPLE_OFFSET] = fragment_position(p, b);
        result = gll_sample_look_up(&l);
    } else {
        gll_fail(b->shader->job, GLL_ERROR_INVALID, b->at, "the subpass input '%s' is read-only",
                 l.texture->info.name);
    }
    abi_replace_call(it,
                     call->src[0] ? gll_sample_fit_result(&l, result, call->src[0]->type) : NULL);
}

/* abi/images.c takes the other images. */
static bool needs_layout(const ir_type *type, bool is_whole_variable, bool with_images)
{
    if (ir_is_opaque(type, GLL_OPAQUE_IMAGE))
        return with_images && (!is_whole_variable || type->opaque.is_multisampled);
    return sample_holds_textures(type, with_images);
}

static void lower_statement(ir_iter *it, ir_stmt *stmt)
{
    sampler_pass *p = it->context;
    if (abi_calls(stmt, IR_FAMILY_IMAGE) &&
        needs_layout(stmt->src[1]->type, stmt->src[1]->kind == IR_VAR_REF, !p->is_alone))
        lower_image_call(p, it, stmt);
    else
        gll_sample_follow_copies(&p->references, it, stmt);
}

/* ---- The whole shader ---- */

/* Returns whether there is anything to do. A shader that states no stage is taken for a fragment
 * shader, unless it has a work group or a position. */
static bool read_declarations(sampler_pass *p, const ir_shader *shader, bool *has_structs)
{
    bool has_textures = false;
    bool may_be_fragment = shader->stage == GLL_STAGE_UNKNOWN && !shader->group_size[0];
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE)
            continue;
        ir_var *var = stmt->var;
        bool holds = needs_layout(var->type, true, !p->is_alone);
        has_textures |= holds;
        *has_structs |= holds && ir_without_arrays(var->type)->base == IR_STRUCT;
        may_be_fragment &= ir_built_in_of(var) != GLL_BUILT_IN_Position;
        if (ir_built_in_of(var) == GLL_BUILT_IN_FragCoord)
            p->fragment_position = var;
    }
    p->has_derivatives = may_be_fragment || ir_has_derivatives(shader);
    return has_textures;
}

static bool lower_textures(sampler_pass *p, ir_shader *shader)
{
    bool has_structs = false;
    if (!read_declarations(p, shader, &has_structs))
        return false;
    if (p->is_alone)
        gll_abi_keep_reached(shader);
    p->references = gll_sample_find_references(shader, !p->is_alone);
    gll_ir_iterate(shader, &(ir_visitor){lower_lookup, lower_statement, p});

    /* The targets pass over an unused uniform, so compiling can mostly spare this walk. */
    if (p->is_alone || has_structs || p->references.has_copies)
        gll_sample_erase_textures(shader, !p->is_alone);
    ir_stmt *code = shader->body.first;
    while (code && code->kind == IR_DECLARE)
        code = code->next;
    gll_move_statements(&p->buffers.declarations, p->buffers.declarations.first, &shader->body,
                        code);
    gll_move_statements(&p->functions.definitions, p->functions.definitions.first, &shader->body,
                        code);
    if (shader->is_deep)
        gll_ir_check_control_flow(shader->job, shader);
    return true;
}

sample_textures gll_abi_lower_textures(ir_shader *shader, const lower_plan *plan)
{
    sampler_pass p = {.buffers = {.plan = plan, .has_intrinsics = plan->blends_bytes}};
    lower_textures(&p, shader);
    return p.buffers.textures;
}

static bool run(ir_shader *shader, const lower_plan *plan)
{
    return lower_textures(&(sampler_pass){.is_alone = true, .buffers.plan = plan}, shader);
}

const lower_pass gll_pass_sample = {
    .name = "sample",
    .summary = "texture lookups: texels are read from buffers",
    .accuracy = GLL_WITHIN_GLSL,
    .needs_tree = true,
    .run_with_plan = run,
};

/* Proof.
 * (check :test textures :how "the formulas of OpenGL 4.6 in doubles; docs/textures.md has the
 * bound")
 */
