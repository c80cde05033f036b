/* Writes the frames of functions and of counted loops. */
#include "spirv/patch/helpers.h"

static void swap_streams(patcher *p)
{
    spirv_stream code = p->out->code;
    p->out->code = p->helpers;
    p->helpers = code;
}

uint32_t gll_patch_open_function(patcher *p, const char *name, uint32_t count,
                                 const uint32_t *types, uint32_t *parameters)
{
    swap_streams(p);
    uint32_t signature = gll_emit_intern_type(p->out, SpvOpTypeFunction, 1 + count, types);
    uint32_t id =
        EMIT_VALUE(p->out, SpvOpFunction, types[0], SpvFunctionControlMaskNone, signature);
    gll_emit_name(p->out, id, SPIRV_WHOLE, name);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = gll_emit_value(p->out, SpvOpFunctionParameter, types[1 + i], 0, NULL);
    return id;
}

void gll_patch_close_function(patcher *p, uint32_t result)
{
    EMIT(&p->out->code, SpvOpReturnValue, result);
    gll_emit(&p->out->code, SpvOpFunctionEnd, 0, NULL);
    swap_streams(p);
}

uint32_t gll_patch_start_block(patcher *p)
{
    uint32_t label = gll_emit_new_id(p->out);
    EMIT(&p->out->code, SpvOpLabel, label);
    return label;
}

patch_counted_loop gll_patch_open_loop(patcher *p, uint32_t entry)
{
    patch_counted_loop loop = {.entry = entry};
    loop.header = gll_emit_new_id(p->out);
    loop.tail = gll_emit_new_id(p->out);
    loop.merge = gll_emit_new_id(p->out);
    loop.next = gll_emit_new_id(p->out);
    EMIT(&p->out->code, SpvOpBranch, loop.header);
    EMIT(&p->out->code, SpvOpLabel, loop.header);
    uint32_t zero = emit_uint(p->out, 0);
    loop.counter =
        EMIT_VALUE(p->out, SpvOpPhi, patch_words_type(p, 1), zero, entry, loop.next, loop.tail);
    return loop;
}

void gll_patch_enter_loop(patcher *p, const patch_counted_loop *loop)
{
    uint32_t body = gll_emit_new_id(p->out);
    EMIT(&p->out->code, SpvOpLoopMerge, loop->merge, loop->tail, SpvLoopControlMaskNone);
    EMIT(&p->out->code, SpvOpBranch, body);
    EMIT(&p->out->code, SpvOpLabel, body);
}

void gll_patch_close_loop(patcher *p, const patch_counted_loop *loop, uint32_t rounds)
{
    spirv_stream *code = &p->out->code;
    EMIT(code, SpvOpBranch, loop->tail);
    EMIT(code, SpvOpLabel, loop->tail);
    uint32_t one = emit_uint(p->out, 1);
    EMIT(code, SpvOpIAdd, patch_words_type(p, 1), loop->next, loop->counter, one);
    uint32_t goes_on =
        EMIT_VALUE(p->out, SpvOpULessThan, patch_bools_type(p, 1), loop->next, rounds);
    EMIT(code, SpvOpBranchConditional, goes_on, loop->header, loop->merge);
    EMIT(code, SpvOpLabel, loop->merge);
}
