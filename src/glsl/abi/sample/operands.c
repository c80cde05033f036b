/* The tree lets a lookup have any numbers as operands. This checks them, and gives each one type
 * and one meaning:
 *
 *     textureProj(sky, p, bias)      coordinate = p.xy / p.z    lod = bias
 *                                    gradients = dFdxCoarse(coordinate), dFdyCoarse(coordinate)
 */
#include "glsl/abi/sample/operands.h"

static _Noreturn void refuse(const sample_lookup *l, gll_status status, const char *reason)
{
    gll_fail(l->b->shader->job, status, l->b->at, "cannot sample '%s': %s", l->texture->info.name,
             reason);
}

/* The first components of an operand, which may be null. */
static ir_value *take(const sample_lookup *l, const char *role, ir_value *operand, ir_base base,
                      unsigned rows)
{
    gll_job *job = l->b->shader->job;
    if (!operand)
        return NULL;
    if (operand->type->base == IR_UNKNOWN)
        refuse(l, GLL_ERROR_UNSUPPORTED, "the input never defines the type of an operand");
    if (!ir_is_scalar_or_vector(operand->type) || operand->type->rows < rows)
        gll_ir_fail_type(job, l->b->at, role, ir_vector_type(base, rows)->name, operand->type);
    if (operand->type->rows > rows)
        operand = gll_ir_swizzle(l->b, operand, ir_leading_swizzle(rows), rows);
    return ir_convert(l->b, operand, base);
}

static void take_coordinate(sample_lookup *l, ir_value *coordinate, ir_base base, bool has_layer)
{
    unsigned axes = sample_axes(l->texture);
    coordinate = take(l, "a coordinate", coordinate, base, axes + has_layer);
    l->operands[SAMPLE_COORDINATE] = take(l, "a coordinate", coordinate, base, axes);
    l->operands[SAMPLE_LAYER] = has_layer ? ir_component(l->b, coordinate, axes) : NULL;
}

static ir_value *take_offset(const sample_lookup *l, ir_value *offset)
{
    if (offset && sample_is_cube(l->texture))
        refuse(l, GLL_ERROR_INVALID, "a cube takes no offset");
    if (!offset || l->op != IR_TEXTURE_TG4 || offset->type->base != IR_ARRAY)
        return take(l, "an offset", offset, IR_INT, sample_axes(l->texture));
    const ir_type *element = offset->type->element;
    if (offset->type->length != 4 ||
        (element != ir_vector_type(IR_INT, 2) && element != ir_vector_type(IR_UINT, 2)))
        gll_ir_fail_type(l->b->shader->job, l->b->at, "offsets", "ivec2[4]", offset->type);
    return offset;
}

static ir_value *take_number(const sample_lookup *l, ir_value *number)
{
    return number ? ir_as_unsigned(l->b, take(l, "a level or a sample", number, IR_INT, 1))
                  : ir_uint(l->b, 0);
}

static void check_filtered(const sample_lookup *l, const ir_value *texture)
{
    const gll_texture_info *info = &l->texture->info;
    bool compares = texture->src[IR_TEXTURE_COMPARATOR];
    if (info->is_multisampled || info->dimension == GLL_DIMENSION_BUFFER)
        refuse(l, GLL_ERROR_INVALID, "its texels can only be fetched");
    if (info->is_arrayed && info->dimension == GLL_DIMENSION_3D)
        refuse(l, GLL_ERROR_INVALID, "a 3-D texture has no layers");
    if (l->op == IR_TEXTURE_TG4 && sample_filtered_axes(l->texture) != 2)
        refuse(l, GLL_ERROR_INVALID, "a gather needs two dimensions");
    if (compares && ir_colour_base(l->texture->format) != IR_FLOAT)
        refuse(l, GLL_ERROR_INVALID, "integers cannot be compared as depths");
    if (l->op == IR_TEXTURE_TG4 && info->is_shadow && !compares && l->b->shader->origin)
        refuse(l, GLL_ERROR_UNSUPPORTED, "Mesa does not print the depth that a gather compares");
}

static void take_filtered(sample_lookup *l, const ir_value *texture, bool derives)
{
    ir_builder *b = l->b;
    ir_value *const *src = texture->src, **operands = l->operands;
    check_filtered(l, texture);
    take_coordinate(l, src[IR_TEXTURE_COORDINATE], IR_FLOAT,
                    l->texture->info.is_arrayed && l->op != IR_TEXTURE_LOD);
    operands[SAMPLE_REFERENCE] = take(l, "a depth", src[IR_TEXTURE_COMPARATOR], IR_FLOAT, 1);
    operands[SAMPLE_MIN_LOD] = take(l, "a clamp", src[IR_TEXTURE_CLAMP], IR_FLOAT, 1);
    ir_value *projector = take(l, "a projector", src[IR_TEXTURE_PROJECTOR], IR_FLOAT, 1);
    if (projector)
        operands[SAMPLE_COORDINATE] = ir_div(b, operands[SAMPLE_COORDINATE], projector);
    if (projector && operands[SAMPLE_REFERENCE])
        operands[SAMPLE_REFERENCE] = ir_div(b, operands[SAMPLE_REFERENCE], projector);

    if (l->op == IR_TEXTURE_TG4) {
        operands[SAMPLE_NUMBER] = take_number(l, src[IR_TEXTURE_LEVEL]);
    } else if (l->op == IR_TEXTURE_TXD) {
        for (unsigned i = 0; i < 2; i++)
            operands[SAMPLE_GRADIENT_X + i] =
                take(l, "a gradient", src[IR_TEXTURE_LEVEL + i], IR_FLOAT, sample_axes(l->texture));
    } else {
        operands[SAMPLE_LOD] = take(l, "a level or a bias", src[IR_TEXTURE_LEVEL], IR_FLOAT, 1);
        if (derives && l->op != IR_TEXTURE_TXL) {
            operands[SAMPLE_GRADIENT_X] = ir_op1(b, IR_dfdx_coarse, operands[SAMPLE_COORDINATE]);
            operands[SAMPLE_GRADIENT_Y] = ir_op1(b, IR_dfdy_coarse, operands[SAMPLE_COORDINATE]);
        }
    }
}

/* In an array of cubes, the third component counts the faces of all. */
static void take_fetched(sample_lookup *l, ir_value *coordinate, ir_value *number)
{
    take_coordinate(l, coordinate, IR_INT,
                    l->texture->info.is_arrayed && sample_axes(l->texture) < 3);
    l->operands[SAMPLE_NUMBER] = take_number(l, number);
}

void gll_sample_take_operands(sample_lookup *l, const ir_value *texture, bool derives)
{
    ir_value *const *src = texture->src;
    l->op = texture->texture_op;
    if (texture->flags & IR_VALUE_SPARSE)
        refuse(l, GLL_ERROR_UNSUPPORTED, "sparse textures are not supported");
    l->operands[SAMPLE_OFFSET] = take_offset(l, src[IR_TEXTURE_OFFSET]);
    switch (l->op) {
    case IR_TEXTURE_TXF:
    case IR_TEXTURE_TXF_MS:
        take_fetched(l, src[IR_TEXTURE_COORDINATE], src[IR_TEXTURE_LEVEL]);
        break;
    case IR_TEXTURE_TXS: l->operands[SAMPLE_NUMBER] = take_number(l, src[IR_TEXTURE_LEVEL]); break;
    case IR_TEXTURE_QUERY_LEVELS:
    case IR_TEXTURE_SAMPLES:
    case IR_TEXTURE_SAMPLES_IDENTICAL: break;
    default: take_filtered(l, texture, derives); break;
    }
}

void gll_sample_take_arguments(sample_lookup *l, const ir_stmt *call)
{
    const ir_intrinsic_info *intrinsic = &gll_ir_intrinsics[call->function->intrinsic];
    bool has_sample = call->count - 1 == intrinsic->most_arguments;
    l->op = IR_TEXTURE_TXF;
    take_fetched(l, call->src[2],
                 has_sample && l->texture->info.is_multisampled ? call->src[3] : NULL);
}

ir_value *gll_sample_fit_result(const sample_lookup *l, ir_value *result, const ir_type *type)
{
    if (!ir_is_scalar_or_vector(type) || type->rows > result->type->rows)
        gll_ir_fail_type(l->b->shader->job, l->b->at, "a lookup's result", result->type->name,
                         type);
    /* OpenGL's old shadow2D gives a vector, and a swizzle is then its depth mode. */
    if (l->operands[SAMPLE_REFERENCE] && l->op != IR_TEXTURE_TG4 && type->rows == 4 &&
        strcmp(l->texture->swizzle, "rgba") != 0) {
        sample_lookup plain = *l;
        plain.operands[SAMPLE_REFERENCE] = NULL;
        result = gll_sample_swizzle(&plain, ir_component(l->b, result, 0), 1);
    }
    return take(l, "a result", result, type->base, type->rows);
}
