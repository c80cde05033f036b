/* The tree keeps a lookup's operands apart, and takes integers of either sign and coordinates with
 * components to spare. GLSL does neither:
 *
 *     tex(shadow, p, projector q, comparator z)   becomes   textureProj(shadow, vec4(p.xy, z, q))
 */
#include "source/write/code/tidy/resources.h"

#include "ir/arithmetic.h"
#include "ir/opaque.h"
#include "ir/simplify.h"

static _Noreturn void refuse(ir_builder *b, const char *problem, const ir_type *type)
{
    gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at, "GLSL has no %s %s", problem,
             gll_ir_type_name(b->shader->arena, type));
}

/* The first `rows` components, of another scalar type. `value` may be null. */
static ir_value *fit(ir_builder *b, ir_value *value, ir_base base, unsigned rows)
{
    if (!value)
        return NULL;
    if (!ir_is_scalar_or_vector(value->type) || (value->type->rows < rows && value->type->rows > 1))
        refuse(b, "such lookup with", value->type);
    unsigned swizzle = ir_is_scalar(value->type) ? 0 : ir_leading_swizzle(rows);
    return gll_tidy_convert(b, gll_tidy_swizzle(b, value, swizzle, rows), base);
}

/* Gives a call the type that GLSL's function has, and converts from that. */
static ir_value *fit_result(ir_builder *b, ir_value *call, ir_base base, unsigned rows)
{
    const ir_type *wanted = call->type;
    call->type = ir_vector_type(base, rows);
    return ir_is_numeric(wanted) ? fit(b, call, wanted->base, wanted->rows) : call;
}

/* ---- Lookups ---- */

/* Vulkan's modules need not say in a texture's type whether it is compared. */
static void fit_shadow(ir_builder *b, ir_value *lookup)
{
    ir_value *sampler = lookup->src[IR_TEXTURE_SAMPLER];
    ir_opaque opaque = sampler->type->opaque;
    bool compares = lookup->src[IR_TEXTURE_COMPARATOR];
    if (opaque.is_shadow == compares)
        return;
    if (sampler->kind != GLSL_CALL)
        refuse(b, compares ? "comparison with a" : "lookup without a comparison in a",
               sampler->type);
    opaque.is_shadow = compares;
    sampler->type = gll_ir_opaque_type(b->shader, b->at, opaque);
}

static void pack_coordinate(ir_builder *b, ir_value *lookup, unsigned rows)
{
    ir_value **operands = lookup->src;
    ir_value *parts[4] = {operands[IR_TEXTURE_COORDINATE]};
    unsigned count = 1;
    operands[IR_TEXTURE_COMPARATOR] = fit(b, operands[IR_TEXTURE_COMPARATOR], IR_FLOAT, 1);
    if (operands[IR_TEXTURE_COMPARATOR] && rows < 4 && lookup->texture_op != IR_TEXTURE_TG4) {
        if (rows == 1)
            parts[count++] = ir_real(b, IR_FLOAT, 0);
        parts[count++] = operands[IR_TEXTURE_COMPARATOR];
        operands[IR_TEXTURE_COMPARATOR] = NULL;
    }
    if (operands[IR_TEXTURE_PROJECTOR]) {
        ir_opaque opaque = operands[IR_TEXTURE_SAMPLER]->type->opaque;
        if (opaque.is_arrayed || opaque.dimension == GLL_DIMENSION_CUBE || rows + count > 4)
            refuse(b, "projection in a", operands[IR_TEXTURE_SAMPLER]->type);
        parts[count++] = fit(b, operands[IR_TEXTURE_PROJECTOR], IR_FLOAT, 1);
        operands[IR_TEXTURE_PROJECTOR] = NULL;
        lookup->flags |= GLSL_VALUE_PROJECTS;
    }
    if (count > 1)
        operands[IR_TEXTURE_COORDINATE] = gll_tidy_node(
            b, GLSL_CONSTRUCTOR, ir_vector_type(IR_FLOAT, rows + count - 1), count, parts);
}

/* Some shadow samplers have no textureLod. Gradients of zero choose the first level too. */
static void avoid_shadow_level(ir_builder *b, ir_value *lookup, ir_opaque opaque)
{
    bool is_cube = opaque.dimension == GLL_DIMENSION_CUBE;
    bool has_only_gradients =
        is_cube ? !opaque.is_arrayed : opaque.is_arrayed && opaque.dimension == GLL_DIMENSION_2D;
    if (opaque.is_shadow && has_only_gradients &&
        gll_ir_is_splat(lookup->src[IR_TEXTURE_LEVEL], 0)) {
        lookup->texture_op = IR_TEXTURE_TXD;
        lookup->src[IR_TEXTURE_GRADIENT_Y] = ir_real(b, IR_FLOAT, 0);
    }
}

/* The old shadow2D gives (r, r, r, 1), unless the host has chosen another depth mode. */
static ir_value *as_luminance(ir_builder *b, ir_value *lookup)
{
    lookup->type = ir_scalar_type(IR_FLOAT);
    ir_value *parts[] = {fit(b, lookup, IR_FLOAT, 3), ir_real(b, IR_FLOAT, 1)};
    return gll_tidy_node(b, GLSL_CONSTRUCTOR, ir_vector_type(IR_FLOAT, 4), 2, parts);
}

static ir_value *fit_sampling(ir_builder *b, ir_value *lookup)
{
    fit_shadow(b, lookup);
    ir_value **operands = lookup->src;
    ir_opaque opaque = operands[IR_TEXTURE_SAMPLER]->type->opaque;
    unsigned axes = gll_ir_axis_count(opaque);
    if (lookup->texture_op == IR_TEXTURE_TXL && opaque.dimension == GLL_DIMENSION_RECT) {
        lookup->texture_op = IR_TEXTURE_TEX;
        operands[IR_TEXTURE_LEVEL] = NULL;
    } else if (lookup->texture_op == IR_TEXTURE_TXL) {
        avoid_shadow_level(b, lookup, opaque);
    }

    bool gathers = lookup->texture_op == IR_TEXTURE_TG4;
    if (gathers && (opaque.is_shadow || gll_ir_is_splat(operands[IR_TEXTURE_LEVEL], 0)))
        operands[IR_TEXTURE_LEVEL] = NULL;
    operands[IR_TEXTURE_LEVEL] = fit(b, operands[IR_TEXTURE_LEVEL], gathers ? IR_INT : IR_FLOAT,
                                     lookup->texture_op == IR_TEXTURE_TXD ? axes : 1);
    operands[IR_TEXTURE_GRADIENT_Y] = fit(b, operands[IR_TEXTURE_GRADIENT_Y], IR_FLOAT, axes);
    operands[IR_TEXTURE_COORDINATE] =
        fit(b, operands[IR_TEXTURE_COORDINATE], IR_FLOAT, axes + opaque.is_arrayed);
    pack_coordinate(b, lookup, axes + opaque.is_arrayed);
    if (!opaque.is_shadow || gathers)
        return fit_result(b, lookup, opaque.sampled, 4);
    return lookup->type == ir_vector_type(IR_FLOAT, 4) ? as_luminance(b, lookup)
                                                       : fit_result(b, lookup, opaque.sampled, 1);
}

/* For a fetch or a size, whose level is an integer. */
static void fit_level(ir_builder *b, ir_value *lookup, ir_opaque opaque)
{
    ir_value **level = &lookup->src[IR_TEXTURE_LEVEL];
    if (!ir_has_levels(opaque) && lookup->texture_op != IR_TEXTURE_TXF_MS)
        *level = NULL;
    else
        *level = *level ? fit(b, *level, IR_INT, 1) : ir_int(b, 0);
}

ir_value *gll_tidy_fit_lookup(ir_builder *b, ir_value *lookup)
{
    ir_value **operands = lookup->src, **coordinate = &operands[IR_TEXTURE_COORDINATE];
    if (!ir_is_texture(operands[IR_TEXTURE_SAMPLER]->type))
        refuse(b, "lookup in", operands[IR_TEXTURE_SAMPLER]->type);
    ir_opaque opaque = operands[IR_TEXTURE_SAMPLER]->type->opaque;
    unsigned axes = gll_ir_axis_count(opaque);
    if (operands[IR_TEXTURE_OFFSET] && ir_is_numeric(operands[IR_TEXTURE_OFFSET]->type))
        operands[IR_TEXTURE_OFFSET] = fit(b, operands[IR_TEXTURE_OFFSET], IR_INT, axes);

    switch ((ir_texture_op)lookup->texture_op) {
    case IR_TEXTURE_TXF:
    case IR_TEXTURE_TXF_MS:
        fit_level(b, lookup, opaque);
        *coordinate = fit(b, *coordinate, IR_INT, axes + opaque.is_arrayed);
        return fit_result(b, lookup, opaque.sampled, 4);
    case IR_TEXTURE_TXS:
        fit_level(b, lookup, opaque);
        return fit_result(b, lookup, IR_INT, ir_size_rows(opaque));
    case IR_TEXTURE_LOD:
        *coordinate = fit(b, *coordinate, IR_FLOAT, axes);
        return fit_result(b, lookup, IR_FLOAT, 2);
    case IR_TEXTURE_QUERY_LEVELS:
    case IR_TEXTURE_SAMPLES: return fit_result(b, lookup, IR_INT, 1);
    case IR_TEXTURE_SAMPLES_IDENTICAL: return lookup;
    default: return fit_sampling(b, lookup);
    }
}

/* ---- Intrinsics ---- */

static ir_value *fit_image_call(ir_builder *b, ir_value *call, ir_intrinsic intrinsic)
{
    ir_opaque image = call->src[0]->type->opaque;
    if (call->src[0]->type->base != IR_OPAQUE)
        refuse(b, "image of the type", call->src[0]->type);
    if (intrinsic == IR_INTRINSIC_image_size)
        return fit_result(b, call, IR_INT, ir_size_rows(image));
    if (intrinsic == IR_INTRINSIC_image_samples)
        return fit_result(b, call, IR_INT, 1);

    bool has_faces = image.dimension == GLL_DIMENSION_CUBE; /* which count as layers */
    bool is_atomic = intrinsic != IR_INTRINSIC_image_load && intrinsic != IR_INTRINSIC_image_store;
    unsigned rows = is_atomic ? 1 : 4;
    call->src[1] =
        fit(b, call->src[1], IR_INT, gll_ir_axis_count(image) + (image.is_arrayed && !has_faces));
    for (unsigned i = 2; i < call->count; i++) {
        bool is_sample = i == 2 && image.is_multisampled;
        call->src[i] =
            fit(b, call->src[i], is_sample ? IR_INT : image.sampled, is_sample ? 1 : rows);
    }
    if (image.kind == GLL_OPAQUE_SUBPASS_INPUT) /* it is read at the fragment's own position */
        call->src[1] = call->src[--call->count];
    return fit_result(b, call, image.sampled, rows);
}

/* `intrinsic(place [, operand]) + correction`, in place of another atomic operation. */
static ir_value *other_atomic(ir_builder *b, const ir_value *call, ir_intrinsic intrinsic,
                              ir_value *operand, int correction)
{
    ir_value *arguments[] = {call->src[0], operand};
    ir_value *result =
        gll_tidy_call(b, gll_ir_intrinsic(b, intrinsic), call->type, operand ? 2 : 1, arguments);
    if (!correction || call->type->base == IR_VOID)
        return result;
    return gll_tidy_operation(b, correction > 0 ? IR_add : IR_sub, call->type, 2,
                              (ir_value *[]){result, ir_imm(b, result, 1)});
}

/* Before 4.60, counters can only count by one. Memory can only be added to. */
static ir_value *fit_atomic(ir_builder *b, ir_value *call, ir_intrinsic intrinsic)
{
    const ir_value *place = call->src[0];
    if (ir_is_opaque(place->type, GLL_OPAQUE_COUNTER)) {
        bool adds = intrinsic == IR_INTRINSIC_atomic_add;
        if (adds && gll_ir_is_splat(call->src[1], 1))
            return other_atomic(b, call, IR_INTRINSIC_atomic_increment, NULL, 0);
        if (adds && gll_ir_is_splat(call->src[1], UINT64_MAX))
            return other_atomic(b, call, IR_INTRINSIC_atomic_predecrement, NULL, 1);
        return call;
    }
    if (!ir_intrinsic_has(intrinsic, IR_CALL_SHORTHAND) || !ir_is_numeric(place->type))
        return call;
    int step = (intrinsic == IR_INTRINSIC_atomic_increment) -
               (intrinsic == IR_INTRINSIC_atomic_predecrement);
    return other_atomic(b, call, IR_INTRINSIC_atomic_add, ir_imm(b, place, step), -(step < 0));
}

static ir_value *fit_subgroup_call(ir_builder *b, ir_value *call, const char *types)
{
    for (unsigned i = 0; i < call->count; i++) {
        if (types[i + 1] == 'u')
            call->src[i] = gll_tidy_convert(b, call->src[i], IR_UINT);
        if (types[i + 1] == 'w' && call->src[i]->type->rows != 4)
            refuse(b, "operations on a ballot in a", call->src[i]->type);
    }
    if (types[0] == 'w' && call->type->base == IR_UINT)
        return fit_result(b, call, IR_UINT, 4);
    return types[0] == 'u' ? fit_result(b, call, IR_UINT, 1) : call;
}

ir_value *gll_tidy_fit_intrinsic(ir_builder *b, ir_value *call)
{
    ir_intrinsic intrinsic = call->callee->intrinsic;
    switch (gll_ir_intrinsics[intrinsic].family) {
    case IR_FAMILY_IMAGE: return fit_image_call(b, call, intrinsic);
    case IR_FAMILY_ATOMIC: return fit_atomic(b, call, intrinsic);
    case IR_FAMILY_SUBGROUP: return fit_subgroup_call(b, call, gll_ir_intrinsics[intrinsic].types);
    default: return call;
    }
}
