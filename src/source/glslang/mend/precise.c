/* glslang marks the operators that feed a `precise` variable, but never a built-in function. Which
 * of those feed one no longer shows, so all that are made of several operations are marked. */
#include "source/glslang/mend/mend.h"

static bool can_contract(const spirv_module *module, const uint32_t *words)
{
    if (spirv_op(words) != SpvOpExtInst || words[3] != module->glsl_set)
        return spirv_op(words) == SpvOpFMod || spirv_op(words) == SpvOpDot;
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

void gll_mend_precise(spirv_module *module)
{
    spirv_stream out = emit_header(module);
    const uint32_t *rest = gll_mend_copy_decorations(module, &out);
    spirv_for_each (at, module) {
        if (can_contract(module, at) &&
            !spirv_find_decoration(module, at[2], SpvDecorationNoContraction))
            EMIT(&out, SpvOpDecorate, at[2], SpvDecorationNoContraction);
    }
    gll_emit_words(&out, (uint32_t)(module->end - rest), rest);
    *module = emit_read_back(&out);
}
