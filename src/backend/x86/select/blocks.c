/* Moves a block of pixels between a surface and a vector, a row at a time and with no checks. The
 * lanes go by quads, so on avx2 the middle two pairs change places:
 *
 *     upper row   2 3 6 7
 *     lower row   0 1 4 5
 */
#include "backend/x86/select/access.h"

enum { SWAP_MIDDLE_PAIRS = 0xd8 }; /* for vpermq */

static x86_address row_of(x86_block block, unsigned row)
{
    return (x86_address){.base = block.corner, .index = block.pitch, .scale = (uint8_t)row};
}

/* Each lane's distance from the corner. */
mir_value gll_x86_block_offsets(x86_builder *b, mir_value pitch)
{
    static const uint32_t ALONG_X[X86_MOST_LANES] = {0, 4, 0, 4, 8, 12, 8, 12};
    mir_value in_upper_row = gll_x86_repeat(b, 0, UINT64_MAX);
    mir_value along_y = X86_DO(b, X86_pand, gll_x86_broadcast(b, pitch), in_upper_row);
    return X86_DO(b, X86_paddd, along_y, gll_x86_words(b, ALONG_X));
}

mir_value gll_x86_load_block(x86_builder *b, x86_block from)
{
    mir_value lower = X86_READ(b, b->has_avx ? X86_movups | X86_NARROW : X86_movq, row_of(from, 0));
    if (!b->has_avx)
        return X86_DO_AT(b, X86_movhps, row_of(from, 1), lower);
    mir_value rows = X86_DO_AT(b, X86_inserti128, row_of(from, 1), lower, 1);
    return X86_DO(b, X86_permq, rows, SWAP_MIDDLE_PAIRS);
}

void gll_x86_store_block(x86_builder *b, x86_block to, mir_value mask, mir_value word)
{
    if (!b->has_avx) {
        X86_DO_AT(b, X86_movlps_store, row_of(to, 0), word);
        X86_DO_AT(b, X86_movhps_store, row_of(to, 1), word);
        return;
    }
    mir_value rows = X86_DO(b, X86_permq, word, SWAP_MIDDLE_PAIRS);
    if (!mask) {
        X86_DO_AT(b, X86_movups_store | X86_NARROW, row_of(to, 0), rows);
        X86_DO_AT(b, X86_extracti128, row_of(to, 1), rows, 1);
        return;
    }
    mir_value masks = X86_DO(b, X86_permq, mask, SWAP_MIDDLE_PAIRS);
    X86_DO_AT(b, X86_pmaskmovd | X86_NARROW, row_of(to, 0), masks, rows);
    masks = X86_DO(b, X86_extracti128, masks, 1);
    rows = X86_DO(b, X86_extracti128, rows, 1);
    X86_DO_AT(b, X86_pmaskmovd | X86_NARROW, row_of(to, 1), masks, rows);
}
