/* The old shadow2D and its kin give a vec4, which depends on the texture's depth mode. SPIR-V's
 * comparisons give a float, so legacy.c spells out the default mode. But the importer can take the
 * vector itself:
 *
 *     %s = OpImageSampleDrefImplicitLod %float ...
 *     %pair = OpCompositeConstruct %v2float %s %float_1
 *     %v = OpVectorShuffle %v4float %pair %pair 0 0 0 1
 * becomes
 *     %v = OpImageSampleDrefImplicitLod %v4float ...
 *
 * A source could spell the same, so a stage that also has the newer calls is left alone.
 */
#include "source/glslang/mend/mend.h"

unsigned gll_mend_find_lookups(const scan_token *tokens)
{
    unsigned found = 0;
    scan_for_each (token, tokens) {
        bool is_old = scan_starts_with(token, "shadow1D") || scan_starts_with(token, "shadow2D");
        bool is_new = scan_is(token, "texture") || scan_starts_with(token, "textureProj") ||
                      scan_starts_with(token, "textureLod") || scan_is(token, "textureOffset") ||
                      scan_starts_with(token, "textureGrad");
        if ((is_old || is_new) && scan_is(token + 1, "("))
            found |= is_old ? MEND_OLD_SHADOWS : MEND_NEW_LOOKUPS;
    }
    return found;
}

static bool compares(const uint32_t *at)
{
    SpvOp op = spirv_op(at);
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod;
}

static bool pairs(const uint32_t *at, uint32_t id)
{
    return spirv_op(at) == SpvOpCompositeConstruct && spirv_length(at) == 5 && at[3] == id &&
           spirv_op(spirv_next(at)) == SpvOpVectorShuffle && spirv_next(at)[3] == at[2];
}

void gll_mend_shadows(spirv_module *module)
{
    spirv_stream out = emit_header(module);
    spirv_for_each (at, module) {
        uint32_t *copy = gll_emit_copy(&out, at);
        if (compares(at) && pairs(spirv_next(at), at[2])) {
            at = spirv_next(spirv_next(at));
            copy[1] = at[1];
            copy[2] = at[2];
        }
    }
    *module = emit_read_back(&out);
}
