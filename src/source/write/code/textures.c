/* Spells texture lookups, whose names are put together: texture, Proj, Lod, Offset. */
#include "source/write/code/spelling.h"

typedef struct lookup_row {
    const char *stem;
    const char *level; /* what the name says of the level */
    glsl_feature_id feature;
    bool has_level_last; /* as an optional argument */
} lookup_row;

/* clang-format off */
static const lookup_row LOOKUPS[IR_TEXTURE_OP_COUNT] = {
    [IR_TEXTURE_TEX]               = {"texture",                    "",     GLSL_CORE,              false},
    [IR_TEXTURE_TXB]               = {"texture",                    "",     GLSL_CORE,              true},
    [IR_TEXTURE_TXL]               = {"texture",                    "Lod",  GLSL_CORE,              false},
    [IR_TEXTURE_TXD]               = {"texture",                    "Grad", GLSL_CORE,              false},
    [IR_TEXTURE_TXF]               = {"texelFetch",                 "",     GLSL_CORE,              false},
    [IR_TEXTURE_TXF_MS]            = {"texelFetch",                 "",     GLSL_CORE,              false},
    [IR_TEXTURE_TG4]               = {"textureGather",              "",     GLSL_GATHER,            true},
    [IR_TEXTURE_LOD]               = {"textureQueryLod",            "",     GLSL_QUERY_LOD,         false},
    [IR_TEXTURE_TXS]               = {"textureSize",                "",     GLSL_CORE,              false},
    [IR_TEXTURE_QUERY_LEVELS]      = {"textureQueryLevels",         "",     GLSL_QUERY_LEVELS,      false},
    [IR_TEXTURE_SAMPLES]           = {"textureSamples",             "",     GLSL_QUERY_SAMPLES,     false},
    [IR_TEXTURE_SAMPLES_IDENTICAL] = {"textureSamplesIdenticalEXT", "",     GLSL_SAMPLES_IDENTICAL, false},
};
/* clang-format on */

static void need_for_gather(glsl_writer *w, const ir_value *lookup)
{
    const ir_value *offset = lookup->src[IR_TEXTURE_OFFSET];
    if (offset && offset->type->base == IR_ARRAY)
        gll_glsl_need_feature(w, lookup->at, "textureGatherOffsets", GLSL_LATE_SHADER5);
    else if (offset && !ir_is_constant(offset))
        gll_glsl_need_feature(w, lookup->at, "textureGatherOffset with a varying offset",
                              GLSL_LATE_SHADER5);
    if (lookup->src[IR_TEXTURE_LEVEL] || lookup->src[IR_TEXTURE_COMPARATOR])
        gll_glsl_need_feature(w, lookup->at, "textureGather with a third argument", GLSL_SHADER5);
}

/* GLSL 4.60, section 8.9.2, leaves out these overloads for shadow samplers. */
static void need_for_shadow(glsl_writer *w, const ir_value *lookup, ir_opaque sampler)
{
    bool is_cube = sampler.dimension == GLL_DIMENSION_CUBE;
    bool is_layered = sampler.is_arrayed && sampler.dimension != GLL_DIMENSION_1D;
    if (lookup->texture_op == IR_TEXTURE_TXL && (is_cube || is_layered))
        gll_glsl_need_feature(w, lookup->at, "textureLod of this shadow sampler", GLSL_SHADOW_LOD);
    if (lookup->texture_op == IR_TEXTURE_TXB && is_layered)
        gll_glsl_need_feature(w, lookup->at, "bias for this shadow sampler", GLSL_SHADOW_LOD);
    if (lookup->texture_op == IR_TEXTURE_TEX && is_layered && lookup->src[IR_TEXTURE_OFFSET] &&
        !glsl_has(w->language, 430, 0))
        gll_glsl_need_feature(w, lookup->at, "textureOffset of this shadow sampler",
                              GLSL_SHADOW_LOD);
    if (lookup->texture_op == IR_TEXTURE_TXD && is_cube && is_layered)
        gll_glsl_need_feature(w, lookup->at, "textureGrad of this shadow sampler", GLSL_MISSING);
    if (lookup->texture_op == IR_TEXTURE_TXF)
        gll_glsl_need_feature(w, lookup->at, "texelFetch of a shadow sampler", GLSL_MISSING);
}

static void need_for_lookup(glsl_writer *w, const ir_value *lookup, const lookup_row *row)
{
    ir_opaque sampler = lookup->src[IR_TEXTURE_SAMPLER]->type->opaque;
    const ir_value *offset = lookup->src[IR_TEXTURE_OFFSET];
    gll_glsl_need_feature(w, lookup->at, row->stem, row->feature);
    if (lookup->texture_op == IR_TEXTURE_TG4)
        need_for_gather(w, lookup);
    else if (offset && !ir_is_constant(offset))
        gll_glsl_need_feature(w, lookup->at, "texel offsets that are not constant", GLSL_MISSING);
    if (sampler.is_shadow)
        need_for_shadow(w, lookup, sampler);
    if (sampler.kind == GLL_OPAQUE_TEXTURE)
        gll_glsl_need_feature(w, lookup->at, "lookups without a sampler", GLSL_SAMPLERLESS);
    if (lookup->src[IR_TEXTURE_CLAMP])
        gll_glsl_need_feature(w, lookup->at, "clamp of a lookup's level",
                              lookup->flags & GLSL_VALUE_PROJECTS ? GLSL_MISSING : GLSL_LOD_CLAMP);
    if (lookup->flags & IR_VALUE_SPARSE)
        gll_glsl_need_feature(w, lookup->at, "sparse lookups", GLSL_MISSING);
}

static void put_argument(glsl_writer *w, const ir_value *argument)
{
    if (!argument)
        return;
    util_put(w->out, ", ");
    gll_glsl_put_value(w, argument, GLSL_ANY);
}

void gll_glsl_put_texture(glsl_writer *w, const ir_value *lookup)
{
    const lookup_row *row = &LOOKUPS[lookup->texture_op];
    ir_value *const *operands = lookup->src;
    const ir_value *offset = operands[IR_TEXTURE_OFFSET], *level = operands[IR_TEXTURE_LEVEL];
    need_for_lookup(w, lookup, row);

    util_put(w->out, row->stem);
    util_put(w->out, lookup->flags & GLSL_VALUE_PROJECTS ? "Proj" : "");
    util_put(w->out, row->level);
    util_put(w->out, !offset ? "" : offset->type->base == IR_ARRAY ? "Offsets" : "Offset");
    util_put(w->out, operands[IR_TEXTURE_CLAMP] ? "ClampARB(" : "(");
    gll_glsl_put_value(w, operands[IR_TEXTURE_SAMPLER], GLSL_ANY);
    put_argument(w, operands[IR_TEXTURE_COORDINATE]);
    put_argument(w, operands[IR_TEXTURE_COMPARATOR]);
    put_argument(w, row->has_level_last ? NULL : level);
    put_argument(w, operands[IR_TEXTURE_GRADIENT_Y]);
    put_argument(w, offset);
    put_argument(w, operands[IR_TEXTURE_CLAMP]);
    put_argument(w, row->has_level_last ? level : NULL);
    util_put_char(w->out, ')');
}
