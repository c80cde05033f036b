/* Stores loose bool uniforms as uints, as blocks do. glslang leaves them bools, which SPIR-V
 * forbids. Pointer types keep their ids and get a new pointee, so only loads change. */
#include "source/glslang/front_end.h"

typedef struct module_id {
    const uint32_t *definition; /* of a type or a constant */
    uint32_t stored;            /* the same with uints for bools, once that is declared */
    bool has_bools;
    bool is_retyped; /* a pointer type whose pointee has changed, or a pointer of such a type */
} module_id;

typedef struct retyper {
    util_arena *arena;
    module_id *ids;
    uint32_t bound;
    util_text out;
    uint32_t uint_types[5]; /* by components; 0 until one is needed or seen */
    bool is_declared[5];    /* in `out` */
} retyper;

/* How many uints a type is, or 0 for any other type. */
static unsigned uint_components(const retyper *r, const uint32_t *words)
{
    if (op_of(words) == SpvOpTypeVector)
        return words[2] == r->uint_types[1] ? words[3] : 0;
    return op_of(words) == SpvOpTypeInt && words[2] == 32 && words[3] == 0;
}

/* A type may be declared only once, so the module's own declaration moves up to its first need. */
static uint32_t uint_type(retyper *r, unsigned components)
{
    if (r->is_declared[components])
        return r->uint_types[components];
    uint32_t type = r->uint_types[components] ? r->uint_types[components] : r->bound++;
    if (components == 1) {
        PUT(&r->out, SpvOpTypeInt, type, 32, 0);
    } else {
        uint32_t scalar = uint_type(r, 1);
        PUT(&r->out, SpvOpTypeVector, type, scalar, components);
    }
    r->is_declared[components] = true;
    return r->uint_types[components] = type;
}

/* Declares, if need be, what stands for a type or a constant in a uniform. */
static uint32_t stored(retyper *r, uint32_t id)
{
    module_id *entry = &r->ids[id];
    if (!entry->has_bools || entry->stored)
        return entry->has_bools ? entry->stored : id;
    const uint32_t *words = entry->definition;
    SpvOp op = op_of(words);
    if (op == SpvOpTypeBool || op == SpvOpTypeVector)
        return entry->stored = uint_type(r, op == SpvOpTypeBool ? 1 : words[3]);

    /* Every operand of the other types and constants is an id. */
    UTIL_ARRAY(uint32_t) operands = {0};
    unsigned result = op == SpvOpTypeArray || op == SpvOpTypeStruct ? 1 : 2;
    entry->stored = r->bound++;
    for (unsigned i = 1; i < length_of(words); i++)
        util_push(r->arena, &operands, i == result ? entry->stored : stored(r, words[i]));
    if (op == SpvOpConstantTrue || op == SpvOpConstantFalse) {
        util_push(r->arena, &operands, op == SpvOpConstantTrue);
        op = SpvOpConstant;
    }
    put_instruction(&r->out, op, operands.items, operands.count);
    return entry->stored;
}

/* Returns whether the instruction declares a pointer to a uniform with bools. */
static bool survey(retyper *r, const uint32_t *words)
{
    SpvOp op = op_of(words);
    if (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) {
        r->ids[words[2]] = (module_id){words, .has_bools = r->ids[words[1]].has_bools};
    } else if (op == SpvOpVariable || op == SpvOpAccessChain || op == SpvOpFunctionParameter) {
        r->ids[words[2]].is_retyped = r->ids[words[1]].is_retyped;
    } else if (op == SpvOpTypePointer) {
        return r->ids[words[1]].is_retyped =
                   words[2] == SpvStorageClassUniformConstant && r->ids[words[3]].has_bools;
    } else if (op >= SpvOpTypeBool && op <= SpvOpTypeStruct) {
        unsigned end = op == SpvOpTypeStruct ? length_of(words)
                                             : 2u + (op == SpvOpTypeVector || op == SpvOpTypeArray);
        r->ids[words[1]] = (module_id){words, .has_bools = op == SpvOpTypeBool};
        for (unsigned i = 2; i < end; i++)
            r->ids[words[1]].has_bools |= r->ids[words[i]].has_bools;
        if (uint_components(r, words))
            r->uint_types[uint_components(r, words)] = words[1];
    }
    return false;
}

static void copy_instruction(retyper *r, const uint32_t *words)
{
    SpvOp op = op_of(words);
    if (uint_components(r, words)) {
        uint_type(r, uint_components(r, words));
    } else if (op == SpvOpTypePointer && r->ids[words[1]].is_retyped) {
        uint32_t pointee = stored(r, words[3]);
        PUT(&r->out, op, words[1], words[2], pointee);
    } else if (op == SpvOpVariable && r->ids[words[2]].is_retyped && length_of(words) > 4) {
        uint32_t initializer = stored(r, words[4]);
        PUT(&r->out, op, words[1], words[2], words[3], initializer);
    } else if (op == SpvOpLoad && r->ids[words[3]].is_retyped) {
        uint32_t value = r->bound++;
        PUT(&r->out, op, stored(r, words[1]), value, words[3]);
        PUT(&r->out, SpvOpCopyObject, words[1], words[2], value);
    } else {
        put_words(&r->out, words, length_of(words));
    }
}

/* A stored struct has the names of the one that it stands for. */
static spirv_words with_names(retyper *r, spirv_words module)
{
    util_text named = {.arena = r->arena};
    put_words(&named, module.words, SPIRV_HEADER_WORDS);
    ((uint32_t *)named.bytes)[SPIRV_BOUND_WORD] = r->bound;
    for_each_instruction (words, module) {
        put_words(&named, words, length_of(words));
        if ((op_of(words) == SpvOpName || op_of(words) == SpvOpMemberName) &&
            r->ids[words[1]].stored) {
            put_words(&named, (uint32_t[]){words[0], r->ids[words[1]].stored}, 2);
            put_words(&named, words + 2, length_of(words) - 2);
        }
    }
    return words_of(&named);
}

spirv_words gll_front_store_bools(util_arena *arena, spirv_words module)
{
    retyper r = {.arena = arena, .bound = module.words[SPIRV_BOUND_WORD], .out.arena = arena};
    r.ids = UTIL_NEW_ARRAY(arena, module_id, r.bound);
    bool has_bool_uniforms = false;
    for_each_instruction (words, module)
        has_bool_uniforms |= survey(&r, words);
    if (!has_bool_uniforms)
        return module;

    put_words(&r.out, module.words, SPIRV_HEADER_WORDS);
    for_each_instruction (words, module)
        copy_instruction(&r, words);
    return with_names(&r, words_of(&r.out));
}
