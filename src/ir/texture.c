/* The forms of texture operations. The shorter layouts are Mesa 20's. */
#include "ir/texture.h"

const ir_texture_form gll_ir_texture_forms[IR_TEXTURE_OP_COUNT] = {
    [IR_TEXTURE_TEX] = {"tex", {"SPsopcm", "SPopc"}},
    [IR_TEXTURE_TXB] = {"txb", {"SPsopcmL", "SPopcL"}},
    [IR_TEXTURE_TXL] = {"txl", {"SPsopcL", "SPopcL"}},
    [IR_TEXTURE_TXD] = {"txd", {"SPsopcmG", "SPopcG"}},
    [IR_TEXTURE_TXF] = {"txf", {"SPsoL", "SPoL", "SPo"}},
    [IR_TEXTURE_TXF_MS] = {"txf_ms", {"SPsoL", "SPoL", "SPL"}},
    [IR_TEXTURE_TG4] = {"tg4", {"SPsoL", "SPoL", "SPsoLc"}}, /* Mesa drops the comparator */
    [IR_TEXTURE_LOD] = {"lod", {"SPopc", "SP"}},
    [IR_TEXTURE_TXS] = {"txs", {"SL", "S"}},
    [IR_TEXTURE_QUERY_LEVELS] = {"query_levels", {"S"}},
    [IR_TEXTURE_SAMPLES] = {"texture_samples", {"S"}},
    [IR_TEXTURE_SAMPLES_IDENTICAL] = {"samples_identical", {"SP"}},
};

ir_texture_operand gll_ir_texture_operand(char letter)
{
    static const char BY_OPERAND[] = "SPopcmL";
    return letter == 'G' ? IR_TEXTURE_LEVEL
                         : (ir_texture_operand)(strchr(BY_OPERAND, letter) - BY_OPERAND);
}

const char *gll_ir_texture_absence(char letter)
{
    return letter == 'o' ? "0" : letter == 'p' ? "1" : "()";
}

static bool fits(const char *layout, unsigned present)
{
    unsigned required = 0, allowed = 0;
    for (const char *letter = layout; *letter; letter++) {
        if (*letter == 's')
            continue;
        unsigned operands = (*letter == 'G' ? 3u : 1u) << gll_ir_texture_operand(*letter);
        allowed |= operands;
        required |= *letter <= 'Z' ? operands : 0;
    }
    return !(required & ~present) && !(present & ~allowed);
}

const char *gll_ir_texture_layout(const ir_value *texture)
{
    unsigned present = 0;
    for (unsigned i = 0; i < texture->count; i++)
        present |= (unsigned)(texture->src[i] != NULL) << i;
    const char *const *layouts = gll_ir_texture_forms[texture->texture_op].layouts;
    for (unsigned i = 0; i < IR_TEXTURE_LAYOUTS && layouts[i]; i++) {
        if (fits(layouts[i], present))
            return layouts[i];
    }
    return NULL;
}
