/* Takes the wide types out of specialisation, in a copy of the input that is then patched.
 *
 * One SpecId cannot fill two words, so a wide constant keeps its default. What is computed through
 * a wide type from constants that the host can still set moves into the functions that use it:
 *
 *     layout(constant_id = 0) const double D = 0.5;      const double D = 0.5;
 *     layout(constant_id = 1) const float F = 2;         layout(constant_id = 1) const float F = 2;
 *     const double wide = F;                             void main() { double wide = F; ... }
 *
 * Where only a constant will do, as for an array's length, the default stands instead. The
 * constants that it comes from are then fixed at their defaults too, so that the two cannot
 * disagree.
 */
#include "spirv/patch/folding.h"
#include "spirv/patch/phases.h"

#include <stdlib.h>

typedef struct constant_item {
    bool is_open;     /* the host can change its value */
    bool is_computed; /* no constant of the output can compute it */
    bool is_folded;   /* its default is needed */
    bool is_fixed;
    uint32_t local; /* its id in the function that is being copied, or 0 */
} constant_item;

typedef struct resolver {
    patcher *p;
    spirv_stream *copy;
    constant_item *items;                   /* by id */
    UTIL_ARRAY(const uint32_t *) constants; /* in their order */
    util_map fixed_ids;                     /* SpecIds */
} resolver;

static bool is_constant(const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    return op == SpvOpUndef || (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp &&
                                spirv_describe(op)->result_word == 2);
}

static const uint32_t *spec_id_of(resolver *r, uint32_t id)
{
    const spirv_decoration *found = spirv_find_decoration(r->p->module, id, SpvDecorationSpecId);
    return found ? &found->value : NULL;
}

/* Takes any number. */
static constant_item *item_of(resolver *r, uint32_t id)
{
    if (id >= r->p->module->bound)
        spirv_invalid(r->p->module, "%%%u is not defined", id);
    return &r->items[id];
}

static bool is_wide_leaf(const patcher *p, const uint32_t *constant)
{
    return spirv_op(constant) == SpvOpSpecConstant && p->items[constant[1]].is_wide;
}

/* Whether functions compute it for themselves. */
static bool moves(const resolver *r, uint32_t id)
{
    const constant_item *item = id < r->p->module->bound ? &r->items[id] : NULL;
    return item && item->is_computed && item->is_open && !item->is_fixed;
}

/* ---- What becomes of each constant ---- */

/* Returns whether it has to change. */
static bool classify(resolver *r, const uint32_t *constant)
{
    patcher *p = r->p;
    constant_item *item = &r->items[constant[2]];
    bool is_operation = spirv_op(constant) == SpvOpSpecConstantOp;
    item->is_open = spec_id_of(r, constant[2]) && !is_wide_leaf(p, constant);
    item->is_computed = is_operation && p->items[constant[1]].is_wide;
    spirv_id_range operands = gll_spirv_constant_operands(constant);
    for (const uint32_t *id = operands.first; id < operands.end; id++) {
        item->is_open |= item_of(r, *id)->is_open;
        item->is_computed |= moves(r, *id) || (is_operation && patch_is_wide_value(p, *id));
    }
    item->is_folded = item->is_computed;
    util_push(p->arena, &r->constants, constant);
    return item->is_computed || is_wide_leaf(p, constant);
}

/* Whether a word of an instruction in a function has to be a constant. */
static bool needs_constant(const patcher *p, const uint32_t *instruction, uint32_t word)
{
    SpvOp op = spirv_op(instruction);
    if ((op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageDrefGather) ||
        (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather)) {
        const ir_type *type = p->items[spirv_type_of(p->module, instruction[word])].numeric;
        bool is_offset = word > 5 && (!type || (ir_is_integer(type->base) && type->rows > 1));
        return is_offset || (word == 5 && (op == SpvOpImageGather || op == SpvOpImageSparseGather));
    }
    if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
        return word == 6;
    switch (op) {
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap: return word == 5;
    case SpvOpVariable:
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive: return true;
    default: return !spirv_describe(op)->name;
    }
}

/* Debug information describes the default. */
static bool is_use(const patcher *p, const uint32_t *instruction, uint32_t word)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpExecutionModeId || op == SpvOpDecorateId)
        return word > 2;
    if (op == SpvOpDecorate)
        return word == 1 && instruction[2] == SpvDecorationBuiltIn;
    bool describes = spirv_is_non_semantic(p->module, instruction) &&
                     (instruction < p->module->functions || instruction[3] == p->module->debug_set);
    return patch_may_be_id(instruction, word) && !is_constant(instruction) && !describes;
}

static void fix_where_needed(resolver *r)
{
    spirv_module *module = r->p->module;
    spirv_for_each (at, module) {
        for (uint32_t word = 1; word < spirv_length(at); word++) {
            if (moves(r, at[word]) && is_use(r->p, at, word))
                r->items[at[word]].is_fixed =
                    at < module->functions || needs_constant(r->p, at, word);
        }
    }
    for (uint32_t i = r->constants.count; i-- > 0;) {
        const uint32_t *constant = r->constants.items[i], *number = spec_id_of(r, constant[2]);
        constant_item item = r->items[constant[2]];
        spirv_id_range operands = gll_spirv_constant_operands(constant);
        for (const uint32_t *id = operands.first; id < operands.end; id++) {
            r->items[*id].is_folded |= item.is_folded;
            r->items[*id].is_fixed |= item.is_fixed;
        }
        if (number && item.is_fixed)
            *gll_map_entry(r->p->arena, &r->fixed_ids, number, sizeof *number) = r;
    }
}

/* ---- The copy ---- */

static bool loses_decoration(resolver *r, const uint32_t *instruction)
{
    return spirv_op(instruction) == SpvOpDecorate && instruction[2] == SpvDecorationSpecId &&
           (patch_is_wide_value(r->p, instruction[1]) ||
            (spirv_length(instruction) > 3 &&
             gll_map_find(&r->fixed_ids, instruction + 3, sizeof *instruction)));
}

static void copy_constant(resolver *r, patch_folder *folder, const uint32_t *constant)
{
    const constant_item *item = &r->items[constant[2]];
    const uint32_t *plain = item->is_folded ? gll_patch_fold(folder, constant) : NULL;
    uint32_t *copy = gll_emit_copy(r->copy, item->is_computed ? plain : constant);
    copy[2] = constant[2];
    if (is_wide_leaf(r->p, constant))
        copy[0] = (copy[0] & ~SpvOpCodeMask) | SpvOpConstant;
}

/* Notes, by its offset, a constant that the function has to compute. */
static void want(resolver *r, spirv_words *wanted, uint32_t id)
{
    if (!moves(r, id) || r->items[id].local)
        return;
    r->items[id].local = emit_raise_bound(r->copy);
    util_push(r->p->arena, wanted, r->p->module->ids[id].definition);
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static uint32_t local_id(const resolver *r, uint32_t id)
{
    return moves(r, id) && r->items[id].local ? r->items[id].local : id;
}

static void compute_constants(resolver *r, spirv_words *wanted)
{
    spirv_module *module = r->p->module;
    for (uint32_t i = 0; i < wanted->count; i++) {
        spirv_id_range operands = gll_spirv_constant_operands(module->words + wanted->items[i]);
        for (const uint32_t *id = operands.first; id < operands.end; id++)
            want(r, wanted, *id);
    }
    if (wanted->count > 1)
        qsort(wanted->items, wanted->count, sizeof *wanted->items, compare_offsets);
    util_for_each (offset, wanted) {
        const uint32_t *constant = module->words + *offset;
        spirv_spend(module, 8 * spirv_length(constant));
        SpvOp op = spirv_op(constant) == SpvOpSpecConstantOp ? constant[3] & SpvOpCodeMask
                                                             : SpvOpCompositeConstruct;
        EMIT(r->copy, op, constant[1], local_id(r, constant[2]));
        spirv_id_range operands = gll_spirv_constant_operands(constant);
        for (const uint32_t *word = operands.first; word < spirv_next(constant); word++)
            gll_emit_more(r->copy, EMIT_LIST(word < operands.end ? local_id(r, *word) : *word));
    }
}

/* Returns what follows the function. */
static const uint32_t *copy_function(resolver *r, const uint32_t *first)
{
    const uint32_t *end = first, *prologue = NULL; /* its first label, or its last variable */
    spirv_words wanted = {0};
    for (bool ends = false; !ends && end < r->p->module->end; end = spirv_next(end)) {
        ends = spirv_op(end) == SpvOpFunctionEnd;
        if (spirv_op(end) == SpvOpVariable || (spirv_op(end) == SpvOpLabel && !prologue))
            prologue = end;
        for (uint32_t word = 1; word < spirv_length(end); word++) {
            if (moves(r, end[word]) && is_use(r->p, end, word))
                want(r, &wanted, end[word]);
        }
    }
    for (const uint32_t *at = first; at < end; at = spirv_next(at)) {
        uint32_t *copy = gll_emit_copy(r->copy, at);
        for (uint32_t word = 1; word < spirv_length(at); word++) {
            if (moves(r, at[word]) && is_use(r->p, at, word))
                copy[word] = local_id(r, at[word]);
        }
        if (at == prologue)
            compute_constants(r, &wanted);
    }
    util_for_each (offset, &wanted)
        r->items[r->p->module->words[*offset + 2]].local = 0;
    return end;
}

bool gll_patch_resolve_constants(patcher *p, spirv_stream *copy)
{
    spirv_module *module = p->module;
    resolver r = {p, copy, .items = UTIL_NEW_ARRAY(p->arena, constant_item, module->bound)};
    bool changes = false;
    spirv_for_each_global (at, module) {
        module->current = at;
        changes |= is_constant(at) && classify(&r, at);
    }
    if (!changes)
        return false;
    fix_where_needed(&r);

    *copy = emit_header(module);
    patch_folder folder = {.p = p, .copy = copy};
    spirv_for_each_global (at, module) {
        module->current = at;
        if (is_constant(at))
            copy_constant(&r, &folder, at);
        else if (!loses_decoration(&r, at))
            gll_emit_copy(copy, at);
    }
    for (const uint32_t *at = module->functions; at < module->end;)
        at = copy_function(&r, module->current = at);
    return true;
}
