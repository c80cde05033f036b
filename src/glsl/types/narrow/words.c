/* Loads and stores in memory that has become an array of words. Other invocations may write the
 * rest of a word, so a store to part of one takes two atomics:
 *
 *     uint8_t bytes[];                 uint words[];
 *     x = bytes[i];       becomes      x = words[i >> 2] >> (8 * (i & 3)) & 0xff;
 *     bytes[i] = x;                    atomicAnd(words[i >> 2], ~(0xff << 8 * (i & 3)));
 *                                      atomicOr(words[i >> 2], x << 8 * (i & 3));
 */
#include "glsl/lower.h"
#include "glsl/types/narrow/narrow.h"

narrow_address gll_narrow_index(ir_builder *b, narrow_address address, ir_value *index)
{
    uint32_t stride, count = gll_ir_element_count(address.place.type);
    address.place = gll_ir_place_element(address.place, &stride);
    index = ir_convert(b, index, IR_UINT);

    /* The buffer's end bounds an unsized array, as long as the address does not wrap. */
    ir_value *is_inside =
        ir_less_imm(b, index, count ? count : (UINT32_MAX - address.place.offset) / stride);
    address.is_inside = ir_logic_and(b, address.is_inside, is_inside);
    if (ir_is_constant(index) && index->bits[0] * stride + address.place.offset <= UINT32_MAX)
        address.place.offset += (uint32_t)index->bits[0] * stride;
    else if (stride % 4 == 0)
        address.word = ir_add(b, address.word, ir_mul_imm(b, index, stride / 4));
    else
        address.byte = ir_add(b, address.byte, ir_mul_imm(b, index, stride));
    return address;
}

static narrow_address component_of(ir_builder *b, narrow_address address, unsigned index)
{
    return ir_is_scalar(address.place.type) ? address
                                            : gll_narrow_index(b, address, ir_uint(b, index));
}

narrow_field gll_narrow_field(ir_builder *b, narrow_address address)
{
    ir_value *byte = ir_add_imm(b, address.byte, address.place.offset);
    ir_value *index = ir_add(b, address.word, ir_shr_imm(b, byte, 2));
    ir_value *shift = ir_shl_imm(b, ir_and_imm(b, byte, 3), 3);
    if (ir_is_scalar(address.words->type->element))
        return (narrow_field){gll_ir_array_ref(b, address.words, index), shift};
    ir_value *four = gll_ir_array_ref(b, address.words, ir_shr_imm(b, index, 2));
    return (narrow_field){gll_ir_array_ref(b, four, ir_and_imm(b, index, 3)), shift};
}

/* The second word of a 64-bit scalar. */
static ir_value *high_word(ir_builder *b, narrow_address address)
{
    address.place.offset += 4;
    return gll_narrow_field(b, address).word;
}

/* ---- Scalars and their bits ---- */

ir_value *gll_narrow_from_bits(const narrower *n, ir_value *bits, ir_base base)
{
    if (base == IR_FLOAT16)
        return gll_narrow_half_from_bits(n, bits);
    if (ir_base_in(base, n->types))
        return gll_narrow_wrap(n->b, bits, base);
    if (base == IR_BOOL)
        return ir_nequal_imm(n->b, bits, 0);
    return base == IR_FLOAT ? ir_bitcast(n->b, bits, base) : ir_convert(n->b, bits, base);
}

ir_value *gll_narrow_to_bits(const narrower *n, ir_value *x)
{
    ir_builder *b = n->b;
    ir_base base = x->type->base;
    if (base == IR_FLOAT16)
        return gll_narrow_half_to_bits(n, x);
    if (base == IR_BOOL)
        return lower_bool_to_integer(b, x, IR_UINT);
    if (base == IR_FLOAT)
        return ir_as_unsigned(b, x);
    ir_value *bits = ir_convert(b, x, IR_UINT);
    return ir_is_signed(base) ? ir_and_imm(b, bits, (int64_t)util_low_mask(ir_bit_width(base)))
                              : bits;
}

/* ---- Loads ---- */

/* Whether two scalars of one vector are known to lie in the same word. */
static bool share_word(narrow_address first, narrow_address second)
{
    return word_is_zero(first.byte) && first.place.offset / 4 == second.place.offset / 4;
}

static ir_value *load_wide(ir_builder *b, narrow_address address)
{
    word_pair bits = pair_of(gll_narrow_field(b, address).word, high_word(b, address));
    return gll_pair_to_number(b, bits, address.place.type->base);
}

/* The components' bits are gathered first, so that they are converted as one vector. */
ir_value *gll_narrow_load(const narrower *n, narrow_address address)
{
    ir_builder *b = n->b;
    const ir_type *type = address.place.type;
    bool is_wide = ir_bit_width(type->base) == 64;
    ir_value *parts[4], *word = NULL;
    for (unsigned i = 0; i < type->rows; i++) {
        narrow_address part = component_of(b, address, i);
        narrow_field field = gll_narrow_field(b, part);
        if (i == 0 || !share_word(component_of(b, address, i - 1), part))
            word = field.word;
        parts[i] = is_wide                         ? load_wide(b, part)
                   : ir_bit_width(type->base) < 32 ? ir_shr(b, word, field.shift)
                                                   : word;
    }
    ir_value *vector = ir_vector(b, type->rows, parts);
    vector = ir_select(b, address.is_inside, vector, ir_imm(b, vector, 0));
    return is_wide ? vector : gll_narrow_from_bits(n, vector, type->base);
}

/* ---- Stores ---- */

/* Some bits for one word. */
typedef struct patch {
    narrow_address address;
    ir_value *word; /* null if there is no patch */
    ir_value *mask;
    ir_value *bits;
} patch;

static void emit_atomic(wide_emitter *e, ir_intrinsic intrinsic, ir_value *word, ir_value *operand)
{
    ir_builder *b = e->b;
    ir_value *unused = ir_load(b, gll_ir_temporary(b, "old", word->type));
    wide_emit(e, gll_ir_call(b, gll_ir_intrinsic(b, intrinsic), unused, 2,
                             (ir_value *[]){word, operand}));
}

static void apply(wide_emitter *e, const patch *p)
{
    if (!p->word)
        return;
    if (ir_is_constant(p->mask) && p->mask->bits[0] == UINT32_MAX) {
        wide_emit(e, gll_ir_assign(e->b, p->word, p->bits));
        return;
    }
    emit_atomic(e, IR_INTRINSIC_atomic_and, p->word, ir_bit_not(e->b, p->mask));
    if (!word_is_zero(p->bits))
        emit_atomic(e, IR_INTRINSIC_atomic_or, p->word, p->bits);
}

/* Joins the pending patch if that is for the same word, and else applies and replaces it. */
static void add_patch(wide_emitter *e, patch *pending, narrow_address address, ir_value *bits)
{
    ir_builder *b = e->b;
    unsigned width = ir_bit_width(address.place.type->base);
    narrow_field field = gll_narrow_field(b, address);
    ir_value *shift = width < 32 ? field.shift : ir_uint(b, 0);
    ir_value *mask = ir_shl(b, ir_uint(b, (uint32_t)util_low_mask(width)), shift);
    bits = ir_shl(b, bits, shift);
    if (pending->word && share_word(pending->address, address)) {
        pending->mask = ir_or(b, pending->mask, mask);
        pending->bits = ir_or(b, pending->bits, bits);
        return;
    }
    apply(e, pending);
    *pending = (patch){address, field.word, mask, bits};
}

static void store_wide(wide_emitter *e, narrow_address address, ir_value *x)
{
    word_pair bits = gll_pair_from_number(e->b, x);
    wide_emit(e, gll_ir_assign(e->b, gll_narrow_field(e->b, address).word, bits.low));
    wide_emit(e, gll_ir_assign(e->b, high_word(e->b, address), bits.high));
}

void gll_narrow_store(const narrower *n, wide_emitter *e, narrow_address address, unsigned mask,
                      ir_value *value)
{
    ir_builder *b = n->b;
    bool is_wide = ir_bit_width(value->type->base) == 64;
    ir_value *bits = is_wide ? value : gll_narrow_to_bits(n, value);
    patch pending = {0};
    for (unsigned taken = 0; mask; mask &= mask - 1, taken++) {
        narrow_address part = component_of(b, address, (unsigned)util_lowest_bit(mask));
        if (is_wide)
            store_wide(e, part, ir_component(b, bits, taken));
        else
            add_patch(e, &pending, part, ir_component(b, bits, taken));
    }
    apply(e, &pending);
}
