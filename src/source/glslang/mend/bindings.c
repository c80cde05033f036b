/* glslang gives every resource a binding and a set. This takes away those that the source lacks. */
#include "source/glslang/mend/mend.h"

#include "source/glslang/glslang.h"

static bool is_made_up(const uint32_t *at, bool has_sets)
{
    return spirv_op(at) == SpvOpDecorate &&
           ((at[2] == SpvDecorationBinding && at[3] == GLSLANG_NO_BINDING) ||
            (at[2] == SpvDecorationDescriptorSet && !has_sets));
}

void gll_mend_bindings(spirv_module *module, bool has_sets)
{
    spirv_stream out = emit_header(module);
    spirv_for_each (at, module) {
        if (!is_made_up(at, has_sets))
            gll_emit_copy(&out, at);
    }
    *module = emit_read_back(&out);
}
