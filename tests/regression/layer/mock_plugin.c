/* A plug-in that links a GL library of its own, and also looks it up. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT */
#include <dlfcn.h>

const char *glGetString(unsigned name);

const char *run(void);

const char *run(void)
{
    const char *linked = glGetString(0);
    union {
        void *address;
        const char *(*call)(unsigned name);
    } found = {dlsym(RTLD_DEFAULT, "glGetString")};
    return found.address && found.call(0) == linked ? linked : "dlsym differs";
}
