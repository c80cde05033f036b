/* Folds constants. Arithmetic is the tree's, on one component at a time. */
#include "spirv/patch/folding.h"

static void remember(patch_folder *f, uint32_t id, const uint32_t *plain)
{
    while (f->plain.count <= id)
        util_push(f->p->arena, &f->plain, NULL);
    f->plain.items[id] = plain;
}

static const uint32_t *plain_of(patch_folder *f, uint32_t id)
{
    if (id >= f->plain.count || !f->plain.items[id])
        spirv_invalid(f->p->module, "%%%u must be a constant that is defined earlier", id);
    return f->plain.items[id];
}

static const uint32_t *make(patch_folder *f, SpvOp op, uint32_t type, uint32_t count,
                            const uint32_t *operands)
{
    spirv_spend(f->p->module, 8 + count);
    uint32_t id = emit_raise_bound(f->copy);
    EMIT(f->copy, op, type, id);
    gll_emit_more(f->copy, count, operands);
    remember(f, id,
             util_duplicate(f->p->arena, f->copy->words.items + f->copy->newest,
                            (3 + count) * sizeof *operands));
    return plain_of(f, id);
}

/* ---- Composites ---- */

static uint32_t part_count(patch_folder *f, const uint32_t *whole)
{
    if (spirv_op(whole) == SpvOpConstantComposite)
        return spirv_length(whole) - 3;
    const uint32_t *type = spirv_definition(f->p->module, whole[1]);
    switch (spirv_op(type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return type[3];
    case SpvOpTypeStruct: return spirv_length(type) - 2;
    case SpvOpTypeArray: return gll_patch_default_value(f->p, type[3]);
    default: return 0;
    }
}

/* What is null or undefined has null parts. */
static const uint32_t *part_of(patch_folder *f, const uint32_t *whole, uint32_t index)
{
    if (index >= part_count(f, whole))
        spirv_invalid(f->p->module, "%%%u has no part %u", whole[1], index);
    if (spirv_op(whole) == SpvOpConstantComposite)
        return plain_of(f, whole[3 + index]);
    const uint32_t *type = spirv_definition(f->p->module, whole[1]);
    return make(f, SpvOpConstantNull, type[spirv_op(type) == SpvOpTypeStruct ? 2 + index : 2], 0,
                NULL);
}

static const uint32_t *insert(patch_folder *f, const uint32_t *part, const uint32_t *whole,
                              const uint32_t *path, const uint32_t *end)
{
    if (path == end)
        return part;
    if (end - path > IR_MAX_TYPE_DEPTH)
        spirv_past_limit(f->p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);
    uint32_t changed = insert(f, part, part_of(f, whole, *path), path + 1, end)[2];
    spirv_words parts = {0};
    for (uint32_t i = 0; i < part_count(f, whole); i++)
        util_push(f->p->arena, &parts, i == *path ? changed : part_of(f, whole, i)[2]);
    return make(f, SpvOpConstantComposite, whole[1], parts.count, parts.items);
}

/* ---- Components ---- */

/* A scalar stands for each component. */
static const uint32_t *component_of(patch_folder *f, const uint32_t *constant, uint32_t index)
{
    return part_count(f, constant) ? part_of(f, constant, index) : constant;
}

static uint64_t bits_of(const uint32_t *scalar)
{
    if (spirv_op(scalar) != SpvOpConstant)
        return spirv_op(scalar) == SpvOpConstantTrue;
    return (uint64_t)(spirv_length(scalar) > 4 ? scalar[4] : 0) << 32 | scalar[3];
}

/* An operand of an OpSpecConstantOp. */
static const uint32_t *operand(patch_folder *f, const uint32_t *constant, uint32_t index)
{
    return plain_of(f, spirv_word(f->p->module, constant, 4 + index));
}

static const uint32_t *compute(patch_folder *f, const uint32_t *constant, uint32_t type,
                               uint32_t component)
{
    ir_builder b = f->p->b;
    b.simplifies = true;
    spirv_application use = {gll_spirv_core_operation(constant[3] & SpvOpCodeMask),
                             .type = gll_patch_numeric(f->p, type)};
    if (!use.operation || use.operation->flags & SPIRV_RESHAPES || !ir_is_scalar(use.type))
        spirv_unsupported(f->p->module, "opcode %u cannot make a constant", constant[3]);
    for (uint32_t i = 0; i < use.operation->operand_count; i++) {
        const uint32_t *x = component_of(f, operand(f, constant, i), component);
        use.x[i] = gll_ir_splat(&b, gll_patch_numeric(f->p, x[1]), bits_of(x));
    }
    ir_var *result = gll_ir_variable(&b, "result", use.type, IR_MODE_TEMPORARY);
    ir_block statements = {0};
    gll_spirv_apply_into(&b, &use, result, &statements);
    const ir_stmt *only = statements.first;
    if (only->kind != IR_ASSIGN || !ir_is_constant(only->src[1]))
        spirv_invalid(f->p->module, "the operation cannot make a constant");

    uint64_t bits = only->src[1]->bits[0];
    if (use.type->base == IR_BOOL)
        return make(f, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, 0, NULL);
    return make(f, SpvOpConstant, type, ir_bit_width(use.type->base) == 64 ? 2 : 1,
                (const uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)});
}

static const uint32_t *fold_component(patch_folder *f, const uint32_t *constant, uint32_t type,
                                      uint32_t component)
{
    const uint32_t *first = operand(f, constant, 0);
    if (constant[3] == SpvOpSelect) {
        bool holds = bits_of(component_of(f, first, component));
        return component_of(f, operand(f, constant, holds ? 1 : 2), component);
    }
    if (constant[3] != SpvOpVectorShuffle)
        return compute(f, constant, type, component);
    uint32_t index = spirv_word(f->p->module, constant, 6 + component);
    uint32_t count = part_count(f, first);
    index = index == UINT32_MAX ? 0 : index;
    return index < count ? part_of(f, first, index)
                         : part_of(f, operand(f, constant, 1), index - count);
}

/* ---- Any constant ---- */

static const uint32_t *fold_operation(patch_folder *f, const uint32_t *constant)
{
    const uint32_t *first = operand(f, constant, 0), *end = spirv_next(constant);
    if (constant[3] == SpvOpCompositeExtract) {
        for (const uint32_t *index = constant + 5; index < end; index++)
            first = part_of(f, first, *index);
        return first;
    }
    if (constant[3] == SpvOpCompositeInsert)
        return insert(f, first, operand(f, constant, 1), constant + 6, end);
    if (constant[3] == SpvOpSelect && !part_count(f, first))
        return operand(f, constant, bits_of(first) ? 1 : 2);

    const uint32_t *type = spirv_definition(f->p->module, constant[1]);
    if (spirv_op(type) != SpvOpTypeVector)
        return fold_component(f, constant, constant[1], 0);
    spirv_words parts = {0};
    for (uint32_t i = 0; i < gll_patch_numeric(f->p, constant[1])->rows; i++)
        util_push(f->p->arena, &parts, fold_component(f, constant, type[2], i)[2]);
    return make(f, SpvOpConstantComposite, constant[1], parts.count, parts.items);
}

static const uint32_t *fold(patch_folder *f, const uint32_t *constant)
{
    uint32_t count = spirv_length(constant) - 3;
    spirv_words parts = {0};
    switch (spirv_op(constant)) {
    case SpvOpSpecConstantOp: return fold_operation(f, constant);
    case SpvOpSpecConstantTrue: return make(f, SpvOpConstantTrue, constant[1], 0, NULL);
    case SpvOpSpecConstantFalse: return make(f, SpvOpConstantFalse, constant[1], 0, NULL);
    case SpvOpSpecConstant: return make(f, SpvOpConstant, constant[1], count, constant + 3);
    case SpvOpSpecConstantComposite:
        for (uint32_t i = 0; i < count; i++)
            util_push(f->p->arena, &parts, plain_of(f, constant[3 + i])[2]);
        return make(f, SpvOpConstantComposite, constant[1], count, parts.items);
    default: return constant;
    }
}

const uint32_t *gll_patch_fold(patch_folder *f, const uint32_t *constant)
{
    const uint32_t *plain = fold(f, constant);
    remember(f, constant[2], plain);
    return plain;
}
