/* Replaces each texture lookup by reads from buffers. Equal lookups share a function:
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
#include "glsl/abi/sample/operands.h"
#include "glsl/abi/sample/state.h"
#include "ir/share.h"
#include "ir/texture.h"

typedef struct sampler_pass {
    bool is_alone; /* it is named as a pass, and not among the ABI's, so images stay */
    bool has_derivatives;
    sample_references references;
    sample_buffers buffers;
    util_map functions;   /* by signature */
    ir_block definitions; /* of those */
    ir_var *fragment_position;
} sampler_pass;

/* ---- A function for each kind of lookup ---- */

/* It has no padding, since it is a key. */
typedef struct signature {
    const sample_texture *texture;
    const gll_sampler *sampler;
    const ir_type *result;
    const ir_type *operands[SAMPLE_OPERAND_COUNT];
    uintptr_t op;
} signature;

static ir_function *define_function(sampler_pass *p, ir_builder *b, const signature *s)
{
    static const char *const NAMES[SAMPLE_OPERAND_COUNT] = {
        "element", "coordinate", "layer",      "offset",     "reference",
        "lod",     "min_lod",    "gradient_x", "gradient_y", "number"};
    const char *name = gll_arena_format(b->shader->arena, "%s_%s%u", s->texture->info.name,
                                        gll_ir_texture_forms[s->op].name, p->functions.count);
    ir_function *function = gll_ir_function(b, name, s->result);
    sample_lookup l = {b, &function->body, (ir_texture_op)s->op, s->texture, *s->sampler, {0}};
    for (unsigned i = 0; i < SAMPLE_OPERAND_COUNT; i++) {
        if (s->operands[i])
            l.operands[i] =
                ir_load(b, gll_ir_add_parameter(b, function, NAMES[i], s->operands[i], IR_MODE_IN));
    }
    ir_value *result = gll_sample_fit_result(&l, gll_sample_look_up(&l), s->result);
    gll_ir_link(l.block, NULL, gll_ir_statement(b, IR_RETURN, result));
    gll_ir_append(b, &p->definitions, gll_ir_define(b, function));
    return function;
}

static ir_stmt *call_function(sampler_pass *p, const sample_lookup *l, const gll_sampler *sampler,
                              ir_value *target)
{
    util_arena *arena = l->b->shader->job->scratch;
    signature *s = UTIL_NEW(arena, signature);
    *s = (signature){l->texture, sampler, target->type, .op = l->op};
    ir_value *arguments[SAMPLE_OPERAND_COUNT];
    unsigned count = 0;
    for (unsigned i = 0; i < SAMPLE_OPERAND_COUNT; i++) {
        if (l->operands[i]) {
            s->operands[i] = l->operands[i]->type;
            arguments[count++] = l->operands[i];
        }
    }
    void **function = gll_map_entry(arena, &p->functions, s, sizeof *s);
    if (!*function)
        *function = define_function(p, l->b, s);
    return gll_ir_call(l->b, *function, target, count, arguments);
}

/* ---- Samplers ---- */

/* A sampler, and for which elements of an array with a varying index it is meant. */
typedef struct choice {
    const gll_sampler *sampler;
    ir_value *applies; /* null for the first, which takes the rest */
} choice;

typedef UTIL_ARRAY(choice) choices;

static bool is_filtered(ir_texture_op op)
{
    return strchr(gll_ir_texture_forms[op].layouts[0], 'p') || op == IR_TEXTURE_TG4;
}

static choices find_samplers(sampler_pass *p, ir_builder *b, const sample_reference *reference)
{
    util_arena *arena = b->shader->job->scratch;
    const lower_plan *plan = p->buffers.plan;
    choices found = {0};
    util_push(arena, &found,
              (choice){&gll_sample_state_of(&p->buffers, b, reference)->sampler, NULL});
    for (size_t i = 0; reference->index && i < plan->texture_count; i++) {
        const gll_texture_state *state = &plan->textures[i];
        int64_t element = gll_sample_named_element(state, reference->path);
        if (element < 0 || gll_sample_named_state(plan, state->name) != state)
            continue;
        ir_value *applies = ir_equal_imm(b, reference->index, element);
        uint32_t same = 0;
        while (same < found.count &&
               !gll_sample_same_sampler(found.items[same].sampler, &state->sampler))
            same++;
        if (same == found.count)
            util_push(arena, &found, (choice){&state->sampler, applies});
        else if (same > 0)
            found.items[same].applies = ir_logic_or(b, found.items[same].applies, applies);
    }
    return found;
}

/* if (second applies) { a call } else if (third applies) { a call } ... else { the first's } */
static void call_for_each_sampler(sampler_pass *p, sample_lookup *l, choices samplers,
                                  ir_value *target)
{
    for (unsigned i = 0; samplers.count > 1 && i < SAMPLE_OPERAND_COUNT; i++)
        l->operands[i] = sample_keep(l, "operand", l->operands[i]);
    ir_block *block = l->block;
    for (uint32_t i = 1; i < samplers.count; i++) {
        ir_stmt *branch = gll_ir_statement(l->b, IR_IF, samplers.items[i].applies);
        gll_ir_link(block, NULL, branch);
        gll_ir_link(&branch->blocks[0], NULL,
                    call_function(p, l, samplers.items[i].sampler, target));
        block = &branch->blocks[1];
    }
    gll_ir_link(block, NULL, call_function(p, l, samplers.items[0].sampler, target));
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
    if (is_filtered(value->texture_op))
        gll_sample_texture(&p->buffers, b, &handle.sampler);
    else
        handle.sampler.index = NULL;

    choices samplers = find_samplers(p, b, &handle.sampler);
    bool needs_lod = value->texture_op == IR_TEXTURE_LOD;
    util_for_each (each, &samplers)
        needs_lod |= gll_sample_needs_lod(l.texture, each->sampler);
    gll_sample_take_operands(&l, value, needs_lod && p->has_derivatives);

    ir_value *result = ir_load(b, gll_ir_temporary(b, "sampled", value->type));
    call_for_each_sampler(p, &l, samplers, result);
    gll_ir_replace(it, result);
    b->simplifies = false;
}

/* ---- Images and subpass inputs ---- */

static ir_value *fragment_position(sampler_pass *p, ir_builder *b)
{
    enum { XY = 4 };
    if (!p->fragment_position) {
        p->fragment_position = gll_ir_built_in_variable(b, GLL_BUILT_IN_FragCoord,
                                                        ir_vector_type(IR_FLOAT, 4), IR_MODE_INPUT);
        gll_ir_link(&p->buffers.declarations, NULL, gll_ir_declare(b, p->fragment_position));
    }
    return ir_convert(b, gll_ir_swizzle(b, ir_load(b, p->fragment_position), XY, 2), IR_INT);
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
    return gll_sample_holds_textures(type, with_images);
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
static bool survey(sampler_pass *p, const ir_shader *shader, bool *has_structs)
{
    bool has_textures = false;
    bool may_be_fragment = shader->stage == GLL_STAGE_UNKNOWN && !shader->group_size[0];
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE)
            continue;
        ir_var *var = stmt->var;
        bool holds = !var->type->is_concrete && needs_layout(var->type, true, !p->is_alone);
        has_textures |= holds;
        *has_structs |= holds && ir_without_arrays(var->type)->base == IR_STRUCT;
        may_be_fragment &= ir_built_in_of(var) != GLL_BUILT_IN_Position;
        if (ir_built_in_of(var) == GLL_BUILT_IN_FragCoord)
            p->fragment_position = var;
    }
    p->has_derivatives = may_be_fragment || shader->stage == GLL_STAGE_FRAGMENT;
    return has_textures;
}

static void move_before_functions(ir_shader *shader, ir_block *statements, ir_stmt *first_function)
{
    while (statements->first) {
        ir_stmt *stmt = statements->first;
        gll_ir_unlink(statements, stmt);
        gll_ir_link(&shader->body, first_function, stmt);
    }
}

static bool lower_textures(sampler_pass *p, ir_shader *shader)
{
    bool has_structs = false;
    if (!survey(p, shader, &has_structs))
        return false;
    if (p->is_alone)
        gll_abi_keep_reached(shader);
    p->references = gll_sample_find_references(shader, !p->is_alone);
    gll_ir_iterate(shader, &(ir_visitor){lower_lookup, lower_statement, p});

    /* The targets pass over a uniform that is not used. */
    if (p->is_alone || has_structs || p->references.has_copies)
        gll_sample_erase_textures(shader, !p->is_alone);
    ir_stmt *first_function = shader->body.first;
    while (first_function && first_function->kind != IR_FUNCTION)
        first_function = first_function->next;
    move_before_functions(shader, &p->buffers.declarations, first_function);
    move_before_functions(shader, &p->definitions, first_function);
    if (shader->is_deep)
        gll_ir_check_control_flow(shader->job, shader);
    return true;
}

sample_textures gll_abi_lower_textures(ir_shader *shader, const lower_plan *plan)
{
    sampler_pass p = {.buffers.plan = plan};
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
    .run_with_plan = run,
};

/* Proof.
 * (check :test textures :how "the formulas of OpenGL 4.6 in doubles; docs/textures.md has the
 * bound")
 */
