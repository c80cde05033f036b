/* A program with no GL must see no change in dlsym. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    /* The next dlsym after this program is the layer's; the next after the layer is libc's. */
    if (dlsym(RTLD_NEXT, "dlsym") != dlsym(RTLD_DEFAULT, "dlsym")) {
        puts("RTLD_NEXT does not count from its caller");
        return 1;
    }
    if (dlsym(RTLD_DEFAULT, "eglGetProcAddress") || !dlerror()) {
        puts("the layer offers a GL that is not there");
        return 1;
    }
    return 0;
}
