/* Decides which decorations still hold after patching, and puts them on what stands in. */
#include "spirv/patch/patcher.h"

const char *gll_patch_label(patcher *p, uint32_t id)
{
    const char *name = spirv_name_of(p->module, id);
    return name[0] ? name : gll_arena_format(p->arena, "%%%u", id);
}

const char *gll_patch_member_name(patcher *p, uint32_t type, uint32_t member)
{
    spirv_for_each_decoration (decoration, p->module, type) {
        spirv_spend(p->module, 1);
        if (decoration->kind == SPIRV_MEMBER_NAME && decoration->member == member)
            return (const char *)(p->module->words + decoration->value);
    }
    return gll_arena_format(p->arena, "member%u", member);
}

void gll_patch_decorate(patcher *p, uint32_t id, uint32_t member, SpvDecoration kind)
{
    if (member == SPIRV_WHOLE)
        gll_patch_put(p, &p->annotations, SpvOpDecorate, PATCH_LIST(id, kind));
    else
        gll_patch_put(p, &p->annotations, SpvOpMemberDecorate, PATCH_LIST(id, member, kind));
}

void gll_patch_copy_decoration(patcher *p, const spirv_decoration *decoration, uint32_t id,
                               uint32_t member)
{
    const uint32_t *original = p->module->words + decoration->instruction;
    spirv_spend(p->module, spirv_length(original));
    if (decoration->kind == SPIRV_MEMBER_NAME) {
        gll_patch_name(p, id, member, (const char *)(p->module->words + decoration->value));
        return;
    }
    SpvOp op = spirv_op(original);
    const uint32_t *rest =
        original + (op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString ? 3 : 2);
    bool has_string = op == SpvOpDecorateString || op == SpvOpMemberDecorateString;
    uint32_t start = p->annotations.count;
    if (member == SPIRV_WHOLE)
        gll_patch_put(p, &p->annotations, op, 1, &id);
    else
        gll_patch_put(p, &p->annotations,
                      has_string ? SpvOpMemberDecorateString : SpvOpMemberDecorate,
                      PATCH_LIST(id, member));
    gll_patch_extend(p, &p->annotations, start, (uint32_t)(spirv_next(original) - rest), rest);
}

void gll_patch_decorate_sibling(patcher *p, const spirv_decoration *decoration, uint32_t id,
                                uint32_t member)
{
    if (decoration->kind == SPIRV_MEMBER_NAME)
        return;
    gll_patch_copy_decoration(p, decoration, id, member);
    if (decoration->kind == SpvDecorationLocation)
        util_last(&p->annotations) += 1;
    else if (decoration->kind == SpvDecorationOffset)
        util_last(&p->annotations) += PATCH_QUAD_SIZE;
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
