/* glslang marks the operators that feed a `precise` variable, but never a built-in function. Which
 * of those feed one no longer shows, so all that are made of several operations are marked. */
#include "source/glslang/front_end.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool can_contract(const uint32_t *words, uint32_t standard_set)
{
    if (op_of(words) != SpvOpExtInst || words[3] != standard_set)
        return op_of(words) == SpvOpFMod || op_of(words) == SpvOpDot;
    switch (words[4]) {
    case GLSLstd450FMix:
    case GLSLstd450SmoothStep:
    case GLSLstd450Fma:
    case GLSLstd450Ldexp:
    case GLSLstd450Length:
    case GLSLstd450Distance:
    case GLSLstd450Cross:
    case GLSLstd450Normalize:
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract:
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return true;
    default: return false;
    }
}

static void put_decorations(util_text *out, spirv_words module)
{
    bool *is_marked = UTIL_NEW_ARRAY(out->arena, bool, module.words[SPIRV_BOUND_WORD]);
    uint32_t standard_set = 0;
    for_each_instruction (words, module) {
        if (op_of(words) == SpvOpExtInstImport &&
            !strcmp((const char *)(words + 2), "GLSL.std.450"))
            standard_set = words[1];
        if (op_of(words) == SpvOpDecorate && words[2] == SpvDecorationNoContraction)
            is_marked[words[1]] = true;
        if (can_contract(words, standard_set) && !is_marked[words[2]])
            PUT(out, SpvOpDecorate, words[2], SpvDecorationNoContraction);
    }
}

spirv_words gll_front_mark_precise(util_arena *arena, spirv_words module)
{
    const uint32_t *types = module.words + SPIRV_HEADER_WORDS;
    while (!is_type(types) && op_of(types) != SpvOpLine)
        types += length_of(types);
    size_t before = (size_t)(types - module.words);

    util_text out = {.arena = arena};
    put_words(&out, module.words, before);
    put_decorations(&out, module);
    put_words(&out, types, module.count - before);
    return words_of(&out);
}
