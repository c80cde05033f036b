#include "spirv/write/write.h"

void gll_spirv_write(ir_shader *shader, const gll_options *options, util_text *out)
{
    (void)shader, (void)options, (void)out;
}
