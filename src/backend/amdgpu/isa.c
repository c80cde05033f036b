/* The instruction table, and the rules that follow from it. */
#include "backend/amdgpu/isa.h"

const gcn_op_info gll_gcn_ops[GCN_OP_COUNT] = {
    [GCN_none] = {"none", .opcodes = {-1, -1, -1}},
    [GCN_label] = {"label", .opcodes = {-1, -1, -1}},
#define GCN_0 0
#define GCN_OP(name, format, gfx6, gfx8, gfx9, results, sources, swapped, traits)                  \
    {#name,        {gfx6, gfx8, gfx9},  GCN_##swapped,       GCN_##format,                         \
     GCN_##traits, sizeof(results) - 1, sizeof(sources) - 1, results,                              \
     sources},
#include "backend/amdgpu/instructions.def"
#undef GCN_OP
};

unsigned gll_gcn_constant_code(gcn_generation generation, uint64_t bits, unsigned words)
{
    enum { MINUS_ONE = 193, HALF = 240, ONE_OVER_TWO_PI = 248 };
    int64_t integer = words == 1 ? (int32_t)bits : (int64_t)bits;
    if (integer >= -16 && integer <= 64)
        return (unsigned)(integer < 0 ? MINUS_ONE - 1 - integer : GCN_ZERO + integer);

    /* 0.5, 1, 2 and 4, each followed by its negative. */
    unsigned fraction_bits = words == 1 ? 23 : 52, exponent_bits = words == 1 ? 8 : 11;
    uint64_t half_exponent = util_low_mask(exponent_bits - 1) - 1;
    uint64_t doublings = (bits >> fraction_bits & util_low_mask(exponent_bits)) - half_exponent;
    if (doublings < 4 && !(bits & util_low_mask(fraction_bits)))
        return HALF + 2 * (unsigned)doublings + (integer < 0);
    return generation != GCN_GFX6 && words == 1 && integer == 0x3e22f983 ? ONE_OVER_TWO_PI
                                                                         : GCN_LITERAL;
}

static bool masks_are_vcc(const gcn_op_info *info, const gcn_instruction *instruction)
{
    unsigned last = info->result_count - 1;
    return (info->results[last] != 'm' || instruction->results[last].code == GCN_VCC) &&
           (info->sources[2] != 'm' || instruction->sources[2].code == GCN_VCC);
}

gcn_encoding gll_gcn_encoding(gcn_generation generation, const gcn_instruction *instruction)
{
    const gcn_op_info *info = &gll_gcn_ops[instruction->op];
    gcn_modifiers modifiers = instruction->modifiers;
    gcn_encoding shortest = gcn_shortest_encoding(generation, instruction->op);
    if (gcn_is_long(shortest) || info->traits & GCN_SHORT_ONLY || gcn_is_sdwa(modifiers))
        return shortest;
    bool second_fits = shortest == GCN_VOP1 || info->sources[1] == 's' ||
                       instruction->sources[1].code >= GCN_FIRST_VGPR;
    bool is_modified = modifiers.negate || modifiers.absolute || modifiers.clamp;
    return second_fits && !is_modified && masks_are_vcc(info, instruction) ? shortest : GCN_VOP3;
}

int32_t gll_gcn_pack_counts(const uint8_t counts[GCN_COUNTER_COUNT])
{
    return (counts[GCN_VMCNT] & 15) | counts[GCN_VMCNT] >> 4 << 14 | counts[GCN_EXPCNT] << 4 |
           counts[GCN_LGKMCNT] << 8;
}
