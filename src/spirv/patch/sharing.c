/* Gathers a block's calls of long recipes into waves, each of one recipe. A call joins the first
 * wave that has room and comes after its operands. Any other instruction waits for the last wave
 * that it needs:
 *
 *     a = mul(p, q);  b = mul(r, s);  x = add(a, b);               a, b, c, d = mul(...);
 *     c = mul(p, s);  d = mul(r, q);  y = add(c, d);    becomes    x, y = add(...);
 *     store(x);  store(y);                                         store(x);  store(y);
 *
 * Nothing moves up past an instruction with an effect, so those keep their order.
 */
#include "spirv/patch/sharing.h"

#include "spirv/patch/phases.h"

/* Sizes are in instructions, with all calls inlined. A sum of doubles has about 200. */
enum {
    LONG_RECIPE = 120,
    LARGE_MODULE = 8000, /* of long recipes. Below it, drivers are quick enough. */
    FEWEST_CALLS = 3,    /* that are worth a loop */
    REACH = 32,          /* the waves that a call looks back over */
    DEEPEST_CALL = 64,   /* that is counted */
};

typedef UTIL_ARRAY(const uint32_t *) instructions;

typedef struct wave {
    instructions calls;
    instructions followers; /* what comes between them and the next wave's */
} wave;

typedef struct function_size {
    uint32_t size; /* a recipe's; for any other function, that of the long recipes in it */
    bool is_counted;
} function_size;

typedef struct sharer {
    patcher *p;
    patch_listing listing;
    const uint32_t *first_recipe; /* in the listing. All later functions are recipes too. */
    function_size *sizes;         /* by id */
    patch_locals *locals;
    util_map loops;

    /* Waves are numbered through the module, so those of earlier blocks are all long past. */
    UTIL_ARRAY(wave) waves;
    spirv_words wave_of; /* by id */
    uint32_t last_effect;
} sharer;

/* ---- The listing ---- */

/* Takes a copy of the stream, which may then change. */
static const uint32_t *list(sharer *s, const spirv_words *words)
{
    const uint32_t *copy = util_duplicate(s->p->arena, words->items, words->count * sizeof *copy);
    for (const uint32_t *at = copy; at < copy + words->count; at = spirv_next(at)) {
        uint32_t word = spirv_describe(spirv_op(at))->result_word;
        if (word)
            s->listing.definitions[at[word]] = at;
    }
    return copy;
}

/* The OpFunction that an instruction calls, or null. */
static const uint32_t *callee_of(const sharer *s, const uint32_t *instruction)
{
    const uint32_t *function = spirv_op(instruction) == SpvOpFunctionCall
                                   ? patch_listed(&s->listing, instruction[3], SpvOpFunction)
                                   : NULL;
    return function && function >= s->listing.code && function < s->listing.end ? function : NULL;
}

static uint32_t size_of(sharer *s, const uint32_t *function, unsigned depth)
{
    function_size *known = &s->sizes[function[2]];
    if (known->is_counted || depth > DEEPEST_CALL)
        return known->size;
    known->is_counted = true;
    bool is_recipe = function >= s->first_recipe;
    uint32_t size = 0;
    for (const uint32_t *at = function; spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at)) {
        const uint32_t *callee = callee_of(s, at);
        uint32_t part = callee ? size_of(s, callee, depth + 1) : is_recipe;
        if (is_recipe || part >= LONG_RECIPE)
            size = UTIL_MIN(size + part, LARGE_MODULE);
    }
    return known->size = size;
}

static bool is_large(sharer *s)
{
    uint32_t largest = 0;
    for (const uint32_t *at = s->listing.code; at < s->listing.end; at = spirv_next(at)) {
        if (spirv_op(at) == SpvOpFunction)
            largest = UTIL_MAX(largest, size_of(s, at, 0));
    }
    return largest >= LARGE_MODULE;
}

/* ---- Instructions ---- */

/* The OpTypeFunction of a recipe that an instruction calls, or null. */
static const uint32_t *recipe_signature(const sharer *s, const uint32_t *instruction)
{
    const uint32_t *callee = callee_of(s, instruction);
    if (!callee || callee < s->first_recipe)
        return NULL;
    const uint32_t *signature = s->listing.definitions[callee[4]];
    for (uint32_t word = 3; word < spirv_length(signature); word++) {
        if (patch_listed(&s->listing, signature[word], SpvOpTypePointer))
            return NULL;
    }
    return signature;
}

static bool can_share(const sharer *s, const uint32_t *instruction)
{
    const uint32_t *signature = recipe_signature(s, instruction);
    return signature && s->sizes[instruction[3]].size >= LONG_RECIPE &&
           spirv_length(signature) > 3 && spirv_length(signature) <= 3 + IR_MAX_OPERANDS &&
           signature[2] == signature[3];
}

static bool is_pure(const sharer *s, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    return (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) || op == SpvOpAccessChain ||
           gll_spirv_core_operation(op) || recipe_signature(s, instruction);
}

/* ---- Waves ---- */

/* Any word may be an id: a literal that looks like one only makes the instruction wait. */
static uint32_t earliest_wave(const sharer *s, const uint32_t *instruction)
{
    uint32_t earliest = s->last_effect;
    bool has_ids = spirv_op(instruction) != SpvOpLine;
    for (uint32_t word = 1; has_ids && word < spirv_length(instruction); word++) {
        if (instruction[word] < s->wave_of.count)
            earliest = UTIL_MAX(earliest, s->wave_of.items[instruction[word]]);
    }
    return earliest;
}

static uint32_t join_wave(sharer *s, const uint32_t *call, uint32_t after)
{
    uint32_t count = s->waves.count, index = UTIL_MAX(after + 1, count - UTIL_MIN(count, REACH));
    for (; index < count; index++) {
        const instructions *calls = &s->waves.items[index].calls;
        if (calls->items[0][3] == call[3] && calls->count < PATCH_MOST_SHARED_CALLS)
            break;
    }
    if (index == count)
        util_push(s->p->arena, &s->waves, (wave){0});
    util_push(s->p->arena, &s->waves.items[index].calls, call);
    return index;
}

static void place(sharer *s, const uint32_t *instruction)
{
    uint32_t index = earliest_wave(s, instruction);
    if (can_share(s, instruction))
        index = join_wave(s, instruction, index);
    else
        util_push(s->p->arena, &s->waves.items[index].followers, instruction);
    if (!is_pure(s, instruction))
        s->last_effect = index;

    /* An unknown instruction counts as an effect, so its users need no note. */
    uint32_t word = spirv_describe(spirv_op(instruction))->result_word;
    if (word)
        s->wave_of.items[instruction[word]] = index;
}

static void write_wave(sharer *s, const wave *w)
{
    if (w->calls.count >= FEWEST_CALLS)
        gll_patch_call_together(s->p, &s->loops, recipe_signature(s, w->calls.items[0]),
                                w->calls.items, w->calls.count);
    else
        util_for_each (call, &w->calls)
            gll_emit_copy(&s->p->out->code, *call);
    util_for_each (follower, &w->followers)
        gll_emit_copy(&s->p->out->code, *follower);
}

static void share_in_block(sharer *s, const uint32_t *first, const uint32_t *end)
{
    util_arena *arena = s->p->arena;
    spirv_words *code = &s->p->out->code.words;
    uint32_t start = code->count;
    gll_patch_bypass_locals(s->locals, first, end);
    uint32_t length = code->count - start;
    const uint32_t *block = util_duplicate(arena, code->items + start, length * sizeof *block);
    code->count = start;

    while (s->wave_of.count < s->p->out->bound)
        util_push(arena, &s->wave_of, 0);
    uint32_t first_wave = s->last_effect = s->waves.count;
    util_push(arena, &s->waves, (wave){0});
    for (const uint32_t *at = block; at < block + length; at = spirv_next(at))
        place(s, at);
    for (uint32_t i = first_wave; i < s->waves.count; i++)
        write_wave(s, &s->waves.items[i]);
}

/* ---- Blocks ---- */

static bool is_line(const uint32_t *instruction)
{
    return spirv_op(instruction) == SpvOpLine || spirv_op(instruction) == SpvOpNoLine;
}

/* Rewrites from the first instruction after a label up to the block's merge instruction, or else
 * its last. Returns where it stopped. */
static const uint32_t *rewrite_block(sharer *s, const uint32_t *first)
{
    const uint32_t *end = first;
    uint32_t calls = 0;
    for (const uint32_t *at = first; spirv_op(at) != SpvOpLabel && spirv_op(at) != SpvOpFunctionEnd;
         at = spirv_next(at)) {
        calls += can_share(s, at);
        if (!is_line(at) && spirv_op(end) != SpvOpLoopMerge && spirv_op(end) != SpvOpSelectionMerge)
            end = at;
    }
    if (calls < FEWEST_CALLS)
        return first;
    share_in_block(s, first, end);
    return end;
}

void gll_patch_share_calls(patcher *p, uint32_t first_recipe)
{
    spirv_emitter *out = p->out;
    sharer s = {p, .listing.bound = out->bound};
    s.listing.definitions = UTIL_NEW_ARRAY(p->arena, const uint32_t *, out->bound);
    s.sizes = UTIL_NEW_ARRAY(p->arena, function_size, out->bound);
    list(&s, &out->declarations.words);
    s.listing.code = list(&s, &out->code.words);
    s.listing.end = s.listing.code + out->code.words.count;
    s.first_recipe = s.listing.code + first_recipe;
    if (!is_large(&s))
        return;

    s.locals = gll_patch_find_locals(p, &s.listing);
    out->code.words.count = 0;
    for (const uint32_t *at = s.listing.code; at < s.listing.end;) {
        gll_emit_copy(&out->code, at);
        at = spirv_op(at) == SpvOpLabel ? rewrite_block(&s, spirv_next(at)) : spirv_next(at);
    }
}
