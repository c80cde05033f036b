/* Gives a fragment shader the execution modes whose layouts glslang was not shown. */
#include "source/glslang/mend/mend.h"

void gll_mend_modes(spirv_module *module, uint32_t modes)
{
    spirv_stream out = emit_header(module);
    spirv_for_each (at, module) {
        bool is_origin =
            spirv_op(at) == SpvOpExecutionMode &&
            (at[2] == SpvExecutionModeOriginLowerLeft || at[2] == SpvExecutionModeOriginUpperLeft);
        if (!is_origin || !(modes >> SpvExecutionModeOriginUpperLeft & 1))
            gll_emit_copy(&out, at);
        for (uint32_t mode = 0; is_origin && mode < 32; mode++) {
            if (modes >> mode & 1)
                EMIT(&out, SpvOpExecutionMode, at[1], mode);
        }
    }
    *module = emit_read_back(&out);
}
