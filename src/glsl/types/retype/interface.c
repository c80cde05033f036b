#include "glsl/types/retype/interface.h"

void gll_reshape_interface(ir_shader *shader)
{
    (void)shader;
}
