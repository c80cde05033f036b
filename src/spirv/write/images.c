/* Exports texture operations, and the loads, stores and queries of storage images. */
#include "ir/opaque.h"
#include "ir/texture.h"
#include "spirv/write/exporter.h"

/* An instruction's operands, of which the optional ones follow a mask in the order of its bits. */
typedef struct operand_list {
    uint32_t words[12];
    uint32_t count;
    uint32_t mask_word; /* 0 until there is a mask */
} operand_list;

static void add(operand_list *list, uint32_t id)
{
    list->words[list->count++] = id;
}

static void add_optional(operand_list *list, SpvImageOperandsMask bit, uint32_t id)
{
    if (!list->mask_word)
        list->mask_word = list->count++;
    list->words[list->mask_word] |= bit;
    add(list, id);
}

static export_result finish(spirv_exporter *to, SpvOp op, const ir_type *type,
                            const operand_list *list)
{
    uint32_t type_id = gll_emit_type(to->out, type);
    return (export_result){gll_emit_value(to->out, op, type_id, list->count, list->words), type};
}

static uint32_t as_floats(spirv_exporter *to, const ir_value *value, unsigned rows)
{
    return gll_export_value_as(to, value, ir_vector_type(IR_FLOAT, rows));
}

static uint32_t as_ints(spirv_exporter *to, const ir_value *value, unsigned rows)
{
    return gll_export_value_as(to, value, ir_vector_type(IR_INT, rows));
}

/* ---- Shapes ---- */

static const ir_type *size_type(ir_opaque opaque)
{
    return ir_vector_type(IR_INT, ir_size_rows(opaque));
}

static void require_shape(spirv_exporter *to, bool fits, const char *operation, const ir_type *type)
{
    if (!fits)
        EXPORT_REFUSE(to, "'%s' cannot be used so on a %s", operation, type->name);
}

/* ---- Handles ---- */

static uint32_t load_resource(spirv_exporter *to, const export_pointer *pointer)
{
    uint32_t type = gll_export_stored_type(to, pointer);
    uint32_t id = EMIT_VALUE(to->out, SpvOpLoad, type, gll_export_address(to, pointer));
    return gll_export_mark_non_uniform(to, pointer->is_non_uniform, id);
}

static uint32_t load_image(spirv_exporter *to, const export_pointer *pointer)
{
    uint32_t id = load_resource(to, pointer);
    if (!export_has_sampler(to, pointer->type->opaque))
        return id;
    uint32_t type = gll_export_image_type(to, pointer->type->opaque, NULL);
    return gll_export_mark_non_uniform(to, pointer->is_non_uniform,
                                       EMIT_VALUE(to->out, SpvOpImage, type, id));
}

/* It must be made in the block that uses it, so this comes after all other operands. */
static uint32_t load_sampled_image(spirv_exporter *to, const export_handle *handle,
                                   const ir_type *type)
{
    if (!handle->sampler.type)
        return load_resource(to, &handle->resource);
    uint32_t image = load_image(to, &handle->resource);
    uint32_t sampler = load_resource(to, &handle->sampler);
    uint32_t image_type = gll_export_image_type(to, type->opaque, NULL);
    uint32_t type_id = gll_emit_intern_type(to->out, SpvOpTypeSampledImage, 1, &image_type);
    return gll_export_mark_non_uniform(
        to, handle->resource.is_non_uniform || handle->sampler.is_non_uniform,
        EMIT_VALUE(to->out, SpvOpSampledImage, type_id, image, sampler));
}

/* ---- Textures ---- */

/* A lookup whose operands are being gathered. The first is left for the texture. */
typedef struct lookup {
    const ir_value *node;
    const ir_type *type; /* of the texture */
    ir_opaque opaque;
    operand_list list;
} lookup;

static void require(spirv_exporter *to, const lookup *l, bool fits)
{
    require_shape(to, fits, gll_ir_texture_forms[l->node->texture_op].name, l->type);
}

static void add_offset(spirv_exporter *to, lookup *l)
{
    const ir_value *offset = l->node->src[IR_TEXTURE_OFFSET];
    if (!offset)
        return;
    bool gathers = l->node->texture_op == IR_TEXTURE_TG4;
    require(to, l, l->opaque.dimension != GLL_DIMENSION_CUBE);
    if (offset->type->base == IR_ARRAY) {
        require(to, l, gathers && offset->type->length == 4 && offset->type->components == 8);
        if (!ir_is_constant(offset))
            EXPORT_REFUSE(to, "the four offsets of a gather must be constants");
        export_enable(to, SpvCapabilityImageGatherExtended);
        add_optional(&l->list, SpvImageOperandsConstOffsetsMask, gll_export_value(to, offset));
        return;
    }
    bool is_constant = ir_is_constant(offset) && offset->type->rows >= gll_ir_axis_count(l->opaque);
    if (!is_constant)
        export_enable(to, SpvCapabilityImageGatherExtended);
    if (!is_constant && !gathers)
        gll_target_needs(to->target, SPIRV_OPENGL, to->at, "a texel offset that is no constant");
    add_optional(&l->list,
                 is_constant ? SpvImageOperandsConstOffsetMask : SpvImageOperandsOffsetMask,
                 as_ints(to, offset, gll_ir_axis_count(l->opaque)));
}

/* SPIR-V puts the projector after the coordinate's components. */
static void add_coordinate(spirv_exporter *to, lookup *l)
{
    unsigned rows = gll_ir_axis_count(l->opaque) + l->opaque.is_arrayed;
    uint32_t id = as_floats(to, l->node->src[IR_TEXTURE_COORDINATE], rows);
    if (l->node->src[IR_TEXTURE_PROJECTOR]) {
        require(to, l, !l->opaque.is_arrayed && l->opaque.dimension != GLL_DIMENSION_CUBE);
        uint32_t projector = as_floats(to, l->node->src[IR_TEXTURE_PROJECTOR], 1);
        id = EMIT_VALUE(to->out, SpvOpCompositeConstruct,
                        gll_emit_type(to->out, ir_vector_type(IR_FLOAT, rows + 1)), id, projector);
    }
    add(&l->list, id);
}

/* Returns whether the level is explicit. Only fragments have derivatives: elsewhere it is 0. */
static bool add_level(spirv_exporter *to, lookup *l)
{
    ir_value *const *src = l->node->src;
    ir_texture_op op = l->node->texture_op;
    if (op == IR_TEXTURE_TXD) {
        unsigned rows = gll_ir_axis_count(l->opaque);
        add_optional(&l->list, SpvImageOperandsGradMask,
                     as_floats(to, src[IR_TEXTURE_LEVEL], rows));
        add(&l->list, as_floats(to, src[IR_TEXTURE_GRADIENT_Y], rows));
        return true;
    }
    bool is_explicit = op == IR_TEXTURE_TXL || !ir_has_derivatives(to->b->shader);
    if (op == IR_TEXTURE_TEX && !is_explicit)
        return false;
    if (l->opaque.dimension == GLL_DIMENSION_RECT) { /* it has one level, which cannot be named */
        uint32_t flat = emit_null(to->out, ir_vector_type(IR_FLOAT, 2));
        add_optional(&l->list, SpvImageOperandsGradMask, flat);
        add(&l->list, flat);
        return true;
    }
    require(to, l, !is_explicit || !src[IR_TEXTURE_CLAMP]);
    add_optional(
        &l->list, is_explicit ? SpvImageOperandsLodMask : SpvImageOperandsBiasMask,
        as_floats(to, op == IR_TEXTURE_TEX ? ir_real(to->b, IR_FLOAT, 0) : src[IR_TEXTURE_LEVEL],
                  1));
    return is_explicit;
}

static SpvOp sample(spirv_exporter *to, lookup *l)
{
    /* The eight opcodes count through explicit level, comparison and projection. */
    enum { EXPLICIT = 1, COMPARES = 2, PROJECTS = 4 };
    ir_value *const *src = l->node->src;
    unsigned variant =
        (src[IR_TEXTURE_COMPARATOR] ? COMPARES : 0) | (src[IR_TEXTURE_PROJECTOR] ? PROJECTS : 0);
    add_coordinate(to, l);
    if (variant & COMPARES)
        add(&l->list, as_floats(to, src[IR_TEXTURE_COMPARATOR], 1));
    variant |= add_level(to, l) ? EXPLICIT : 0;
    add_offset(to, l);
    if (src[IR_TEXTURE_CLAMP]) {
        export_enable(to, SpvCapabilityMinLod);
        add_optional(&l->list, SpvImageOperandsMinLodMask, as_floats(to, src[IR_TEXTURE_CLAMP], 1));
    }
    return (SpvOp)(SpvOpImageSampleImplicitLod + variant);
}

static SpvOp gather(spirv_exporter *to, lookup *l)
{
    const ir_value *comparator = l->node->src[IR_TEXTURE_COMPARATOR];
    if (l->opaque.is_shadow && !comparator)
        EXPORT_REFUSE(to, "a gather from a %s: the input does not state what it is compared with",
                      l->type->name);
    require(to, l, gll_ir_axis_count(l->opaque) > 1 && l->opaque.dimension != GLL_DIMENSION_3D);
    add_coordinate(to, l);
    add(&l->list,
        comparator ? as_floats(to, comparator, 1) : as_ints(to, l->node->src[IR_TEXTURE_LEVEL], 1));
    add_offset(to, l);
    return comparator ? SpvOpImageDrefGather : SpvOpImageGather;
}

static SpvOp fetch(spirv_exporter *to, lookup *l)
{
    const ir_value *level = l->node->src[IR_TEXTURE_LEVEL];
    require(to, l,
            l->opaque.dimension != GLL_DIMENSION_CUBE && (level || !l->opaque.is_multisampled));
    add(&l->list, as_ints(to, l->node->src[IR_TEXTURE_COORDINATE],
                          gll_ir_axis_count(l->opaque) + l->opaque.is_arrayed));
    if (level && ir_has_levels(l->opaque))
        add_optional(&l->list, SpvImageOperandsLodMask, as_ints(to, level, 1));
    add_offset(to, l);
    if (l->opaque.is_multisampled)
        add_optional(&l->list, SpvImageOperandsSampleMask, as_ints(to, level, 1));
    return SpvOpImageFetch;
}

static SpvOp query(spirv_exporter *to, lookup *l, const ir_type **type)
{
    const ir_value *level = l->node->src[IR_TEXTURE_LEVEL];
    export_enable(to, SpvCapabilityImageQuery);
    *type = ir_scalar_type(IR_INT);
    switch (l->node->texture_op) {
    case IR_TEXTURE_QUERY_LEVELS:
        require(to, l, ir_has_levels(l->opaque));
        return SpvOpImageQueryLevels;
    case IR_TEXTURE_SAMPLES:
        require(to, l, l->opaque.is_multisampled);
        return SpvOpImageQuerySamples;
    case IR_TEXTURE_LOD:
        export_require_derivatives(to, "lod");
        require(to, l, ir_has_levels(l->opaque));
        *type = ir_vector_type(IR_FLOAT, 2);
        add(&l->list,
            as_floats(to, l->node->src[IR_TEXTURE_COORDINATE], gll_ir_axis_count(l->opaque)));
        return SpvOpImageQueryLod;
    default:
        *type = size_type(l->opaque);
        if (!ir_has_levels(l->opaque))
            return SpvOpImageQuerySize;
        add(&l->list, as_ints(to, level ? level : ir_int(to->b, 0), 1));
        return SpvOpImageQuerySizeLod;
    }
}

uint32_t gll_export_texture(spirv_exporter *to, const ir_value *node)
{
    const ir_value *texture = node->src[IR_TEXTURE_SAMPLER];
    if (node->flags & IR_VALUE_SPARSE)
        EXPORT_REFUSE(to, "sparse textures are not supported");
    if (node->texture_op == IR_TEXTURE_SAMPLES_IDENTICAL) /* "false" promises nothing */
        return emit_null(to->out, node->type);
    export_handle handle = gll_export_handle(to, texture);
    lookup l = {node, texture->type, texture->type->opaque, .list.count = 1};
    const ir_type *type = ir_vector_type(l.opaque.sampled, 4);
    bool filters = node->texture_op == IR_TEXTURE_LOD;
    SpvOp op;
    switch (node->texture_op) {
    case IR_TEXTURE_TXF:
    case IR_TEXTURE_TXF_MS: op = fetch(to, &l); break;
    case IR_TEXTURE_LOD:
    case IR_TEXTURE_TXS:
    case IR_TEXTURE_QUERY_LEVELS:
    case IR_TEXTURE_SAMPLES: op = query(to, &l, &type); break;
    default:
        filters = true;
        op = node->texture_op == IR_TEXTURE_TG4 ? gather(to, &l) : sample(to, &l);
        if (node->src[IR_TEXTURE_COMPARATOR] && node->texture_op != IR_TEXTURE_TG4)
            type = ir_scalar_type(l.opaque.sampled);
    }
    require(to, &l,
            !filters || (l.opaque.kind == GLL_OPAQUE_COMBINED && !l.opaque.is_multisampled &&
                         l.opaque.dimension != GLL_DIMENSION_BUFFER));
    l.list.words[0] =
        filters ? load_sampled_image(to, &handle, l.type) : load_image(to, &handle.resource);
    uint32_t id = finish(to, op, type, &l.list).id;
    if (type != ir_scalar_type(IR_FLOAT) || node->type != ir_vector_type(IR_FLOAT, 4))
        return gll_export_fit(to, id, type, node->type);
    /* The old shadow2D gives (r, r, r, 1), unless the host has chosen another depth mode. */
    uint32_t one = as_floats(to, ir_real(to->b, IR_FLOAT, 1), 1);
    return EMIT_VALUE(to->out, SpvOpCompositeConstruct, gll_emit_type(to->out, node->type), id, id,
                      id, one);
}

/* ---- Storage images ---- */

/* A cube's face and its layer share the third component. */
static uint32_t texel_coordinate(spirv_exporter *to, const ir_stmt *call)
{
    ir_opaque opaque = call->src[1]->type->opaque;
    if (opaque.kind == GLL_OPAQUE_SUBPASS_INPUT)
        return as_ints(to, gll_ir_splat(to->b, ir_vector_type(IR_INT, 2), 0), 2);
    return as_ints(to, call->src[2], UTIL_MIN(gll_ir_axis_count(opaque) + opaque.is_arrayed, 3U));
}

static void check_argument_count(spirv_exporter *to, const ir_stmt *call)
{
    const ir_intrinsic_info *info = &gll_ir_intrinsics[call->function->intrinsic];
    const ir_type *type = call->src[1]->type;
    require_shape(
        to, call->count - 1U == (unsigned)info->fewest_arguments + type->opaque.is_multisampled,
        info->name, type);
}

export_result gll_export_texel_pointer(spirv_exporter *to, const ir_stmt *call, unsigned *next)
{
    check_argument_count(to, call);
    export_pointer image = gll_export_handle(to, call->src[1]).resource;
    const ir_format *format = gll_ir_image_format(image.root);
    if (!format || format->widths[0] < 32 || format->widths[1])
        EXPORT_REFUSE(to, "'%s': an atomic needs a format such as r32ui", image.root->name);
    *next = 3;
    uint32_t operands[3] = {gll_export_address(to, &image)};
    operands[1] = texel_coordinate(to, call);
    operands[2] = image.type->opaque.is_multisampled ? as_ints(to, call->src[(*next)++], 1)
                                                     : emit_uint(to->out, 0);
    const ir_type *texel = ir_scalar_type(image.type->opaque.sampled);
    uint32_t type = emit_pointer_type(to->out, SpvStorageClassImage, gll_emit_type(to->out, texel));
    uint32_t id = gll_emit_value(to->out, SpvOpImageTexelPointer, type, 3, operands);
    return (export_result){gll_export_mark_non_uniform(to, image.is_non_uniform, id), texel};
}

export_result gll_export_image_call(spirv_exporter *to, const ir_stmt *call)
{
    ir_intrinsic intrinsic = call->function->intrinsic;
    export_pointer image = gll_export_handle(to, call->src[1]).resource;
    ir_opaque opaque = image.type->opaque;
    require_shape(to, opaque.kind == GLL_OPAQUE_IMAGE || intrinsic == IR_INTRINSIC_image_load,
                  call->function->name, image.type);
    operand_list list = {{load_resource(to, &image)}, .count = 1};
    if (intrinsic == IR_INTRINSIC_image_size || intrinsic == IR_INTRINSIC_image_samples) {
        export_enable(to, SpvCapabilityImageQuery);
        if (intrinsic == IR_INTRINSIC_image_size)
            return finish(to, SpvOpImageQuerySize, size_type(opaque), &list);
        require_shape(to, opaque.is_multisampled, call->function->name, image.type);
        return finish(to, SpvOpImageQuerySamples, ir_scalar_type(IR_INT), &list);
    }

    check_argument_count(to, call);
    bool writes = intrinsic == IR_INTRINSIC_image_store;
    if (opaque.kind == GLL_OPAQUE_IMAGE && !gll_ir_image_format(image.root))
        export_enable(to, writes ? SpvCapabilityStorageImageWriteWithoutFormat
                                 : SpvCapabilityStorageImageReadWithoutFormat);
    const ir_type *texel = ir_vector_type(opaque.sampled, 4);
    add(&list, texel_coordinate(to, call));
    if (writes)
        add(&list, gll_export_value_as(to, call->src[call->count - 1], texel));
    if (opaque.is_multisampled)
        add_optional(&list, SpvImageOperandsSampleMask, as_ints(to, call->src[3], 1));
    if (!writes)
        return finish(to, SpvOpImageRead, texel, &list);
    gll_emit(&to->out->code, SpvOpImageWrite, list.count, list.words);
    return (export_result){0};
}
