/* Pairs a module's variables with their declarations, and hands out free numbers. */
#include "source/glslang/mend/interface.h"

#include <stdlib.h>

/* What stood before a block's name in the source, or null for what is no block. */
static const char *storage_of_block(spirv_module *module, const uint32_t *variable, uint32_t type)
{
    if (spirv_find_decoration(module, type, SpvDecorationBufferBlock))
        return "buffer";
    if (!spirv_find_decoration(module, type, SpvDecorationBlock))
        return NULL;
    switch (variable[3]) {
    case SpvStorageClassInput: return "in";
    case SpvStorageClassOutput: return "out";
    case SpvStorageClassStorageBuffer: return "buffer";
    default: return "uniform";
    }
}

static const resolve_global *declaration_of(spirv_module *module, const uint32_t *variable,
                                            const util_map *globals)
{
    uint32_t type = gll_spirv_innermost_type(module, variable)[1];
    const char *storage = storage_of_block(module, variable, type);
    const char *key = storage ? UTIL_JOIN(module->arena, storage, " ", spirv_name_of(module, type))
                              : spirv_name_of(module, variable[2]);
    return gll_map_find(globals, key, strlen(key));
}

/* By id. */
static const bool *find_used(const spirv_module *module)
{
    bool *is_used = UTIL_NEW_ARRAY(module->arena, bool, module->bound);
    for (const uint32_t *at = module->functions; at < module->end; at = spirv_next(at)) {
        const spirv_opcode *row = spirv_describe(spirv_op(at));
        for (uint32_t i = 1; i < spirv_length(at); i++) {
            if (spirv_word_is_id(row, i) && at[i] < module->bound)
                is_used[at[i]] = true;
        }
    }
    return is_used;
}

/* The order of glslang's own numbering, which hosts may have come to rely on. */
static unsigned tier_of(const uint32_t *variable, const resolve_global *global, bool is_used)
{
    if (variable[3] == SpvStorageClassInput || variable[3] == SpvStorageClassOutput)
        return 0;
    return (is_used ? 0u : 2u) + !(global && global->has_binding);
}

static int compare(const void *first, const void *second)
{
    const mend_variable *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

mend_variables gll_mend_list_variables(spirv_module *module, const util_map *globals,
                                       mend_order order)
{
    const bool *is_used = order == MEND_FOR_NUMBERING ? find_used(module) : NULL;
    mend_variables list = {0};
    spirv_for_each_global (at, module) {
        if (spirv_op(at) != SpvOpVariable)
            continue;
        const resolve_global *global = declaration_of(module, at, globals);
        uint64_t tier = is_used ? tier_of(at, global, is_used[at[2]]) : 0;
        uint64_t rank = tier << 32 | (global ? global->order : UINT32_MAX);
        util_push(module->arena, &list, (mend_variable){at, global, rank});
    }
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare);
    return list;
}

void gll_mend_take(util_arena *arena, mend_numbers *taken, uint64_t start, uint64_t count)
{
    util_push(arena, taken, (mend_range){0});
    uint32_t i = taken->count - 1;
    for (; i > 0 && taken->items[i - 1].start > start; i--)
        taken->items[i] = taken->items[i - 1];
    taken->items[i] = (mend_range){start, start + count};
}

uint32_t gll_mend_take_free(util_arena *arena, mend_numbers *taken, uint64_t count)
{
    uint64_t start = 0;
    util_for_each (range, taken) {
        if (range->start >= start + count)
            break;
        start = UTIL_MAX(start, range->end);
    }
    gll_mend_take(arena, taken, start, count);
    return (uint32_t)start;
}

uint32_t gll_mend_array_length(const spirv_module *module, const uint32_t *array,
                               const resolve_type *declared)
{
    const uint32_t *length = spirv_definition(module, array[3]);
    if (spirv_op(length) == SpvOpConstant || spirv_op(length) == SpvOpSpecConstant)
        return length[3];
    return UTIL_MAX(resolve_part_count(declared), 1);
}
