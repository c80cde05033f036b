/* Finds GL through GLFW, which takes glXGetProcAddress from dlsym. */
#include "check.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

int main(void)
{
    if (!glfwInit())
        return SKIP;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    GLFWwindow *window = glfwCreateWindow(64, 64, "glsl-lower", NULL, NULL);
    if (!window)
        return SKIP;
    glfwMakeContextCurrent(window);
    int status = check_layer_through(glfwGetProcAddress);
    glfwTerminate();
    return status;
}
