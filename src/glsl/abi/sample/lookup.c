/* Builds each kind of lookup from the pieces in lookup.h. The trilinear one is:
 *
 *     level = clamp(lod, 0, last);    share = fract(level);
 *     colour = filter(floor(level));
 *     if (share > 0) colour = mix(colour, filter(floor(level) + 1), share);
 */
#include "glsl/abi/sample/lookup.h"

/* What the texture leaves of a sampler's choices. */
static gll_sampler effective_sampler(const sample_texture *texture, gll_sampler sampler)
{
    if (ir_colour_base(texture->format) != IR_FLOAT) {
        sampler.magnify = sampler.minify = GLL_FILTER_NEAREST;
        if (sampler.mipmap == GLL_MIPMAP_LINEAR)
            sampler.mipmap = GLL_MIPMAP_NEAREST;
    }
    sampler.is_unnormalized |= texture->info.dimension == GLL_DIMENSION_RECT;
    sampler.is_unnormalized &= !sample_is_cube(texture);
    if (sampler.is_unnormalized)
        sampler.mipmap = GLL_MIPMAP_NONE;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool repeats =
            sampler.wrap[axis] == GLL_WRAP_REPEAT || sampler.wrap[axis] == GLL_WRAP_MIRROR;
        if (sample_is_cube(texture) || (sampler.is_unnormalized && repeats))
            sampler.wrap[axis] = GLL_WRAP_CLAMP;
    }
    return sampler;
}

bool gll_sample_needs_lod(const sample_texture *texture, const gll_sampler *sampler)
{
    gll_sampler effective = effective_sampler(texture, *sampler);
    return effective.mipmap != GLL_MIPMAP_NONE || effective.magnify != effective.minify;
}

/* ---- Points ---- */

static ir_value *choose_layer(const sample_lookup *l)
{
    ir_builder *b = l->b;
    unsigned faces = sample_is_cube(l->texture) ? 6 : 1;
    ir_value *last = ir_div_imm(b, gll_sample_last(l, SAMPLE_DEPTH), faces);
    ir_value *bounded =
        ir_min_imm(b, ir_max_imm(b, l->operands[SAMPLE_LAYER], 0), GLL_MAX_TEXTURE_SIZE);
    ir_value *layer = sample_to_uint(l, ir_op1(b, IR_round_even, bounded));
    return ir_mul_imm(b, ir_min(b, layer, last), faces);
}

static sample_point find_point(const sample_lookup *l)
{
    sample_point point = {
        .coordinate = l->operands[SAMPLE_COORDINATE],
        .gradients = {l->operands[SAMPLE_GRADIENT_X], l->operands[SAMPLE_GRADIENT_Y]},
    };
    if (sample_is_cube(l->texture))
        gll_sample_choose_face(l, &point);
    point.coordinate = sample_keep(l, "point", point.coordinate);
    point.face = sample_keep(l, "face", point.face);
    point.layer = l->operands[SAMPLE_LAYER] ? sample_keep(l, "layer", choose_layer(l)) : NULL;
    return point;
}

/* ---- Filtering ---- */

static ir_value *filter_level(const sample_lookup *l, const sample_point *point, ir_value *number,
                              gll_filter filter)
{
    sample_level level = gll_sample_level(l, number);
    sample_footprint footprint =
        gll_sample_footprint(l, point, &level, l->operands[SAMPLE_OFFSET], filter);
    return gll_sample_blend(l, &footprint);
}

/* Under fast math a NaN may have come through the float's clamp. */
static ir_value *existing_level(const sample_lookup *l, ir_value *number)
{
    return ir_min(l->b, number, gll_sample_last(l, SAMPLE_LEVEL_COUNT));
}

static ir_value *minify(const sample_lookup *l, const sample_point *point, ir_value *lod)
{
    ir_builder *b = l->b;
    gll_filter filter = l->sampler.minify;
    ir_value *level = sample_keep(l, "level", gll_sample_choose_level(l, lod));
    ir_value *finer = sample_keep(l, "finer", existing_level(l, sample_to_uint(l, level)));
    ir_value *colour = filter_level(l, point, finer, filter);
    if (l->sampler.mipmap != GLL_MIPMAP_LINEAR || ir_is_constant(level) || ir_is_constant(colour))
        return colour;

    colour = sample_keep(l, "colour", colour);
    ir_value *share = sample_keep(l, "share", ir_op1(b, IR_fract, level));
    ir_value *coarser = filter_level(l, point, existing_level(l, ir_add_imm(b, finer, 1)), filter);
    ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_less(b, sample_float(l, 0), share));
    gll_ir_link(l->block, NULL, branch);
    gll_ir_link(&branch->blocks[0], NULL,
                gll_ir_assign(b, colour, gll_sample_mix(l, colour, coarser, share)));
    return colour;
}

/* With one filter for both, magnifying is minifying at the first level. */
static ir_value *filter_levels(const sample_lookup *l)
{
    ir_builder *b = l->b;
    sample_point point = find_point(l);
    ir_value *lod = gll_sample_clamp_lod(l, gll_sample_lod(l, &point));
    if (l->sampler.magnify == l->sampler.minify)
        return minify(l, &point, lod);

    lod = sample_keep(l, "lod", lod);
    ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_less(b, sample_float(l, 0), lod));
    gll_ir_link(l->block, NULL, branch);
    sample_lookup inside = *l;
    inside.block = &branch->blocks[0];
    ir_value *minified = minify(&inside, &point, lod);
    ir_var *colour = gll_ir_temporary(b, "colour", minified->type);
    gll_ir_link(&branch->blocks[0], NULL, ir_assign(b, colour, minified));
    gll_ir_link(&branch->blocks[1], NULL,
                ir_assign(b, colour, filter_level(l, &point, ir_uint(b, 0), l->sampler.magnify)));
    return ir_load(b, colour);
}

/* ---- The other lookups ---- */

/* The colour, or (0, 0, 0, 1) for a texture that is not given. */
static ir_value *if_given(const sample_lookup *l, ir_value *colour)
{
    ir_builder *b = l->b;
    uint64_t black[4] = {[3] = ir_imm(b, colour, 1)->bits[0]};
    return ir_select(b, ir_nequal_imm(b, gll_sample_field(l, SAMPLE_LEVEL_COUNT), 0),
                     gll_sample_swizzle(l, colour),
                     gll_ir_constant(b, ir_vector_type(colour->type->base, 4), black));
}

static ir_value *fetch(const sample_lookup *l)
{
    sample_footprint footprint = {.count = 1, .addresses = {gll_sample_fetched_address(l)}};
    return gll_sample_blend(l, &footprint);
}

/* With four offsets, each gives the first texel of a footprint of its own. */
static ir_value *gather(const sample_lookup *l)
{
    static const unsigned TAPS[4] = {2, 3, 1, 0};
    ir_builder *b = l->b;
    sample_point point = find_point(l);
    sample_level level = gll_sample_level(l, ir_uint(b, 0));
    ir_value *offsets = l->operands[SAMPLE_OFFSET], *colours[8] = {0}, *gathered[4];
    bool has_four = offsets && offsets->type->base == IR_ARRAY;
    for (unsigned i = 0; i < 4; i++) {
        if (i == 0 || has_four) {
            ir_value *offset = has_four ? gll_ir_array_ref(b, offsets, ir_uint(b, i)) : offsets;
            sample_footprint footprint =
                gll_sample_footprint(l, &point, &level, offset, GLL_FILTER_LINEAR);
            footprint.count = has_four ? 1 : 4;
            gll_sample_read_taps(l, &footprint, colours);
        }
        gathered[i] = ir_op2(b, IR_vector_extract, if_given(l, colours[has_four ? 0 : TAPS[i]]),
                             l->operands[SAMPLE_NUMBER]);
    }
    return ir_vector(b, 4, gathered);
}

static ir_value *query_lod(const sample_lookup *l)
{
    sample_point point = find_point(l);
    ir_value *lod = gll_sample_lod(l, &point);
    ir_value *both[] = {gll_sample_choose_level(l, gll_sample_clamp_lod(l, lod)), lod};
    return ir_vector(l->b, 2, both);
}

ir_value *gll_sample_look_up(sample_lookup *l)
{
    l->sampler = effective_sampler(l->texture, l->sampler);
    switch (l->op) {
    case IR_TEXTURE_TXF:
    case IR_TEXTURE_TXF_MS: return if_given(l, fetch(l));
    case IR_TEXTURE_TG4: return gather(l);
    case IR_TEXTURE_LOD: return query_lod(l);
    case IR_TEXTURE_TXS: return gll_sample_size(l, l->operands[SAMPLE_NUMBER]);
    case IR_TEXTURE_QUERY_LEVELS: return gll_sample_field(l, SAMPLE_LEVEL_COUNT);
    case IR_TEXTURE_SAMPLES: return gll_sample_field(l, SAMPLE_SAMPLES);
    case IR_TEXTURE_SAMPLES_IDENTICAL: return ir_bool(l->b, false); /* which means "perhaps not" */
    default: return if_given(l, filter_levels(l));
    }
}
