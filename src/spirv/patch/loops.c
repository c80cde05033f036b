/* Makes several calls of a recipe from one place. The operands move up a queue, and the results
 * join its end. Arrays would need a varying index, which many drivers answer with memory.
 *
 *     repeat 3 times {
 *         (a0, a1, a2) = (a1, a2, recipe(a0, b0));
 *         (b0, b1)     = (b1, b2);
 *     }
 *
 * A full queue moves by two places a round, with two calls, or the moves would cost too much.
 */
#include "spirv/patch/helpers.h"
#include "spirv/patch/sharing.h"

enum { MOST_OPERANDS = IR_MAX_OPERANDS * PATCH_MOST_SHARED_CALLS };

typedef struct loop_function {
    uint32_t recipe, count; /* these two are the key */
    uint32_t id, result_type;
} loop_function;

/* `queues` has `count` ids for each parameter. The first of them end as the results. */
static void write_loop(patcher *p, const loop_function *made, const uint32_t *signature,
                       uint32_t *queues)
{
    spirv_emitter *out = p->out;
    uint32_t count = made->count, arity = spirv_length(signature) - 3;
    uint32_t step = count == PATCH_MOST_SHARED_CALLS ? 2 : 1;
    uint32_t results[2] = {0}, heads[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < step; i++)
        results[i] = gll_emit_new_id(out);
    for (uint32_t i = 0; i < arity * count; i++)
        heads[i] = gll_emit_new_id(out);

    patch_counted_loop loop = gll_patch_open_loop(p, gll_patch_start_block(p));
    for (uint32_t queue = 0, i = 0; queue < arity; queue++) {
        for (uint32_t from = step; from < count + step; from++, i++) {
            uint32_t behind = from < count ? heads[i + step]
                              : queue == 0 ? results[from - count]
                                           : queues[i];
            EMIT(&out->code, SpvOpPhi, signature[3 + queue], heads[i], queues[i], loop.entry,
                 behind, loop.tail);
            queues[i] = behind;
        }
    }
    gll_patch_enter_loop(p, &loop);
    for (uint32_t i = 0; i < step; i++) {
        EMIT(&out->code, SpvOpFunctionCall, signature[2], results[i], made->recipe);
        for (uint32_t head = i; head < arity * count; head += count)
            gll_emit_more(&out->code, 1, &heads[head]);
    }
    gll_patch_close_loop(p, &loop, emit_uint(out, count / step));
}

static void write_function(patcher *p, loop_function *made, const uint32_t *signature)
{
    uint32_t count = made->count, total = (spirv_length(signature) - 3) * count;
    uint32_t types[1 + MOST_OPERANDS], queues[MOST_OPERANDS];
    for (uint32_t i = 0; i < total; i++)
        types[1 + i] = signature[3 + i / count];
    types[0] = made->result_type = gll_emit_intern_type(p->out, SpvOpTypeStruct, count, types + 1);

    const char *name = gll_arena_format(p->arena, "gll_%u_calls", count);
    made->id = gll_patch_open_function(p, name, total, types, queues);
    write_loop(p, made, signature, queues);
    gll_patch_close_function(
        p, gll_emit_value(p->out, SpvOpCompositeConstruct, made->result_type, count, queues));
}

void gll_patch_call_together(patcher *p, util_map *loops, const uint32_t *signature,
                             const uint32_t *const *calls, uint32_t count)
{
    loop_function wanted = {.recipe = calls[0][3], .count = count};
    void **entry = gll_map_copied_entry(p->arena, loops, &wanted, offsetof(loop_function, id));
    if (!*entry) {
        write_function(p, &wanted, signature);
        *entry = util_duplicate(p->arena, &wanted, sizeof wanted);
    }
    const loop_function *function = *entry;
    uint32_t results = EMIT_VALUE(p->out, SpvOpFunctionCall, function->result_type, function->id);
    for (uint32_t word = 4; word < spirv_length(calls[0]); word++) {
        for (uint32_t i = 0; i < count; i++)
            gll_emit_more(&p->out->code, 1, &calls[i][word]);
    }
    for (uint32_t i = 0; i < count; i++)
        EMIT(&p->out->code, SpvOpCompositeExtract, calls[i][1], calls[i][2], results, i);
}
