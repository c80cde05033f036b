/* Finds ES 3.0 by linking. */
#include "check.h"

#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <stddef.h>

#include "egl_context.h"

int main(void)
{
    if (!make_egl_context(true))
        return SKIP;
    return check_layer((gl_function *[]){GL_FUNCTIONS(GL_ADDRESS)});
}
