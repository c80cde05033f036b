#include "source/prepare/prepare.h"

void gll_glsl_prepare(ir_shader *shader, const glsl_language *language)
{
    (void)shader, (void)language;
}
