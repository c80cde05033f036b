/* Opens libraries with RTLD_LOCAL, as Python, Java and Qt do, and prints what each one answers.
 * Usage: host run|symbol|getter LIBRARY... */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { GL_VENDOR = 0x1f00 };

typedef union function {
    void *address;
    const char *(*run)(void);
    const char *(*get_string)(unsigned name);
    void *(*getter)(const char *name);
} function;

static function find(void *library, const char *name)
{
    return (function){dlsym(library, name)};
}

static const char *ask(void *library, const char *way)
{
    if (strcmp(way, "run") == 0)
        return find(library, "run").run();
    if (strcmp(way, "symbol") == 0)
        return find(library, "glGetString").get_string(GL_VENDOR);
    return (function){find(library, "eglGetProcAddress").getter("glGetString")}.get_string(
        GL_VENDOR);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        puts(library ? ask(library, argv[1]) : dlerror());
    }
}
