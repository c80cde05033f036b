#include "source/write/write.h"

void gll_glsl_write(ir_shader *shader, const glsl_language *language, const char *comment,
                    util_text *out)
{
    (void)shader, (void)language, (void)comment, (void)out;
}
