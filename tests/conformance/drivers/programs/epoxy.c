/* Finds GL through libepoxy, which opens the libraries itself. */
#include "check.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "egl_context.h"

int main(void)
{
    if (!make_egl_context(false))
        return SKIP;
    return check_layer((gl_function *[]){GL_FUNCTIONS(GL_ADDRESS)});
}
