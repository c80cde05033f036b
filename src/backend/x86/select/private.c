/* Selects the accesses to private memory and the memo, which are in bounds. The frame holds a
 * vector for each word, so that a uniform index needs no scattering:
 *
 *     a[0] of lanes 0 to 3,  a[1] of lanes 0 to 3,  ...
 */
#include "backend/x86/select/access.h"

static x86_address private_vector(const x86_access *a, unsigned word)
{
    x86_selector *s = a->s;
    x86_address address = x86_fixed(X86_RBP, a->region->in_frame + (size_t)word * 4 * s->b->lanes);
    if (a->address->op == DAG_const)
        return x86_plus(address, (size_t)((uint32_t)a->address->bits + a->offset) * s->b->lanes);
    address.index = gll_x86_scalar_of(s, a->node->src[0]);
    address.scale = (uint8_t)s->b->lanes;
    return x86_plus(address, (size_t)a->offset * s->b->lanes);
}

/* Finds each lane's offset in the frame. With a mask, the idle lanes point at the sink. */
static x86_spread private_lanes(const x86_access *a, unsigned word, mir_value mask)
{
    x86_selector *s = a->s;
    mir_value offsets =
        X86_DO(s->b, X86_pslld, x86_lane_offsets(a), (uint32_t)util_lowest_bit(s->b->lanes));
    offsets = x86_plus_constant(s->b, offsets, sizeof(x86_frame) + word * 4 * s->b->lanes);
    if (mask)
        offsets = X86_DO(s->b, X86_pand, offsets, mask);
    offsets = X86_DO(s->b, X86_paddd, offsets, gll_x86_steps(s->b, 4));
    return (x86_spread){x86_fixed(X86_RBP, offsetof(x86_frame, sink)), .offsets.vector = offsets,
                        .bytes = 4};
}

void gll_x86_load_private(const x86_access *a, x86_selected **results)
{
    for (unsigned i = 0; i < a->word_count; i++) {
        if (results[i] && a->is_regular && a->stride == 0) {
            results[i]->vector = X86_READ(a->s->b, X86_movaps, private_vector(a, i));
        } else if (results[i]) {
            x86_spread spread = private_lanes(a, i, MIR_NO_VALUE);
            gll_x86_load_lanes(a->s->b, &spread, results[i]->feeds_float, &results[i]->vector);
        }
    }
}

void gll_x86_store_private(const x86_access *a)
{
    x86_selector *s = a->s;
    bool is_masked = x86_is_masked(a);
    mir_value words[X86_MOST_WORDS], mask = is_masked ? gll_x86_vector_of(s, a->node->src[2]) : 0;
    x86_stored_words(a, 0, words);
    for (unsigned i = 0; i < a->word_count; i++) {
        if (!a->is_regular || a->stride) {
            x86_spread spread = private_lanes(a, i, mask);
            gll_x86_store_lanes(s->b, &spread, &words[i]);
            continue;
        }
        x86_address address = private_vector(a, i);
        if (is_masked) {
            mir_value kept = X86_DO_AT(s->b, X86_pandn, address, mask);
            words[i] = X86_DO(s->b, X86_por, kept, X86_DO(s->b, X86_pand, words[i], mask));
        }
        X86_DO_AT(s->b, X86_movaps_store, address, words[i]);
    }
}
