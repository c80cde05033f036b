/* The GL layer stands between a program and its driver, adds extensions to the driver's list, and
 * rewrites the shaders that use them. It keeps nothing about contexts or shaders.
 *
 * These are the ways in. A program that links GL reaches the exported functions, which find its
 * driver from the call. One that asks a library or a getter is given a stub, which belongs to that
 * driver alone.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT and RTLD_DEFAULT */
#include "layer/gl/handlers.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

#define RETURN_VALUE return
#define RETURN_VOID
#define NO_VALUE 0
#define NO_VOID

/* A program that meets more drivers than this is given their own functions. */
/* clang-format off */
#define FOR_EACH_STUB(DO, ...)                                                                     \
    DO(0, __VA_ARGS__) DO(1, __VA_ARGS__) DO(2, __VA_ARGS__) DO(3, __VA_ARGS__)                    \
    DO(4, __VA_ARGS__) DO(5, __VA_ARGS__) DO(6, __VA_ARGS__) DO(7, __VA_ARGS__)                    \
    DO(8, __VA_ARGS__) DO(9, __VA_ARGS__) DO(10, __VA_ARGS__) DO(11, __VA_ARGS__)                  \
    DO(12, __VA_ARGS__) DO(13, __VA_ARGS__) DO(14, __VA_ARGS__) DO(15, __VA_ARGS__)
/* clang-format on */
enum { STUB_COUNT = 16 };

static layer_driver *_Atomic stub_owners[STUB_COUNT];

#define DEFINE_STUB(index, name, handler, kind, result, parameters, arguments)                     \
    static result name##_##index parameters                                                        \
    {                                                                                              \
        layer_driver *driver = stub_owners[index];                                                 \
        RETURN_##kind gll_layer_##handler(driver, DRIVER(driver, name), LAYER_LIST arguments);     \
    }

/* Only a program that tests a weak symbol can call GL and have no driver. */
#define LAYER_HOOK(name, handler, kind, result, parameters, arguments)                             \
    FOR_EACH_STUB(DEFINE_STUB, name, handler, kind, result, parameters, arguments)                 \
    result name parameters                                                                         \
    {                                                                                              \
        layer_driver *driver =                                                                     \
            gll_layer_driver_of_call(LAYER_##name, __builtin_return_address(0));                   \
        if (!driver)                                                                               \
            return NO_##kind;                                                                      \
        RETURN_##kind gll_layer_##handler(driver, DRIVER(driver, name), LAYER_LIST arguments);     \
    }
#include "layer/gl/hooks.def"
#undef LAYER_HOOK

#define STUB_ADDRESS(index, name) (layer_function *)name##_##index,
static layer_function *const stubs[LAYER_HOOK_COUNT][STUB_COUNT] = {
#define LAYER_HOOK(name, ...) {FOR_EACH_STUB(STUB_ADDRESS, name)},
#include "layer/gl/hooks.def"
#undef LAYER_HOOK
};

/* The stub that leads to `theirs`, or else `theirs` itself. */
static layer_function *stand_in(layer_driver *driver, layer_name hook, layer_function *theirs)
{
    if (!theirs || gll_layer_function(driver, hook) != theirs)
        return theirs;
    for (unsigned i = 0; i < STUB_COUNT; i++) {
        layer_driver *owner = NULL;
        if (atomic_compare_exchange_strong(&stub_owners[i], &owner, driver) || owner == driver)
            return stubs[hook][i];
    }
    return theirs;
}

layer_function *gll_layer_get_proc_address(layer_driver *driver, layer_getter *theirs,
                                           const char *name)
{
    layer_function *found = theirs(name);
    layer_name hook = found ? gll_layer_find_hook(name) : LAYER_HOOK_COUNT;
    if (hook == LAYER_HOOK_COUNT)
        return found;
    driver = gll_layer_driver_of_getter(theirs);
    if (driver && gll_layer_is_export(found))
        found = gll_layer_function(driver, hook);
    return stand_in(driver, hook, found);
}

__attribute__((noinline)) static layer_address look_up_hook(void *handle, const char *name,
                                                            layer_name hook, const void *caller)
{
    layer_address found = {.data = gll_layer_system_dlsym()(handle, name)};
    if (!found.data)
        return found;
    if (!gll_layer_is_export(found.code))
        return (layer_address){
            .code = stand_in(gll_layer_driver_of_symbol(found.data), hook, found.code)};
    if (gll_layer_driver_in_scope(hook, NULL))
        return found;

    /* A program that probes itself for GL must not find the layer with no GL behind it. */
    layer_driver *driver = handle == RTLD_DEFAULT ? gll_layer_driver_in_scope(hook, caller) : NULL;
    found.code = stand_in(driver, hook, gll_layer_function(driver, hook));
    if (!found.code)
        gll_layer_system_dlsym()(RTLD_NEXT, name); /* fails, so that dlerror says why */
    return found;
}

/* libepoxy, SDL and GLFW open the GL library themselves. The system's dlsym tells from its return
 * address who is asking, so it must be reached by a jump: see meson.build. */
LAYER_EXPORT void *dlsym(void *restrict handle, const char *restrict name)
{
    layer_name hook = handle == RTLD_NEXT ? LAYER_HOOK_COUNT : gll_layer_find_hook(name);
    if (hook != LAYER_HOOK_COUNT)
        return look_up_hook(handle, name, hook, __builtin_return_address(0)).data;
    return gll_layer_system_dlsym()(handle, name);
}
