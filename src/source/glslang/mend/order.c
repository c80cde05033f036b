/* glslang declares a global variable where the code first uses it. This moves them all below the
 * types and constants, in the order of the source. */
#include "source/glslang/mend/interface.h"
#include "source/glslang/mend/mend.h"

void gll_mend_order(spirv_module *module, const util_map *globals)
{
    mend_variables variables = gll_mend_list_variables(module, globals, MEND_AS_DECLARED);
    /* A line that stands before the first function is that function's. */
    const uint32_t *rest = module->functions;
    spirv_for_each_global (at, module) {
        if (spirv_op(at) == SpvOpLine && spirv_next(at) == module->functions)
            rest = at;
    }
    spirv_stream out = emit_header(module);
    spirv_for_each_before(at, module, rest)
    {
        if (spirv_op(at) != SpvOpVariable)
            gll_emit_copy(&out, at);
    }
    util_for_each (variable, &variables)
        gll_emit_copy(&out, variable->at);
    gll_emit_words(&out, (uint32_t)(module->end - rest), rest);
    *module = emit_read_back(&out);
}
