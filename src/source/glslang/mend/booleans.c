/* Stores loose bool uniforms as uints, as blocks do. glslang leaves them bools, which SPIR-V
 * forbids. Pointer types keep their ids and get a new pointee, so only loads change:
 *
 *     %b = OpLoad %bool %uniform
 * becomes
 *     %stored = OpLoad %uint %uniform      %b = OpCopyObject %bool %stored
 */
#include "source/glslang/mend/mend.h"

typedef struct retyped_id {
    uint32_t stored; /* a type or a constant with uints for bools, once that is declared */
    bool has_bools;
    bool is_retyped; /* a pointer type whose pointee changes */
} retyped_id;

typedef struct retyper {
    const spirv_module *module;
    util_arena *arena;
    retyped_id *ids;
    spirv_stream out;
    uint32_t uint_types[5]; /* by components; 0 until one is needed or seen */
    bool is_declared[5];    /* in `out` */
} retyper;

/* How many uints a type is, or 0 for any other type. */
static unsigned uint_components(const retyper *r, const uint32_t *words)
{
    if (spirv_op(words) == SpvOpTypeVector)
        return words[2] == r->uint_types[1] ? words[3] : 0;
    return spirv_op(words) == SpvOpTypeInt && words[2] == 32 && words[3] == 0;
}

/* A type may be declared only once, so the module's own declaration moves up to its first need. */
static uint32_t uint_type(retyper *r, unsigned components)
{
    if (r->is_declared[components])
        return r->uint_types[components];
    uint32_t type =
        r->uint_types[components] ? r->uint_types[components] : emit_raise_bound(&r->out);
    if (components == 1) {
        EMIT(&r->out, SpvOpTypeInt, type, 32, 0);
    } else {
        uint32_t scalar = uint_type(r, 1);
        EMIT(&r->out, SpvOpTypeVector, type, scalar, components);
    }
    r->is_declared[components] = true;
    return r->uint_types[components] = type;
}

/* Declares, if need be, what stands for a type or a constant in a uniform. */
static uint32_t stored(retyper *r, uint32_t id)
{
    retyped_id *entry = &r->ids[id];
    if (!entry->has_bools || entry->stored)
        return entry->has_bools ? entry->stored : id;
    const uint32_t *words = spirv_definition(r->module, id);
    SpvOp op = spirv_op(words);
    if (op == SpvOpTypeBool || op == SpvOpTypeVector)
        return entry->stored = uint_type(r, op == SpvOpTypeBool ? 1 : words[3]);

    /* Every operand of the other types and constants is an id. */
    spirv_words operands = {0};
    unsigned result = spirv_describe(op)->result_word;
    entry->stored = emit_raise_bound(&r->out);
    for (unsigned i = 1; i < spirv_length(words); i++)
        util_push(r->arena, &operands, i == result ? entry->stored : stored(r, words[i]));
    if (op == SpvOpConstantTrue || op == SpvOpConstantFalse) {
        util_push(r->arena, &operands, op == SpvOpConstantTrue);
        op = SpvOpConstant;
    }
    gll_emit(&r->out, op, operands.count, operands.items);
    return entry->stored;
}

/* Returns whether the instruction declares a pointer to a uniform with bools. */
static bool note_declaration(retyper *r, const uint32_t *words)
{
    retyped_id *ids = r->ids;
    if (uint_components(r, words))
        r->uint_types[uint_components(r, words)] = words[1];
    switch (spirv_op(words)) {
    case SpvOpTypeBool: ids[words[1]].has_bools = true; break;
    case SpvOpTypeVector:
    case SpvOpTypeArray: ids[words[1]].has_bools = ids[words[2]].has_bools; break;
    case SpvOpTypeStruct:
        for (unsigned i = 2; i < spirv_length(words); i++)
            ids[words[1]].has_bools |= ids[words[i]].has_bools;
        break;
    case SpvOpTypePointer:
        return ids[words[1]].is_retyped =
                   words[2] == SpvStorageClassUniformConstant && ids[words[3]].has_bools;
    default:
        if (spirv_describe(spirv_op(words))->result_word == 2)
            ids[words[2]].has_bools = ids[words[1]].has_bools;
    }
    return false;
}

static void copy_instruction(retyper *r, const uint32_t *words)
{
    SpvOp op = spirv_op(words);
    if (uint_components(r, words)) {
        uint_type(r, uint_components(r, words));
    } else if (op == SpvOpTypePointer && r->ids[words[1]].is_retyped) {
        uint32_t pointee = stored(r, words[3]);
        EMIT(&r->out, op, words[1], words[2], pointee);
    } else if (op == SpvOpVariable && r->ids[words[1]].is_retyped && spirv_length(words) > 4) {
        uint32_t initializer = stored(r, words[4]);
        EMIT(&r->out, op, words[1], words[2], words[3], initializer);
    } else if (op == SpvOpLoad && r->ids[spirv_type_of(r->module, words[3])].is_retyped) {
        uint32_t value = emit_raise_bound(&r->out);
        EMIT(&r->out, op, stored(r, words[1]), value, words[3]);
        EMIT(&r->out, SpvOpCopyObject, words[1], words[2], value);
    } else {
        gll_emit_copy(&r->out, words);
    }
}

/* A stored struct has the names of the one that it stands for. */
static void copy_names(const retyper *r, spirv_module *module)
{
    spirv_stream named = emit_header(module);
    spirv_for_each (words, module) {
        gll_emit_copy(&named, words);
        if ((spirv_op(words) == SpvOpName || spirv_op(words) == SpvOpMemberName) &&
            r->ids[words[1]].stored)
            gll_emit_copy(&named, words)[1] = r->ids[words[1]].stored;
    }
    *module = emit_read_back(&named);
}

void gll_mend_bool_uniforms(spirv_module *module)
{
    retyper r = {module, module->arena, .out = emit_header(module)};
    r.ids = UTIL_NEW_ARRAY(r.arena, retyped_id, module->bound);
    bool has_bool_uniforms = false;
    spirv_for_each_global (words, module)
        has_bool_uniforms |= note_declaration(&r, words);
    if (!has_bool_uniforms)
        return;

    spirv_for_each (words, module)
        copy_instruction(&r, words);
    *module = emit_read_back(&r.out);
    copy_names(&r, module);
}
