/* Hands out the layer's functions however a program looks for GL, and finds the driver's. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT, dlvsym and dladdr */
#include "layer/layer.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

typedef void *dlsym_fn(void *library, const char *name);

/* POSIX promises that the two kinds of pointer are alike; ISO C has no cast between them. */
typedef union address {
    void *data;
    layer_function *code;
} address;

#define LAYER_ROW(name, type) {#name, (layer_function *)(name)},
static const struct {
    const char *name;
    layer_function *ours;
} hooks[LAYER_HOOK_COUNT] = {LAYER_HOOKS(LAYER_ROW)};

/* With libglvnd or Mesa, one address serves every context. */
static layer_function *_Atomic drivers[LAYER_HOOK_COUNT];

static dlsym_fn *system_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5", "GLIBC_2.0"};
    static void *_Atomic found;
    for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
        found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return (dlsym_fn *)(address){.data = found}.code;
}

static layer_hook find_hook(const char *name)
{
    layer_hook hook = 0;
    while (hook < LAYER_HOOK_COUNT && strcmp(name, hooks[hook].name) != 0)
        hook++;
    return hook;
}

/* The first address holds for good, so its library must outlive the program's dlclose. */
static void remember(layer_hook hook, address found)
{
    if (!found.data || found.code == hooks[hook].ours || drivers[hook])
        return;
    Dl_info library;
    if (dladdr(found.data, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    drivers[hook] = found.code;
}

layer_function *gll_layer_driver(layer_hook hook)
{
    if (drivers[hook])
        return drivers[hook];
    remember(hook, (address){.data = system_dlsym()(RTLD_NEXT, hooks[hook].name)});
    for (layer_hook getter = 0; getter <= LAYER_glXGetProcAddressARB; getter++) {
        layer_get_proc_address_fn *get = (layer_get_proc_address_fn *)drivers[getter];
        if (get && !drivers[hook] && hook > LAYER_glXGetProcAddressARB)
            remember(hook, (address){.code = get(hooks[hook].name)});
    }
    return drivers[hook];
}

static layer_function *get_proc_address(layer_hook getter, const char *name)
{
    layer_get_proc_address_fn *get = (layer_get_proc_address_fn *)gll_layer_driver(getter);
    layer_function *theirs = get ? get(name) : NULL;
    layer_hook hook = theirs ? find_hook(name) : LAYER_HOOK_COUNT;
    if (hook == LAYER_HOOK_COUNT)
        return theirs;
    remember(hook, (address){.code = theirs});
    return hooks[hook].ours;
}

layer_function *eglGetProcAddress(const char *name)
{
    return get_proc_address(LAYER_eglGetProcAddress, name);
}

layer_function *glXGetProcAddress(const char *name)
{
    return get_proc_address(LAYER_glXGetProcAddress, name);
}

layer_function *glXGetProcAddressARB(const char *name)
{
    return get_proc_address(LAYER_glXGetProcAddressARB, name);
}

/* One hook calls several of the driver's functions, so all are taken from the library at once. */
__attribute__((noinline)) static void *look_up_hook(void *library, layer_hook wanted)
{
    dlsym_fn *look_up = system_dlsym();
    for (layer_hook hook = 0; hook < LAYER_HOOK_COUNT; hook++) {
        if (!drivers[hook])
            remember(hook, (address){.data = look_up(library, hooks[hook].name)});
    }
    /* This comes last so that dlerror speaks of it. A program that probes itself for GL must not
     * find the layer where there is no GL behind it. */
    address found = {.data = look_up(library, hooks[wanted].name)};
    if (found.code == hooks[wanted].ours && !drivers[wanted]) {
        found.data = look_up(RTLD_NEXT, hooks[wanted].name);
        remember(wanted, found);
    }
    return found.data ? (address){.code = hooks[wanted].ours}.data : NULL;
}

/* libepoxy, SDL and GLFW open the GL library themselves. The system's dlsym tells from its return
 * address who is asking, so it must be reached by a jump: see meson.build. */
__attribute__((visibility("default"))) void *dlsym(void *restrict handle, const char *restrict name)
{
    layer_hook hook = handle == RTLD_NEXT ? LAYER_HOOK_COUNT : find_hook(name);
    if (hook != LAYER_HOOK_COUNT)
        return look_up_hook(handle, hook);
    return system_dlsym()(handle, name);
}
