/* Imports texture operations, and the loads, stores and queries of storage images. */
#include "spirv/import/instructions.h"

enum { IMAGE_TEXEL = 2, IMAGE_DIMENSIONS = 3, IMAGE_MULTISAMPLED = 6, IMAGE_SAMPLED = 7 };

typedef ir_value *texture_operands[IR_TEXTURE_OPERAND_COUNT];

/* The OpTypeImage of an image or of a sampled image. */
static const uint32_t *image_definition(const spirv_module *module, uint32_t type)
{
    const uint32_t *definition = spirv_definition(module, type);
    bool is_combined = spirv_op(definition) == SpvOpTypeSampledImage;
    return gll_spirv_expect(module, is_combined ? definition[2] : type, SpvOpTypeImage);
}

static const uint32_t *image_of(const spirv_module *module, uint32_t id)
{
    return image_definition(module, spirv_type_of(module, id));
}

/* ---- Image operands ---- */

enum {
    LEVELS = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask |
             SpvImageOperandsMinLodMask,
    OFFSET = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask,
    OFFSETS = SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask,
    SCOPED = SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask,
    COHERENT = SCOPED | SpvImageOperandsNonPrivateTexelMask,
    ALWAYS_ALLOWED = COHERENT | SpvImageOperandsVolatileTexelMask | SpvImageOperandsNontemporalMask,
};

/* The tree extends a texel by the sign of the image's type, so an operand can only agree. */
static uint32_t own_extension(importer *in, uint32_t image)
{
    ir_base base = import_type(in, image_of(in->module, image)[IMAGE_TEXEL])->base;
    if (!ir_is_integer(base))
        return 0;
    return ir_is_signed(base) ? SpvImageOperandsSignExtendMask : SpvImageOperandsZeroExtendMask;
}

/* Reads the image and the optional operands from `word` on, and returns their mask. Those that
 * take a value are refused unless they are `allowed`. */
static uint32_t read_operands(importer *in, const uint32_t *instruction, uint32_t word,
                              uint32_t allowed, texture_operands operands)
{
    static const uint8_t roles[] = {
        [SpvImageOperandsBiasShift] = IR_TEXTURE_LEVEL,
        [SpvImageOperandsLodShift] = IR_TEXTURE_LEVEL,
        [SpvImageOperandsGradShift] = IR_TEXTURE_LEVEL,
        [SpvImageOperandsConstOffsetShift] = IR_TEXTURE_OFFSET,
        [SpvImageOperandsOffsetShift] = IR_TEXTURE_OFFSET,
        [SpvImageOperandsConstOffsetsShift] = IR_TEXTURE_OFFSET,
        [SpvImageOperandsSampleShift] = IR_TEXTURE_LEVEL,
        [SpvImageOperandsMinLodShift] = IR_TEXTURE_CLAMP,
        [SpvImageOperandsOffsetsShift] = IR_TEXTURE_OFFSET,
    };
    uint32_t image = instruction[spirv_op(instruction) == SpvOpImageWrite ? 1 : 3];
    uint32_t mask = word < spirv_length(instruction) ? instruction[word++] : 0;
    gll_spirv_check_mask(in->module, "image operand", gll_spirv_image_operand_names, mask,
                         allowed | ALWAYS_ALLOWED | own_extension(in, image));
    operands[IR_TEXTURE_SAMPLER] = gll_import_value(in, image);
    gll_import_note_access(operands[IR_TEXTURE_SAMPLER],
                           (mask & COHERENT ? IR_COHERENT : 0) |
                               (mask & SpvImageOperandsVolatileTexelMask ? IR_VOLATILE : 0));

    for (uint32_t left = mask & (allowed | SCOPED); left; left &= left - 1) {
        unsigned bit = util_lowest_bit(left);
        uint32_t id = spirv_word(in->module, instruction, word++);
        if (SCOPED >> bit & 1)
            continue;
        if (operands[roles[bit]])
            spirv_unsupported(in->module, "the image operands %#x do not go together", mask);
        bool is_constant =
            bit == SpvImageOperandsConstOffsetShift || bit == SpvImageOperandsConstOffsetsShift;
        operands[roles[bit]] = (is_constant ? gll_import_fixed_value : gll_import_value)(in, id);
        if (bit == SpvImageOperandsGradShift)
            operands[IR_TEXTURE_GRADIENT_Y] =
                gll_import_value(in, spirv_word(in->module, instruction, word++));
    }
    return mask;
}

/* ---- Textures ---- */

static ir_value *texture(importer *in, const uint32_t *instruction, ir_texture_op op,
                         texture_operands operands)
{
    return gll_ir_texture(&in->b, op, import_type(in, instruction[1]), operands);
}

/* SPIR-V puts the projector after the coordinate's components. */
static void split_projector(importer *in, const uint32_t *instruction, texture_operands operands)
{
    uint32_t dimensions = image_of(in->module, instruction[3])[IMAGE_DIMENSIONS];
    unsigned count = dimensions == SpvDim1D ? 1 : dimensions == SpvDim3D ? 3 : 2;
    gll_import_settle(in, instruction[4]);
    operands[IR_TEXTURE_COORDINATE] = gll_ir_swizzle(&in->b, gll_import_value(in, instruction[4]),
                                                     ir_leading_swizzle(count), count);
    operands[IR_TEXTURE_PROJECTOR] =
        gll_import_part(in, gll_import_value(in, instruction[4]), count);
}

static ir_value *sample(importer *in, const uint32_t *instruction)
{
    /* The eight opcodes count through explicit level, comparison and projection. */
    enum { COMPARES = 2, PROJECTS = 4 };
    uint32_t variant = spirv_op(instruction) - SpvOpImageSampleImplicitLod;
    texture_operands operands = {0};
    if (variant & PROJECTS)
        split_projector(in, instruction, operands);
    else
        operands[IR_TEXTURE_COORDINATE] = gll_import_value(in, instruction[4]);
    if (variant & COMPARES)
        operands[IR_TEXTURE_COMPARATOR] = gll_import_value(in, instruction[5]);

    uint32_t mask =
        read_operands(in, instruction, variant & COMPARES ? 6 : 5, LEVELS | OFFSET, operands);
    ir_texture_op op = mask & SpvImageOperandsGradMask   ? IR_TEXTURE_TXD
                       : mask & SpvImageOperandsLodMask  ? IR_TEXTURE_TXL
                       : mask & SpvImageOperandsBiasMask ? IR_TEXTURE_TXB
                                                         : IR_TEXTURE_TEX;
    return texture(in, instruction, op, operands);
}

static ir_value *fetch(importer *in, const uint32_t *instruction)
{
    texture_operands operands = {[IR_TEXTURE_COORDINATE] = gll_import_value(in, instruction[4])};
    uint32_t allowed = SpvImageOperandsLodMask | SpvImageOperandsSampleMask | OFFSET;
    bool has_sample =
        read_operands(in, instruction, 5, allowed, operands) & SpvImageOperandsSampleMask;
    if (!operands[IR_TEXTURE_LEVEL])
        operands[IR_TEXTURE_LEVEL] = ir_int(&in->b, 0);
    return texture(in, instruction, has_sample ? IR_TEXTURE_TXF_MS : IR_TEXTURE_TXF, operands);
}

static ir_value *gather(importer *in, const uint32_t *instruction)
{
    bool compares = spirv_op(instruction) == SpvOpImageDrefGather;
    texture_operands operands = {[IR_TEXTURE_COORDINATE] = gll_import_value(in, instruction[4])};
    operands[compares ? IR_TEXTURE_COMPARATOR : IR_TEXTURE_LEVEL] =
        (compares ? gll_import_value : gll_import_fixed_value)(in, instruction[5]);
    if (compares)
        operands[IR_TEXTURE_LEVEL] = ir_int(&in->b, 0);
    read_operands(in, instruction, 6, OFFSET | OFFSETS, operands);
    return texture(in, instruction, IR_TEXTURE_TG4, operands);
}

static ir_value *query(importer *in, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (image_of(in->module, instruction[3])[IMAGE_SAMPLED] == 2) {
        ir_value *image = gll_import_value(in, instruction[3]);
        ir_intrinsic intrinsic =
            op == SpvOpImageQuerySamples ? IR_INTRINSIC_image_samples : IR_INTRINSIC_image_size;
        const ir_type *type = gll_import_check_vector(in, import_type(in, instruction[1]));
        return import_intrinsic(in, intrinsic, ir_with_base(type, IR_INT), 1, &image);
    }
    texture_operands operands = {[IR_TEXTURE_SAMPLER] = gll_import_value(in, instruction[3])};
    switch (op) {
    case SpvOpImageQueryLevels: return texture(in, instruction, IR_TEXTURE_QUERY_LEVELS, operands);
    case SpvOpImageQuerySamples: return texture(in, instruction, IR_TEXTURE_SAMPLES, operands);
    case SpvOpImageQueryLod:
        operands[IR_TEXTURE_COORDINATE] = gll_import_value(in, instruction[4]);
        return texture(in, instruction, IR_TEXTURE_LOD, operands);
    default:
        operands[IR_TEXTURE_LEVEL] =
            op == SpvOpImageQuerySizeLod ? gll_import_value(in, instruction[4]) : ir_int(&in->b, 0);
        return texture(in, instruction, IR_TEXTURE_TXS, operands);
    }
}

/* Vulkan's sampler2D(texture, sampler). */
static ir_value *combine(importer *in, const uint32_t *instruction)
{
    ir_value *operands[] = {gll_import_value(in, instruction[3]),
                            gll_import_value(in, instruction[4])};
    const ir_type *type = import_type(in, instruction[1]);
    if (type->base != IR_OPAQUE)
        gll_spirv_wrong_type(&in->b, "a sampled image", type);
    return import_intrinsic(in, IR_INTRINSIC_combine_sampler, type, 2, operands);
}

/* ---- Storage images ---- */

static ir_value *coordinate(importer *in, uint32_t id)
{
    ir_value *value = gll_import_value(in, id);
    if (!ir_is_integer(value->type->base))
        gll_spirv_wrong_type(&in->b, "an integer coordinate", value->type);
    return ir_convert(&in->b, value, IR_INT);
}

uint32_t gll_import_texel_arguments(importer *in, uint32_t id, ir_value **arguments)
{
    import_item_of(in, id, IMPORT_TEXEL);
    const spirv_module *module = in->module;
    const uint32_t *pointer = spirv_definition(module, id);
    arguments[0] = gll_import_place(in, pointer[3]);
    arguments[1] = coordinate(in, pointer[4]);
    const uint32_t *type =
        gll_spirv_expect(module, spirv_type_of(module, pointer[3]), SpvOpTypePointer);
    if (!image_definition(module, type[3])[IMAGE_MULTISAMPLED])
        return 2;
    arguments[2] = coordinate(in, pointer[5]);
    return 3;
}

/* GLSL's texels have four components, and SPIR-V's may have fewer. */
static ir_value *resize_texel(importer *in, ir_value *texel, unsigned rows)
{
    gll_import_check_vector(in, texel->type);
    unsigned swizzle = 0;
    for (unsigned i = 0; i < UTIL_MIN(rows, texel->type->rows); i++)
        swizzle |= i << 2 * i;
    return rows == texel->type->rows ? texel : gll_ir_swizzle(&in->b, texel, swizzle, rows);
}

/* Gives what was read, or null for a write. */
static ir_value *access_image(importer *in, const uint32_t *instruction)
{
    bool writes = spirv_op(instruction) == SpvOpImageWrite;
    const uint32_t *ids = instruction + (writes ? 1 : 3);
    texture_operands operands = {0};
    read_operands(in, instruction, writes ? 4 : 5, SpvImageOperandsSampleMask, operands);
    ir_value *arguments[4] = {operands[IR_TEXTURE_SAMPLER], coordinate(in, ids[1]),
                              operands[IR_TEXTURE_LEVEL]};
    uint32_t count = arguments[2] ? 3 : 2;
    if (writes) {
        arguments[count++] = resize_texel(in, gll_import_value(in, ids[2]), 4);
        import_intrinsic(in, IR_INTRINSIC_image_store, NULL, count, arguments);
        return NULL;
    }
    const ir_type *type = gll_import_check_vector(in, import_type(in, instruction[1]));
    ir_value *texel = import_intrinsic(in, IR_INTRINSIC_image_load, ir_vector_type(type->base, 4),
                                       count, arguments);
    return resize_texel(in, texel, type->rows);
}

bool gll_import_image_operation(importer *in, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    ir_value *value = NULL;
    if (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod) {
        value = sample(in, instruction);
    } else if (op >= SpvOpImageQuerySizeLod && op <= SpvOpImageQuerySamples) {
        value = query(in, instruction);
    } else if (op == SpvOpImageFetch) {
        value = fetch(in, instruction);
    } else if (op == SpvOpImageGather || op == SpvOpImageDrefGather) {
        value = gather(in, instruction);
    } else if (op == SpvOpImageRead || op == SpvOpImageWrite) {
        value = access_image(in, instruction);
    } else if (op == SpvOpSampledImage) {
        value = combine(in, instruction);
    } else if (op == SpvOpImage) {
        value = gll_import_value(in, instruction[3]);
    } else if (op == SpvOpImageTexelPointer) {
        gll_import_flush(in);
        in->items[instruction[2]].kind = IMPORT_TEXEL;
    } else {
        return false;
    }
    if (value)
        gll_import_define(in, instruction, value);
    return true;
}
