/* Moves the lanes of an access between memory and vectors, with no checks.
 *
 * Neighbouring lanes move as whole vectors. Where a lane has several words, each lane moves as a
 * row and a transpose gives a vector for each word:
 *
 *     in memory   x0 y0 z0 w0   x1 y1 z1 w1   x2 y2 z2 w2   x3 y3 z3 w3
 *     vectors     x0 x1 x2 x3   y0 y1 y2 y3   z0 z1 z2 z3   w0 w1 w2 w3
 *
 * Other lanes are inserted one at a time. A 256-bit register is worked by halves of four lanes,
 * since few shuffles cross between them.
 */
#include "backend/x86/select/access.h"

enum {
    HALF = 4,          /* the lanes in 128 bits */
    EVEN_WORDS = 0x88, /* for shufps */
    ODD_WORDS = 0xdd,
    UPPER_PAIR = 0xee, /* for pshufd */
};

/* Going through memory takes fewer instructions, but loads from a vector that has just been stored
 * are slow. */
static mir_value word_of_lane(x86_builder *b, x86_split *split, unsigned lane)
{
    mir_value *pair = &split->pairs[lane / 2];
    if (!*pair) {
        if (lane >= HALF && !split->upper_half)
            split->upper_half = X86_DO(b, X86_extracti128, split->vector, 1);
        mir_value half = lane >= HALF ? split->upper_half : split->vector;
        if (lane % HALF >= 2)
            half = X86_DO(b, X86_pshufd | X86_NARROW, half, UPPER_PAIR);
        *pair = X86_DO(b, X86_movq_out, half);
    }
    return lane % 2 ? X86_DO(b, X86_shr | X86_QUAD, *pair, 32) : X86_DO(b, X86_mov, *pair);
}

static x86_address lane_address(x86_builder *b, x86_spread *spread, unsigned lane)
{
    x86_address address = x86_plus(spread->first, (size_t)lane * spread->stride);
    if (spread->stride == 0) {
        address.index = word_of_lane(b, &spread->offsets, lane);
        address.scale = 1;
    }
    return address;
}

/* Builds 128 bits from the lanes from `lane` on. */
typedef mir_value half_loader(x86_builder *b, x86_spread *from, unsigned lane);

static mir_value load_by_halves(x86_builder *b, x86_spread *from, unsigned lane,
                                half_loader *load_half)
{
    mir_value low = load_half(b, from, lane);
    return b->has_avx ? X86_DO(b, X86_inserti128, low, load_half(b, from, lane + HALF), 1) : low;
}

static mir_value load_first(x86_builder *b, x86_spread *from, unsigned lane)
{
    x86_address address = lane_address(b, from, lane);
    if (from->bytes == 4)
        return X86_READ(b, X86_movd, address);
    return X86_DO(b, X86_movd, X86_READ(b, x86_load_opcode(from->bytes), address));
}

/* Lane i goes in with the immediate i * step. */
static mir_value insert_lanes(x86_builder *b, x86_spread *from, unsigned lane, x86_opcode insert,
                              unsigned step)
{
    mir_value half = load_first(b, from, lane);
    for (unsigned i = 1; i < HALF; i++)
        half = X86_DO_AT(b, insert, lane_address(b, from, lane + i), half, i * step);
    return half;
}

static mir_value insert_integers(x86_builder *b, x86_spread *from, unsigned lane)
{
    x86_opcode insert = from->bytes == 4 ? X86_pinsrd : from->bytes == 2 ? X86_pinsrw : X86_pinsrb;
    return insert_lanes(b, from, lane, insert, 4 / from->bytes);
}

static mir_value insert_floats(x86_builder *b, x86_spread *from, unsigned lane)
{
    return insert_lanes(b, from, lane, X86_insertps, 1 << 4);
}

/* For SSE2, whose only insert is pinsrw. */
static mir_value interleave_lanes(x86_builder *b, x86_spread *from, unsigned lane)
{
    mir_value pairs[2];
    for (unsigned i = 0; i < 2; i++) {
        mir_value first = load_first(b, from, lane + 2 * i);
        pairs[i] = X86_DO(b, X86_unpcklps, first, load_first(b, from, lane + 2 * i + 1));
    }
    return X86_DO(b, X86_unpcklpd, pairs[0], pairs[1]);
}

static mir_value load_one_word(x86_builder *b, x86_spread *from, bool as_float)
{
    bool is_sse2 = b->target == BACKEND_SSE2;
    if (from->stride == from->bytes && from->bytes == 4)
        return X86_READ(b, X86_movups, from->first);
    if (from->stride == from->bytes && !is_sse2)
        return X86_READ(b, from->bytes == 2 ? X86_pmovzxwd : X86_pmovzxbd, from->first);
    if (is_sse2 && from->bytes != 2)
        return interleave_lanes(b, from, 0);
    return load_by_halves(b, from, 0,
                          as_float && from->bytes == 4 ? insert_floats : insert_integers);
}

/* 128 bits from each of two lanes that are half a vector apart. */
static mir_value load_row(x86_builder *b, x86_spread *from, unsigned lane)
{
    mir_value low = X86_READ(b, X86_movups | X86_NARROW, lane_address(b, from, lane));
    if (!b->has_avx)
        return low;
    return X86_DO_AT(b, X86_inserti128, lane_address(b, from, lane + HALF), low, 1);
}

static mir_value load_two_pairs(x86_builder *b, x86_spread *from, unsigned lane)
{
    mir_value first = X86_READ(b, X86_movq, lane_address(b, from, lane));
    return X86_DO_AT(b, X86_movhps, lane_address(b, from, lane + 1), first);
}

/* A blend begins by interleaving the bytes of two texels, which the rows give in one step. */
static void offer_interleaved(x86_builder *b, const mir_value rows[2], const mir_value words[2])
{
    mir_value order = gll_x86_repeat(b, 0x0703060205010400, 0x0f0b0e0a0d090c08);
    for (unsigned i = 0; i < 2; i++)
        gll_x86_offer_result(b, i ? X86_punpckhbw : X86_punpcklbw,
                             (const uint32_t[3]){words[0], words[1]},
                             X86_DO(b, X86_pshufb, rows[i], order));
}

static void load_pairs(x86_builder *b, x86_spread *from, mir_value *words)
{
    mir_value rows[2];
    for (unsigned i = 0; i < 2; i++) {
        rows[i] = from->stride == 8 ? load_row(b, from, 2 * i)
                                    : load_by_halves(b, from, 2 * i, load_two_pairs);
    }
    words[0] = X86_DO(b, X86_shufps, rows[0], rows[1], EVEN_WORDS);
    words[1] = X86_DO(b, X86_shufps, rows[0], rows[1], ODD_WORDS);
    if (from->may_be_blended)
        offer_interleaved(b, rows, words);
}

/* A quad is half a vector, so where its lanes have one address, its first lane loads for all. */
static mir_value load_for_quad(x86_builder *b, x86_spread *from, unsigned lane)
{
    if (from->bytes <= 4)
        return load_first(b, from, lane);
    return X86_READ(b, from->bytes == 8 ? X86_movq : X86_movups | X86_NARROW,
                    lane_address(b, from, lane));
}

static void load_by_quads(x86_builder *b, x86_spread *from, mir_value *words)
{
    enum { IN_EVERY_LANE = 0x55 }; /* times a word's number, for pshufd */
    mir_value row = load_by_halves(b, from, 0, load_for_quad);
    for (unsigned i = 0; 4 * i < from->bytes; i++)
        words[i] = X86_DO(b, X86_pshufd, row, i * IN_EVERY_LANE);
}

/* Four by four, in each half. */
static void transpose(x86_builder *b, const mir_value *rows, mir_value *columns)
{
    mir_value mixed[2][2];
    for (size_t i = 0; i < 2; i++) {
        mixed[0][i] = X86_DO(b, X86_unpcklps, rows[2 * i], rows[2 * i + 1]);
        mixed[1][i] = X86_DO(b, X86_unpckhps, rows[2 * i], rows[2 * i + 1]);
    }
    for (size_t i = 0; i < 2; i++) {
        columns[2 * i] = X86_DO(b, X86_unpcklpd, mixed[i][0], mixed[i][1]);
        columns[2 * i + 1] = X86_DO(b, X86_unpckhpd, mixed[i][0], mixed[i][1]);
    }
}

/* Overlapping lanes of whole words: each word is itself a vector in memory. */
static bool is_sliding(uint32_t stride, unsigned bytes)
{
    return stride == 4 && bytes >= 4;
}

/* One word in two is fetched fastest as pairs, and three words as four. */
static unsigned bytes_read(uint32_t stride, unsigned bytes)
{
    return stride == 8 && bytes == 4 ? 8 : bytes == 12 && !is_sliding(stride, bytes) ? 16 : bytes;
}

uint32_t gll_x86_load_span(const x86_builder *b, uint32_t stride, unsigned bytes)
{
    return stride * (b->lanes - 1) + bytes_read(stride, bytes);
}

void gll_x86_load_lanes(x86_builder *b, x86_spread *from, bool as_float, mir_value *words)
{
    unsigned bytes = bytes_read(from->stride, from->bytes);
    if (from->is_per_quad) {
        load_by_quads(b, from, words);
    } else if (is_sliding(from->stride, bytes)) {
        for (size_t i = 0; i < bytes / 4; i++)
            words[i] = X86_READ(b, X86_movups, x86_plus(from->first, 4 * i));
    } else if (bytes <= 4) {
        words[0] = load_one_word(b, from, as_float);
    } else if (bytes == 8) {
        load_pairs(b, from, words);
    } else {
        mir_value rows[HALF];
        for (unsigned lane = 0; lane < HALF; lane++)
            rows[lane] = load_row(b, from, lane);
        transpose(b, rows, words);
    }
}

static void store_one_word(x86_builder *b, x86_spread *to, mir_value word)
{
    if (to->stride == 4 && to->bytes == 4) {
        X86_DO_AT(b, X86_movups_store, to->first, word);
        return;
    }
    x86_split split = {.vector = word};
    for (unsigned lane = 0; lane < b->lanes; lane++) {
        mir_value one = word_of_lane(b, &split, lane);
        X86_DO_AT(b, x86_store_opcode(to->bytes), lane_address(b, to, lane), one);
    }
}

static void store_pairs(x86_builder *b, x86_spread *to, const mir_value *words)
{
    mir_value rows[2];
    rows[0] = X86_DO(b, X86_unpcklps, words[0], words[1]);
    rows[1] = X86_DO(b, X86_unpckhps, words[0], words[1]);
    for (unsigned lane = 0; lane < b->lanes; lane += 2) {
        mir_value row = rows[lane / 2 % 2];
        if (lane >= HALF)
            row = X86_DO(b, X86_extracti128, row, 1);
        if (to->stride == 8 || (to->is_block && to->bytes == 8)) {
            X86_DO_AT(b, X86_movups_store | X86_NARROW, lane_address(b, to, lane), row);
        } else {
            X86_DO_AT(b, X86_movlps_store, lane_address(b, to, lane), row);
            X86_DO_AT(b, X86_movhps_store, lane_address(b, to, lane + 1), row);
        }
    }
}

static void store_rows(x86_builder *b, x86_spread *to, const mir_value *words)
{
    mir_value rows[HALF];
    transpose(b, words, rows);
    for (unsigned lane = 0; lane < b->lanes; lane++) {
        x86_address address = lane_address(b, to, lane);
        if (lane < HALF)
            X86_DO_AT(b, X86_movups_store | X86_NARROW, address, rows[lane]);
        else
            X86_DO_AT(b, X86_extracti128, address, rows[lane - HALF], 1);
    }
}

/* Lanes are stored in rising order, so that the highest wins. */
void gll_x86_store_lanes(x86_builder *b, x86_spread *to, const mir_value *words)
{
    if (to->bytes <= 4)
        store_one_word(b, to, words[0]);
    else if (to->bytes == 16)
        store_rows(b, to, words);
    else
        store_pairs(b, to, words);
    if (to->bytes == 12) {
        x86_spread third = {
            x86_plus(to->first, 8), to->stride, {.vector = to->offsets.vector}, .bytes = 4};
        store_one_word(b, &third, words[2]);
    }
}
