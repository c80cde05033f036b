/* Converts between a value's forms: a general register, a vector, and the halves of a double. */
#include "backend/x86/select/select.h"

static uint64_t constant_bits(const dag_node *node)
{
    return node->op == DAG_undef ? 0 : node->type == DAG_BOOL ? -node->bits : node->bits;
}

mir_value gll_x86_scalar_of(x86_selector *s, dag_ref ref)
{
    x86_selected *selected = &s->selected[ref];
    if (!selected->scalar && dag_is_immediate(&s->nodes[ref]))
        selected->scalar = gll_x86_word(s->b, (uint32_t)constant_bits(&s->nodes[ref]));
    return selected->scalar ? selected->scalar : X86_DO(s->b, X86_movd_out, selected->vector);
}

mir_value gll_x86_vector_of(x86_selector *s, dag_ref ref)
{
    x86_selected *selected = &s->selected[ref];
    if (!selected->vector && dag_is_immediate(&s->nodes[ref]))
        selected->vector = gll_x86_splat(s->b, (uint32_t)constant_bits(&s->nodes[ref]));
    if (selected->vector)
        return selected->vector;

    const x86_address *address = gll_x86_reloadable(s, ref);
    if (!address)
        return gll_x86_broadcast(s->b, selected->scalar);
    return s->b->has_avx ? X86_READ(s->b, X86_pbroadcastd, *address)
                         : X86_DO(s->b, X86_pshufd, X86_READ(s->b, X86_movd, *address), 0);
}

mir_value gll_x86_half_of(x86_selector *s, dag_ref ref, unsigned half)
{
    const dag_node *node = &s->nodes[ref];
    if (dag_is_immediate(node))
        return gll_x86_repeat(s->b, constant_bits(node), constant_bits(node));
    if (s->selected[ref].halves[half])
        return s->selected[ref].halves[half];
    mir_value mask = gll_x86_vector_of(s, ref);
    if (node->flags & DAG_UNIFORM)
        return mask;
    return gll_x86_build_once(s->b, half ? X86_unpckhps : X86_unpcklps,
                              (const uint32_t[3]){mask, mask});
}

mir_value gll_x86_signs_of(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref], *limit = &s->nodes[node->src[1]];
    bool tests_sign = node->op == DAG_ilt && limit->op == DAG_const && limit->bits == 0;
    return gll_x86_vector_of(s, tests_sign ? node->src[0] : ref);
}

mir_value gll_x86_lanes_below(x86_selector *s, const dag_node *node)
{
    mir_value count = gll_x86_vector_of(s, node->src[0]);
    return X86_DO(s->b, X86_pcmpgtd, count, gll_x86_steps(s->b, 1));
}

const x86_address *gll_x86_reloadable(const x86_selector *s, dag_ref ref)
{
    uint32_t index = s->selected[ref].load;
    if (!index || s->loads.items[index - 1].epoch != s->memory_epoch)
        return NULL;
    return &s->loads.items[index - 1].address;
}
