/* The types of samplers, textures, images and counters: which exist, and how GLSL spells them. */
#include "ir/ir.h"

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
        .opaque = opaque,
        .owner = shader,
    };
    return type;
}
