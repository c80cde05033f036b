/* Copies decorations, and judges them. */
#include "spirv/patch/patcher.h"

void gll_patch_copy_decoration(patcher *p, const spirv_decoration *decoration, uint32_t id,
                               uint32_t member)
{
    const uint32_t *original = p->module->words + decoration->instruction;
    spirv_spend(p->module, spirv_length(original));
    if (decoration->kind == SPIRV_MEMBER_NAME) {
        gll_emit_name(p->out, id, member, (const char *)(p->module->words + decoration->value));
        return;
    }
    SpvOp op = spirv_op(original);
    const uint32_t *rest = original + spirv_decoration_word(op);
    bool has_string = op == SpvOpDecorateString || op == SpvOpMemberDecorateString;
    if (member == SPIRV_WHOLE)
        EMIT(&p->out->annotations, op, id);
    else
        EMIT(&p->out->annotations, has_string ? SpvOpMemberDecorateString : SpvOpMemberDecorate, id,
             member);
    gll_emit_more(&p->out->annotations, (uint32_t)(spirv_next(original) - rest), rest);
}

void gll_patch_decorate_sibling(patcher *p, const spirv_decoration *decoration, uint32_t id,
                                uint32_t member)
{
    if (decoration->kind == SPIRV_MEMBER_NAME)
        return;
    gll_patch_copy_decoration(p, decoration, id, member);
    if (decoration->kind == SpvDecorationLocation)
        util_last(&p->out->annotations.words) += 1;
    else if (decoration->kind == SpvDecorationOffset)
        util_last(&p->out->annotations.words) += PATCH_QUAD_SIZE;
}

bool gll_patch_keeps_decoration(const patcher *p, uint32_t id, uint32_t kind)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    if (!definition)
        return true;
    const patch_item *type = &p->items[definition[1]];
    bool is_replaced = p->items[id].is_replaced;
    switch (kind) {
    /* It means nothing on 64 bits, but would let a driver cut their words to 16. */
    case SpvDecorationRelaxedPrecision: return !type->is_wide;
    /* A call that gives a float would otherwise get the entry point's default. */
    case SpvDecorationFPFastMathMode:
        return !type->is_wide &&
               (!is_replaced || (type->numeric && ir_is_float(type->numeric->base)));
    /* A recipe takes no latitude, and its rounding has been checked. */
    case SpvDecorationNoContraction:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap: return !is_replaced;
    default: return true;
    }
}
