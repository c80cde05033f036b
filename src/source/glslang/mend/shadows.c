/* The old shadow2D and its kin give a vec4, which depends on the texture's depth mode. SPIR-V's
 * comparisons give a float, so glslang repeats that, and alpha is no longer 1. The importer can
 * take the vector itself:
 *
 *     %s = OpImageSampleDrefImplicitLod %float ...
 *     %v = OpCompositeConstruct %v4float %s %s %s %s
 * becomes
 *     %v = OpImageSampleDrefImplicitLod %v4float ...
 *
 * vec4(texture(...)) looks just the same, so a stage that has both kinds of call is left alone.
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

static bool repeats(const uint32_t *at, uint32_t id)
{
    return spirv_op(at) == SpvOpCompositeConstruct && spirv_length(at) == 7 && at[3] == id &&
           at[4] == id && at[5] == id && at[6] == id;
}

void gll_mend_shadows(spirv_module *module)
{
    spirv_stream out = emit_header(module);
    const uint32_t *merged = NULL;
    spirv_for_each (at, module) {
        if (at == merged)
            continue;
        uint32_t *copy = gll_emit_copy(&out, at);
        if (compares(at) && repeats(at + spirv_length(at), at[2])) {
            merged = at + spirv_length(at);
            copy[1] = merged[1];
            copy[2] = merged[2];
        }
    }
    *module = emit_read_back(&out);
}
