/* Builds each kind of lookup from the pieces in lookup.h. The trilinear one is:
 *
 *     level = clamp(lod, 0, last);    share = fract(level);
 *     colour = filter(floor(level));
 *     if (share > 0) colour = mix(colour, filter(floor(level) + 1), share);
 *
 * On x86 each filter is itself a branch: where no lane meets an edge, no index needs wrapping, and
 * neighbouring texels come in one load.
 */
#include "glsl/abi/sample/lookup.h"

#include "glsl/abi/calls.h"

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

/* `absent` is for a texture that is not given. */
static ir_value *if_given(const sample_lookup *l, ir_value *components, ir_value *absent)
{
    ir_value *count = gll_sample_field(l, SAMPLE_LEVEL_COUNT);
    return ir_select(l->b, ir_nequal_imm(l->b, count, 0), components, absent);
}

static ir_value *black(const sample_lookup *l, const ir_value *like, int32_t one)
{
    uint64_t bits[4] = {[3] = ir_imm(l->b, like, one)->bits[0]};
    return gll_ir_constant(l->b, ir_vector_type(like->type->base, 4), bits);
}

/* What the shader sees of a colour. A texture that is not given has no inside. */
static ir_value *seen(const sample_lookup *l, const sample_footprint *footprint, ir_value *colour)
{
    int32_t one = sample_one(l, footprint->count > 1 ? GLL_FILTER_LINEAR : GLL_FILTER_NEAREST);
    ir_value *components = gll_sample_swizzle(l, colour, one);
    return footprint->is_inner ? components : if_given(l, components, black(l, colour, one));
}

/* Ends the statements so far with an `if`, and gives the lookup as it goes on in each arm. */
static void branch(const sample_lookup *l, ir_value *condition, sample_lookup arms[2])
{
    ir_stmt *stmt = gll_ir_statement(l->b, IR_IF, condition);
    gll_ir_link(l->block, NULL, stmt);
    for (unsigned i = 0; i < 2; i++) {
        arms[i] = *l;
        arms[i].block = &stmt->blocks[i];
    }
}

/* The value that each arm gives, after the `if`. */
static ir_value *join(const sample_lookup arms[2], ir_value *first, ir_value *second)
{
    ir_builder *b = arms->b;
    ir_var *colour = gll_ir_temporary(b, "colour", first->type);
    gll_ir_link(arms[0].block, NULL, ir_assign(b, colour, first));
    gll_ir_link(arms[1].block, NULL, ir_assign(b, colour, second));
    return ir_load(b, colour);
}

/* A branch on this runs only one arm. */
static ir_value *in_any_lane(const sample_lookup *l, ir_value *holds)
{
    return sample_intrinsic(l, IR_INTRINSIC_lane_any, ir_scalar_type(IR_BOOL), 1, &holds);
}

typedef ir_value *footprint_reader(const sample_lookup *l, const sample_footprint *footprint);

static ir_value *read_anywhere(const sample_lookup *l, const sample_point *point, ir_value *number,
                               gll_filter filter, footprint_reader *read)
{
    sample_level level = gll_sample_level(l, number);
    sample_footprint footprint =
        gll_sample_footprint(l, point, &level, l->operands[SAMPLE_OFFSET], filter);
    return read(l, &footprint);
}

/* Both arms take a lane's texels and weights from one position, so its neighbours have no say. */
static ir_value *read_level(const sample_lookup *l, const sample_point *point, ir_value *number,
                            gll_filter filter, footprint_reader *read)
{
    if (filter != GLL_FILTER_LINEAR || !l->texture->reads_pairs)
        return read_anywhere(l, point, number, filter, read);
    sample_level level = gll_sample_level(l, number);
    ir_value *meets_edge;
    sample_footprint inner =
        gll_sample_inner_footprint(l, point, &level, l->operands[SAMPLE_OFFSET], &meets_edge);
    sample_lookup arms[2];
    branch(l, ir_logic_not(l->b, in_any_lane(l, meets_edge)), arms);
    ir_value *inside = read(&arms[0], &inner);
    return join(arms, inside, read_anywhere(&arms[1], point, number, filter, read));
}

static ir_value *blend(const sample_lookup *l, const sample_footprint *footprint)
{
    bool is_fixed = footprint->count > 1 && sample_blends_bytes(l);
    return seen(l, footprint, (is_fixed ? gll_sample_blend_bytes : gll_sample_blend)(l, footprint));
}

static ir_value *filter_level(const sample_lookup *l, const sample_point *point, ir_value *number,
                              gll_filter filter)
{
    return read_level(l, point, number, filter, blend);
}

/* This comes last, where fast math can join it to the shader's own arithmetic. */
static ir_value *normalised(const sample_lookup *l, gll_filter filter, ir_value *colour)
{
    int32_t one = sample_one(l, filter);
    return one == 1 ? colour : ir_mul(l->b, colour, sample_float(l, 1.0 / one));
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
        return normalised(l, filter, colour);

    colour = sample_keep(l, "colour", colour);
    ir_value *share = sample_keep(l, "share", ir_op1(b, IR_fract, level));
    ir_value *is_between = ir_less(b, sample_float(l, 0), share);
    sample_lookup arms[2];
    /* Bytes are finite, so with a share of zero the mix leaves them as they are. */
    branch(l, sample_is_rough(l) ? in_any_lane(l, is_between) : is_between, arms);
    ir_value *next = sample_keep(arms, "coarser", existing_level(l, ir_add_imm(b, finer, 1)));
    ir_value *coarser = filter_level(arms, point, next, filter);
    gll_ir_link(arms->block, NULL,
                gll_ir_assign(b, colour, gll_sample_mix(l, colour, coarser, share)));
    return normalised(l, filter, colour);
}

/* To a linear filter, mirroring is clamping a coordinate that has been folded into [0, 1]. */
static void fold_mirrors(sample_lookup *l, sample_point *point)
{
    ir_builder *b = l->b;
    unsigned axes = sample_filtered_axes(l->texture);
    ir_value *components[3];
    bool has_folded = false;
    for (unsigned axis = 0; axis < axes; axis++) {
        components[axis] = ir_component(b, point->coordinate, axis);
        if (l->sampler.wrap[axis] != GLL_WRAP_MIRROR)
            continue;
        ir_value *turns = ir_mul(b, components[axis], sample_float(l, 0.5));
        ir_value *part = ir_sub(b, turns, ir_op1(b, IR_round_even, turns));
        components[axis] = ir_abs(b, ir_add(b, part, part));
        l->sampler.wrap[axis] = GLL_WRAP_CLAMP;
        has_folded = true;
    }
    if (has_folded)
        point->coordinate = sample_keep(l, "folded", ir_vector(b, axes, components));
}

/* With one filter for both, magnifying is minifying at the first level. */
static ir_value *filter_levels(sample_lookup *l)
{
    ir_builder *b = l->b;
    sample_point point = find_point(l);
    if (l->sampler.magnify == GLL_FILTER_LINEAR && l->sampler.minify == GLL_FILTER_LINEAR &&
        !l->operands[SAMPLE_OFFSET])
        fold_mirrors(l, &point);
    ir_value *lod = gll_sample_clamp_lod(l, gll_sample_lod(l, &point));
    if (l->sampler.magnify == l->sampler.minify)
        return minify(l, &point, lod);

    lod = sample_keep(l, "lod", lod);
    sample_lookup arms[2];
    branch(l, ir_less(b, sample_float(l, 0), lod), arms);
    ir_value *minified = minify(&arms[0], &point, lod);
    ir_value *magnified = filter_level(&arms[1], &point, ir_uint(b, 0), l->sampler.magnify);
    return join(arms, minified, normalised(l, l->sampler.magnify, magnified));
}

/* ---- The other lookups ---- */

/* A texture that is not given has no texel, so its red, green and blue are zeros already. */
static ir_value *fetch(const sample_lookup *l)
{
    ir_builder *b = l->b;
    const ir_format *format = l->texture->format;
    ir_value *colour = gll_sample_swizzle(
        l, gll_abi_decode_texel(b, format, gll_sample_fetched_texel(l), ir_channel_count(format)),
        1);
    if (strcmp(l->texture->swizzle, "rgba") != 0)
        return if_given(l, colour, black(l, colour, 1));
    ir_value *components[] = {ir_component(b, colour, 0), ir_component(b, colour, 1),
                              ir_component(b, colour, 2),
                              if_given(l, ir_component(b, colour, 3), ir_imm(b, colour, 1))};
    return ir_vector(b, 4, components);
}

static ir_value *gathered_component(const sample_lookup *l, const sample_footprint *footprint,
                                    ir_value *colour)
{
    return ir_op2(l->b, IR_vector_extract, seen(l, footprint, colour), l->operands[SAMPLE_NUMBER]);
}

static ir_value *gather_square(const sample_lookup *l, const sample_footprint *footprint)
{
    static const unsigned TAPS[4] = {2, 3, 1, 0};
    ir_value *colours[8] = {0}, *gathered[4];
    gll_sample_read_taps(l, footprint, colours);
    for (unsigned i = 0; i < 4; i++)
        gathered[i] = gathered_component(l, footprint, colours[TAPS[i]]);
    return ir_vector(l->b, 4, gathered);
}

/* With four offsets, each gives the first texel of a footprint of its own. */
static ir_value *gather(const sample_lookup *l)
{
    ir_builder *b = l->b;
    sample_point point = find_point(l);
    ir_value *offsets = l->operands[SAMPLE_OFFSET], *colours[8] = {0}, *gathered[4];
    if (!offsets || offsets->type->base != IR_ARRAY)
        return read_level(l, &point, ir_uint(b, 0), GLL_FILTER_LINEAR, gather_square);

    sample_level level = gll_sample_level(l, ir_uint(b, 0));
    for (unsigned i = 0; i < 4; i++) {
        sample_footprint footprint = gll_sample_footprint(
            l, &point, &level, gll_ir_array_ref(b, offsets, ir_uint(b, i)), GLL_FILTER_LINEAR);
        footprint.count = 1;
        gll_sample_read_taps(l, &footprint, colours);
        gathered[i] = gathered_component(l, &footprint, colours[0]);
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
    case IR_TEXTURE_TXF_MS: return fetch(l);
    case IR_TEXTURE_TG4: return gather(l);
    case IR_TEXTURE_LOD: return query_lod(l);
    case IR_TEXTURE_TXS: return gll_sample_size(l, l->operands[SAMPLE_NUMBER]);
    case IR_TEXTURE_QUERY_LEVELS: return gll_sample_field(l, SAMPLE_LEVEL_COUNT);
    case IR_TEXTURE_SAMPLES: return gll_sample_field(l, SAMPLE_SAMPLES);
    case IR_TEXTURE_SAMPLES_IDENTICAL: return ir_bool(l->b, false); /* which means "perhaps not" */
    default: return filter_levels(l);
    }
}
