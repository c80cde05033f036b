/* Finds GL through SDL2, twice: SDL closes the GL library in between. */
#include "check.h"

#include <SDL.h>

static gl_function *load(const char *name)
{
    union {
        void *data;
        gl_function *code;
    } address = {SDL_GL_GetProcAddress(name)};
    return address.code;
}

static int run_once(void)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return SKIP;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("glsl-lower", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
    int status = window && SDL_GL_CreateContext(window) ? check_layer_through(load) : SKIP;
    SDL_Quit();
    return status;
}

int main(void)
{
    int status = run_once();
    return status ? status : run_once();
}
