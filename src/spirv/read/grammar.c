/* Look-ups in the generated tables. */
#include "spirv/read/grammar.h"

#include <stdlib.h>

static int compare_opcode(const void *opcode, const void *row)
{
    return (int)*(const uint32_t *)opcode - ((const spirv_opcode *)row)->opcode;
}

const spirv_opcode *gll_spirv_find_sparse_opcode(uint32_t opcode)
{
    static const spirv_opcode unknown = {.fewest_words = 1};
    const spirv_opcode *row =
        bsearch(&opcode, gll_spirv_opcodes + SPIRV_DENSE_OPCODES,
                gll_spirv_opcode_count - SPIRV_DENSE_OPCODES, sizeof *row, compare_opcode);
    return row ? row : &unknown;
}

const char *gll_spirv_find_name(const spirv_name *names, uint32_t number)
{
    while (names->text && names->number != number)
        names++;
    return names->text;
}
