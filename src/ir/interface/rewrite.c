/* Turns images into arrays of texels and counters into uints, so that targets know only buffers. */
#include "ir/arithmetic.h"
#include "ir/interface/steps.h"
#include "ir/iterate.h"

/* ---- Declarations ---- */

static const ir_type *counters_as_uints(ir_shader *shader, const ir_var *var, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return ir_scalar_type(IR_UINT);
    const ir_type *element = counters_as_uints(shader, var, type->element);
    return gll_ir_array_type(shader, var->at, element, type->length, 0);
}

/* Images with one binding have one size. */
static ir_var *declare_size(ir_shader *shader, ir_stmt *image, const ir_survey *survey)
{
    for (const ir_stmt *earlier = image->previous; earlier; earlier = earlier->previous) {
        if (earlier->kind == IR_DECLARE && ir_usage_of(survey, earlier->var).format &&
            ir_share_binding(earlier->var, image->var))
            return ir_usage_of(survey, earlier->var).image_size;
    }
    ir_builder b = {.shader = shader, .at = image->var->at};
    const char *name = gll_arena_format(shader->arena, "%s.size", image->var->name);
    ir_var *size = gll_ir_variable(&b, name, ir_vector_type(IR_INT, 3), IR_MODE_UNIFORM);
    gll_ir_link(&shader->body, image, gll_ir_declare(&b, size));
    return size;
}

static void retype_resource(ir_shader *shader, ir_stmt *declaration, ir_survey *survey)
{
    ir_var *var = declaration->var;
    ir_usage *usage = &survey->usage[var->id];
    if (ir_is_counter_type(var->type)) {
        usage->is_counter = true;
        var->type = counters_as_uints(shader, var, var->type);
        var->mode = IR_MODE_STORAGE;
    } else if (usage->format) {
        usage->image_size = declare_size(shader, declaration, survey);
        usage->is_cube_array =
            var->type->opaque.dimension == GLL_DIMENSION_CUBE && var->type->opaque.is_arrayed;
        var->type = gll_ir_array_type(shader, var->at, gll_ir_texel_type(usage->format), 0, 0);
        var->mode = IR_MODE_STORAGE;
    }
}

/* ---- Atomics ---- */

static void give_result(ir_iter *it, const ir_stmt *call, ir_value *value)
{
    if (call->src[0])
        gll_ir_insert_before(it, gll_ir_assign(&it->builder, call->src[0], value));
}

/* Inserts an atomic operation, and returns what the place held before it. */
static ir_value *insert_atomic(ir_iter *it, ir_intrinsic intrinsic, unsigned count,
                               ir_value *const *arguments)
{
    ir_builder *b = &it->builder;
    ir_var *old = gll_ir_temporary(b, "old", arguments[0]->type);
    ir_function *function = gll_ir_intrinsic(b, intrinsic);
    gll_ir_insert_before(it, gll_ir_call(b, function, ir_load(b, old), count, arguments));
    return ir_load(b, old);
}

static void rewrite_counting(ir_iter *it, const ir_stmt *call, int step)
{
    ir_builder *b = &it->builder;
    ir_value *arguments[] = {call->src[1], ir_imm(b, call->src[1], step)};
    ir_value *old = insert_atomic(it, IR_INTRINSIC_atomic_add, 2, arguments);
    give_result(it, call, step < 0 ? ir_add_imm(b, old, step) : old);
}

/* Every target loads an aligned word in one piece. */
static void rewrite_atomic_read(ir_iter *it, const ir_stmt *call)
{
    ir_root_var(call->src[1])->qualifiers |= IR_COHERENT;
    give_result(it, call, call->src[1]);
}

/* ---- Images ---- */

/* A coordinate outside the image gives an index outside any buffer. */
static ir_value *texel_at(ir_builder *b, ir_var *image, const ir_usage *usage, ir_value *coordinate)
{
    ir_value *position = ir_convert(b, coordinate, IR_UINT);
    ir_value *index = NULL;
    ir_value *inside = NULL;
    for (unsigned axis = UTIL_MIN(coordinate->type->rows, 3u); axis-- > 0;) {
        ir_value *along = ir_component(b, position, axis);
        ir_value *extent = ir_as_unsigned(b, ir_component(b, ir_load(b, usage->image_size), axis));
        ir_value *fits = ir_less(b, along, extent);
        index = index ? ir_add(b, ir_mul(b, index, extent), along) : along;
        inside = inside ? ir_logic_and(b, inside, fits) : fits;
    }
    return gll_ir_array_ref(b, ir_load(b, image),
                            ir_select(b, inside, index, ir_uint(b, INT32_MAX)));
}

static ir_value *image_size(ir_builder *b, const ir_usage *usage, const ir_type *type)
{
    ir_value *extents[3];
    for (unsigned axis = 0; axis < 3; axis++)
        extents[axis] = ir_component(b, ir_load(b, usage->image_size), axis);
    if (usage->is_cube_array)
        extents[2] = ir_div_imm(b, extents[2], 6);
    return ir_convert(b, ir_vector(b, UTIL_MIN(type->rows, 3u), extents), type->base);
}

static const ir_intrinsic ON_A_TEXEL[IR_INTRINSIC_COUNT] = {
    [IR_INTRINSIC_image_atomic_add] = IR_INTRINSIC_atomic_add,
    [IR_INTRINSIC_image_atomic_and] = IR_INTRINSIC_atomic_and,
    [IR_INTRINSIC_image_atomic_or] = IR_INTRINSIC_atomic_or,
    [IR_INTRINSIC_image_atomic_xor] = IR_INTRINSIC_atomic_xor,
    [IR_INTRINSIC_image_atomic_min] = IR_INTRINSIC_atomic_min,
    [IR_INTRINSIC_image_atomic_max] = IR_INTRINSIC_atomic_max,
    [IR_INTRINSIC_image_atomic_exchange] = IR_INTRINSIC_atomic_exchange,
    [IR_INTRINSIC_image_atomic_comp_swap] = IR_INTRINSIC_atomic_comp_swap,
};

static void rewrite_image_atomic(ir_iter *it, const ir_stmt *call, const ir_usage *usage,
                                 ir_value *texel)
{
    ir_builder *b = &it->builder;
    ir_intrinsic intrinsic = ON_A_TEXEL[call->function->intrinsic];
    ir_base base = call->src[call->count - 1]->type->base;
    if (usage->format->widths[0] != 32 || usage->format->widths[1] != 0 ||
        (ir_is_float(base) && intrinsic != IR_INTRINSIC_atomic_exchange))
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, call->at,
                 "cannot run '%s' on the format '%s'", call->function->name, usage->format->name);

    unsigned operands = intrinsic == IR_INTRINSIC_atomic_comp_swap ? 2 : 1;
    ir_value *arguments[3] = {texel};
    for (unsigned i = 0; i < operands; i++)
        arguments[1 + i] = ir_bitcast(b, call->src[call->count - operands + i], texel->type->base);
    give_result(it, call,
                ir_bitcast(b, insert_atomic(it, intrinsic, 1 + operands, arguments), base));
}

static void rewrite_image_call(ir_iter *it, const ir_stmt *call)
{
    ir_builder *b = &it->builder;
    const ir_survey *survey = it->context;
    ir_var *image = call->src[1]->var;
    const ir_usage *usage = &survey->usage[image->id];
    ir_intrinsic intrinsic = call->function->intrinsic;
    const ir_value *result = call->src[0];

    if (intrinsic == IR_INTRINSIC_image_size) {
        if (result)
            give_result(it, call, image_size(b, usage, result->type));
        return;
    }
    ir_value *texel = texel_at(b, image, usage, call->src[2]);
    if (intrinsic == IR_INTRINSIC_image_store) {
        ir_value *bits = gll_ir_encode_texel(b, usage->format, call->src[call->count - 1]);
        gll_ir_insert_before(it, gll_ir_assign(b, texel, bits));
    } else if (intrinsic != IR_INTRINSIC_image_load) {
        rewrite_image_atomic(it, call, usage, texel);
    } else if (result) {
        ir_value *colour = gll_ir_decode_texel(b, usage->format, texel);
        colour = gll_ir_swizzle(b, colour, 0xe4 & util_low_mask(2 * result->type->rows),
                                result->type->rows);
        give_result(it, call, ir_convert(b, colour, result->type->base));
    }
}

/* ---- The walk ---- */

static void visit_value(ir_iter *it, ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        value->type = value->var->type;
    else if (value->kind == IR_ARRAY_REF)
        value->type = gll_ir_element_type(value->src[0]->type);
    /* There is one sample in a pixel, at its centre. */
    else if (ir_is_op(value, IR_interpolate_at_centroid) ||
             ir_is_op(value, IR_interpolate_at_sample))
        gll_ir_replace(it, value->src[0]);
}

static void visit_stmt(ir_iter *it, ir_stmt *stmt)
{
    /* With no derivatives, nothing can tell a helper invocation from one that has ended. */
    if (stmt->kind == IR_DEMOTE)
        stmt->kind = IR_DISCARD;
    if (stmt->kind != IR_CALL || stmt->function->intrinsic == IR_NOT_INTRINSIC)
        return;

    switch (stmt->function->intrinsic) {
    case IR_INTRINSIC_atomic_read: rewrite_atomic_read(it, stmt); break;
    case IR_INTRINSIC_atomic_increment: rewrite_counting(it, stmt, 1); break;
    case IR_INTRINSIC_atomic_predecrement: rewrite_counting(it, stmt, -1); break;
    default:
        if (gll_ir_intrinsics[stmt->function->intrinsic].family != IR_FAMILY_IMAGE)
            return;
        rewrite_image_call(it, stmt);
    }
    gll_ir_remove(it);
}

void gll_ir_rewrite_resources(ir_shader *shader, ir_survey *survey)
{
    ir_for_each_stmt (stmt, &shader->body)
        if (stmt->kind == IR_DECLARE && stmt->var->mode == IR_MODE_UNIFORM)
            retype_resource(shader, stmt, survey);

    ir_visitor visitor = {.value = visit_value, .stmt = visit_stmt, .context = survey};
    gll_ir_iterate(shader, &visitor);
}
