/* Turns each image into an array of texels in a buffer, with its size among the uniforms:
 *
 *     layout(rgba8) uniform image2D im;       uniform ivec3 im.size;  buffer uint im[];
 *     c = imageLoad(im, p);                   i = inside(p, size) ? p.y * size.x + p.x : INT_MAX;
 *                                             c = decode(im[i]);
 *
 * No buffer reaches that far, so outside the image a load finds zeros and a store is dropped.
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"

/* ---- Declarations ---- */

/* An image that states no format keeps four 32-bit channels, so that nothing stored is lost. */
const ir_format *gll_abi_image_format(gll_job *job, const ir_var *var, const ir_type *image)
{
    ir_base sampled = image->opaque.sampled, base = ir_is_float(sampled) ? IR_FLOAT : sampled;
    const ir_format *format = gll_ir_image_format(var);
    if (ir_base_in(sampled, IR_TYPES_INT64))
        ABI_REFUSE(job, var->at, "'%s': %s is not supported", var->name, image->name);
    if (!format)
        return &gll_ir_formats[base == IR_UINT  ? IR_FORMAT_rgba32ui
                               : base == IR_INT ? IR_FORMAT_rgba32i
                                                : IR_FORMAT_rgba32f];
    if (ir_colour_base(format) != base || format->widths[0] > 32)
        ABI_REFUSE(job, var->at, "'%s': a %s with the format '%s'", var->name, image->name,
                   format->name);
    return format;
}

/* The images that have a size of their own, up to as many as there can be slots. */
typedef UTIL_ARRAY(const ir_var *) sized_images;

/* Images with one binding have one size. */
static ir_var *declare_size(ir_shader *shader, ir_stmt *image, const abi_usage *usage,
                            sized_images *sized)
{
    util_for_each (earlier, sized)
        if (abi_share_binding(*earlier, image->var))
            return abi_use_of(usage, *earlier).image_size;
    if (sized->count < ABI_MAX_SLOTS)
        util_push(shader->job->scratch, sized, image->var);
    ir_builder b = {.shader = shader, .at = image->var->at};
    const char *name = gll_arena_format(shader->arena, "%s.size", image->var->name);
    ir_var *size = gll_ir_variable(&b, name, ir_vector_type(IR_INT, 3), IR_MODE_UNIFORM);
    gll_ir_link(&shader->body, image, gll_ir_declare(&b, size));
    return size;
}

static void declare_texels(ir_shader *shader, ir_stmt *declaration, abi_usage *usage,
                           sized_images *sized)
{
    ir_var *image = declaration->var;
    abi_use *use = &usage->uses[image->id];
    use->image_format = gll_abi_image_format(shader->job, image, image->type);
    use->image_size = declare_size(shader, declaration, usage, sized);
    image->type = gll_ir_array_type(shader, image->at, gll_ir_texel_type(use->image_format), 0, 0);
    image->mode = IR_MODE_STORAGE;
}

/* ---- Calls ---- */

static ir_value *texel_at(ir_builder *b, ir_var *image, ir_var *size, ir_value *coordinate)
{
    ir_value *position = ir_convert(b, coordinate, IR_UINT);
    ir_value *index = NULL;
    ir_value *inside = NULL;
    for (unsigned axis = UTIL_MIN(coordinate->type->rows, 3u); axis-- > 0;) {
        ir_value *along = ir_component(b, position, axis);
        ir_value *extent = ir_as_unsigned(b, ir_component(b, ir_load(b, size), axis));
        ir_value *fits = ir_less(b, along, extent);
        index = index ? ir_add(b, ir_mul(b, index, extent), along) : along;
        inside = inside ? ir_logic_and(b, inside, fits) : fits;
    }
    return gll_ir_array_ref(b, ir_load(b, image),
                            ir_select(b, inside, index, ir_uint(b, INT32_MAX)));
}

/* An array of cubes counts them, and not their faces. */
static ir_value *extents_of(ir_builder *b, ir_opaque image, ir_var *size)
{
    ir_value *extents[3];
    for (unsigned axis = 0; axis < 3; axis++)
        extents[axis] = ir_component(b, ir_load(b, size), axis);
    if (image.dimension == GLL_DIMENSION_CUBE && image.is_arrayed)
        extents[2] = ir_div_imm(b, extents[2], 6);
    return ir_vector(b, 3, extents);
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

static ir_value *update_texel(ir_iter *it, const ir_format *format, ir_value *texel)
{
    ir_builder *b = &it->builder;
    const ir_stmt *call = it->stmt;
    ir_intrinsic intrinsic = ON_A_TEXEL[call->function->intrinsic];
    ir_base base = call->src[call->count - 1]->type->base;
    bool takes_loop = gll_abi_is_float_atomic(intrinsic, base);
    if (format->widths[0] != 32 || format->widths[1] != 0 ||
        (ir_is_float(base) && intrinsic != IR_INTRINSIC_atomic_exchange && !takes_loop))
        ABI_REFUSE(b->shader->job, call->at, "'%s' on the format '%s'", call->function->name,
                   format->name);
    if (takes_loop)
        return gll_abi_insert_float_atomic(it, intrinsic, texel, call->src[call->count - 1]);

    unsigned operands = gll_ir_intrinsics[intrinsic].most_arguments - 1u;
    ir_value *arguments[3] = {texel};
    for (unsigned i = 0; i < operands; i++)
        arguments[1 + i] = ir_bitcast(b, call->src[call->count - operands + i], texel->type->base);
    return ir_bitcast(b, abi_insert_atomic(it, intrinsic, 1 + operands, arguments), base);
}

/* As many of a vector's first components as the target takes, in its type. */
static ir_value *fit(ir_builder *b, ir_value *vector, const ir_value *target)
{
    if (!target)
        return NULL;
    unsigned rows = UTIL_MIN(target->type->rows, vector->type->rows);
    return ir_convert(b, gll_ir_swizzle(b, vector, ir_leading_swizzle(rows), rows),
                      target->type->base);
}

void gll_abi_access_texel(ir_iter *it, const ir_format *format, ir_value *texel)
{
    ir_builder *b = &it->builder;
    const ir_stmt *call = it->stmt;
    ir_value *result = NULL;
    if (call->function->intrinsic == IR_INTRINSIC_image_load) {
        result = fit(b, gll_abi_decode_texel(b, format, texel, 4), call->src[0]);
    } else if (call->function->intrinsic == IR_INTRINSIC_image_store) {
        ir_value *bits = gll_abi_encode_texel(b, format, call->src[call->count - 1]);
        gll_ir_insert_before(it, gll_ir_assign(b, texel, bits));
    } else {
        result = update_texel(it, format, texel);
    }
    abi_replace_call(it, result);
}

static void lower_call(ir_iter *it, ir_stmt *call)
{
    ir_builder *b = &it->builder;
    if (!abi_calls(call, IR_FAMILY_IMAGE))
        return;
    const ir_value *image = call->src[1]; /* it still has the type of an image */
    abi_use use = abi_use_of(it->context, image->var);
    if (call->function->intrinsic == IR_INTRINSIC_image_size)
        abi_replace_call(it,
                         fit(b, extents_of(b, image->type->opaque, use.image_size), call->src[0]));
    else
        gll_abi_access_texel(it, use.image_format,
                             texel_at(b, image->var, use.image_size, call->src[2]));
}

bool gll_abi_lower_images(ir_shader *shader, abi_usage *usage)
{
    sized_images sized = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        const ir_var *var = abi_declared_as(stmt, IR_MODE_UNIFORM);
        if (var && ir_is_opaque(var->type, GLL_OPAQUE_IMAGE) && abi_use_of(usage, var).is_resource)
            declare_texels(shader, stmt, usage, &sized);
    }
    return sized.count > 0 &&
           gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_call, .context = usage});
}
