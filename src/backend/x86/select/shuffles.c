/* Moves words between lanes. A quad is 128 bits, within which pshufd takes any fixed pattern:
 *
 *     swizzle v, 6, 1             pshufd  r, v, 0xf5          lanes 1 1 3 3 5 5 7 7
 *     shuffle v, i                vpermd  r, i, v
 */
#include "backend/x86/select/select.h"

/* Each lane reads lane (lane & keep) ^ flip. */
static mir_value permute(x86_builder *b, mir_value value, uint32_t keep, uint32_t flip)
{
    uint32_t sources[X86_MOST_LANES] = {0}, pattern = 0;
    bool stays_in_quad = true;
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        sources[lane] = ((lane & keep) ^ flip) % b->lanes;
        stays_in_quad &= sources[lane] / IR_QUAD_SIZE == lane / IR_QUAD_SIZE;
    }
    if (!stays_in_quad)
        return X86_DO(b, X86_permd, gll_x86_words(b, sources), value);
    for (uint32_t lane = 0; lane < IR_QUAD_SIZE; lane++)
        pattern |= sources[lane] << 2 * lane;
    return X86_DO(b, X86_pshufd, value, pattern);
}

mir_value gll_x86_select_shuffle(x86_selector *s, const dag_node *node)
{
    const dag_node *second = &s->nodes[node->src[1]];
    mir_value value = gll_x86_vector_of(s, node->src[0]);
    if (node->op == DAG_swizzle)
        return permute(s->b, value, (uint32_t)second->bits, (uint32_t)s->nodes[node->src[2]].bits);
    if (second->op == DAG_const)
        return permute(s->b, value, 0, (uint32_t)second->bits);
    return X86_DO(s->b, X86_permd, gll_x86_vector_of(s, node->src[1]), value);
}
