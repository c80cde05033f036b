/* The types of samplers, textures, images and counters: which exist, how GLSL spells them, their
 * shapes, and how code chooses among them. */
#include "ir/opaque.h"

const char *const gll_ir_sampled_prefixes[IR_SCALAR_COUNT] = {
    [IR_INT] = "i",      [IR_UINT] = "u",      [IR_INT64] = "i64",
    [IR_UINT64] = "u64", [IR_FLOAT16] = "f16", [IR_FLOAT] = "",
};

const char *const gll_ir_opaque_stems[IR_OPAQUE_KIND_COUNT] = {
    [GLL_OPAQUE_COUNTER] = "atomic_uint", [GLL_OPAQUE_SAMPLER] = "sampler",
    [GLL_OPAQUE_TEXTURE] = "texture",     [GLL_OPAQUE_COMBINED] = "sampler",
    [GLL_OPAQUE_IMAGE] = "image",         [GLL_OPAQUE_SUBPASS_INPUT] = "subpassInput",
};

const char *const gll_ir_dimension_names[IR_DIMENSION_COUNT] = {
    "", "1D", "2D", "3D", "Cube", "2DRect", "Buffer", "ExternalOES",
};

const char *gll_ir_opaque_problem(ir_opaque opaque)
{
    if ((unsigned)opaque.kind >= IR_OPAQUE_KIND_COUNT)
        return "there is no such kind of opaque type";
    if ((unsigned)opaque.dimension >= IR_DIMENSION_COUNT)
        return "there is no such dimension";

    bool has_texels = opaque.kind != GLL_OPAQUE_COUNTER && opaque.kind != GLL_OPAQUE_SAMPLER;
    bool has_dimension = has_texels && opaque.kind != GLL_OPAQUE_SUBPASS_INPUT;
    if (has_dimension != (opaque.dimension != GLL_DIMENSION_NONE))
        return "textures, images and combined samplers have a dimension, and nothing else has";
    if (opaque.is_shadow && opaque.kind != GLL_OPAQUE_SAMPLER && opaque.kind != GLL_OPAQUE_COMBINED)
        return "only a sampler can compare depths";
    if (!has_texels && (opaque.sampled != IR_BOOL || opaque.is_arrayed || opaque.is_multisampled))
        return "a counter or a lone sampler has no texels, layers or samples";
    if (has_texels &&
        ((unsigned)opaque.sampled >= IR_SCALAR_COUNT || !gll_ir_sampled_prefixes[opaque.sampled]))
        return "texels are floats of 16 or 32 bits, or integers of 32 or 64";
    return NULL;
}

const ir_type *gll_ir_opaque_type(ir_shader *shader, gll_location at, ir_opaque opaque)
{
    const char *problem = gll_ir_opaque_problem(opaque);
    if (problem)
        gll_fail(shader->job, GLL_ERROR_INVALID, at, "%s", problem);

    const char *prefix = gll_ir_sampled_prefixes[opaque.sampled];
    bool is_counter = opaque.kind == GLL_OPAQUE_COUNTER;
    ir_type *type = UTIL_NEW(shader->arena, ir_type);
    *type = (ir_type){
        .name =
            UTIL_JOIN(shader->arena, prefix ? prefix : "", gll_ir_opaque_stems[opaque.kind],
                      gll_ir_dimension_names[opaque.dimension], opaque.is_multisampled ? "MS" : "",
                      opaque.is_arrayed ? "Array" : "", opaque.is_shadow ? "Shadow" : ""),
        .base = IR_OPAQUE,
        .alignment = is_counter ? 4 : 1,
        .size = is_counter ? 4 : 0,
        .opaque_kinds = (uint8_t)(1u << opaque.kind),
        .opaque = opaque,
        .owner = shader,
    };
    return type;
}

unsigned gll_ir_axis_count(ir_opaque opaque)
{
    static const uint8_t counts[IR_DIMENSION_COUNT] = {
        [GLL_DIMENSION_NONE] = 2,   [GLL_DIMENSION_1D] = 1,       [GLL_DIMENSION_2D] = 2,
        [GLL_DIMENSION_3D] = 3,     [GLL_DIMENSION_CUBE] = 3,     [GLL_DIMENSION_RECT] = 2,
        [GLL_DIMENSION_BUFFER] = 1, [GLL_DIMENSION_EXTERNAL] = 2,
    };
    return counts[opaque.dimension];
}

/* ---- Choosing among resources ---- */

/* Whether all invocations have the same value, as far as a glance tells. */
static bool is_uniform(const ir_value *value)
{
    if (value->kind == IR_VAR_REF) {
        const int32_t *layout = ir_var_extras(value->var)->layout;
        return value->var->mode == IR_MODE_UNIFORM || layout[IR_LAYOUT_CONSTANT_ID] != IR_ABSENT ||
               layout[IR_LAYOUT_FIXED_ID] != IR_ABSENT;
    }
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && !is_uniform(value->src[i]))
            return false;
    }
    return true;
}

bool gll_ir_chooses_freely(const ir_shader *shader, const ir_value *value)
{
    if (value->kind != IR_ARRAY_REF || shader->settings[IR_SETTING_uniform_indices].is_set)
        return false;
    const ir_type *element = ir_without_arrays(value->type);
    const ir_var *root = element->is_block ? ir_root_var(value) : NULL;
    bool is_resource =
        root ? ir_is_resource(root)
             : element->base == IR_OPAQUE && element->opaque.kind != GLL_OPAQUE_COUNTER;
    return is_resource && !is_uniform(value->src[1]);
}

bool gll_ir_passes_resources(const ir_shader *shader)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_FUNCTION)
            continue;
        util_for_each (parameter, &stmt->function->parameters) {
            if (!(*parameter)->type->is_concrete)
                return true;
        }
    }
    return false;
}
