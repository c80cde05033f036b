/* Finds the functions that a program would have called without the layer. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT, dlvsym and dladdr */
#include "layer/gl/drivers.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct layer_driver {
    void *library; /* for dlsym; or else */
    layer_getter *getter;
    layer_function *_Atomic functions[LAYER_NAME_COUNT]; /* found when first needed */
    layer_driver *next;
};

#define LAYER_HOOK(name, ...) #name,
#define LAYER_CALLED(name) #name,
static const char *const names[LAYER_NAME_COUNT] = {
#include "layer/gl/hooks.def"

#include "layer/gl/called.def"
};

/* The global libraries that come after the layer. */
static layer_driver global = {.library = RTLD_NEXT};

layer_dlsym *gll_layer_system_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5", "GLIBC_2.0"};
    static void *_Atomic found;
    for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
        found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return (layer_dlsym *)(layer_address){.data = found}.code;
}

layer_name gll_layer_find_hook(const char *name)
{
    layer_name hook = 0;
    while (hook < LAYER_HOOK_COUNT && strcmp(name, names[hook]) != 0)
        hook++;
    return hook;
}

bool gll_layer_is_export(layer_function *function)
{
    const void *address = (layer_address){.code = function}.data;
    Dl_info found, layer;
    return address && dladdr(address, &found) && found.dli_saddr == address &&
           dladdr(&global, &layer) && found.dli_fbase == layer.dli_fbase;
}

/* These two leave no failure of theirs for the program's dlerror. */
static void *open_loaded(const char *file)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    dlerror();
    return library;
}

static layer_address look_up(void *library, layer_name name)
{
    layer_address found = {.data = gll_layer_system_dlsym()(library, names[name])};
    dlerror();
    return gll_layer_is_export(found.code) ? (layer_address){0} : found;
}

/* The layer keeps the addresses that it finds, so it never closes the libraries that hold them. */
static void *hold_library_of(const void *symbol)
{
    Dl_info info;
    return symbol && dladdr(symbol, &info) ? open_loaded(info.dli_fname) : NULL;
}

static layer_driver *find_or_add(void *library, layer_getter *getter)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static layer_driver *drivers;
    pthread_mutex_lock(&lock);
    layer_driver *driver = drivers;
    while (driver && (driver->library != library || driver->getter != getter))
        driver = driver->next;
    if (!driver && (driver = malloc(sizeof *driver))) {
        *driver = (layer_driver){.library = library, .getter = getter, .next = drivers};
        drivers = driver;
    }
    pthread_mutex_unlock(&lock);
    return driver;
}

layer_driver *gll_layer_driver_of_getter(layer_getter *getter)
{
    return find_or_add(NULL, getter);
}

layer_driver *gll_layer_driver_of_symbol(const void *symbol)
{
    void *library = hold_library_of(symbol);
    return library ? find_or_add(library, NULL) : NULL;
}

/* ---- A driver's functions ---- */

/* A getter may take the address of a symbol, and so get the layer's. */
static layer_function *ask_getter(layer_getter *getter, layer_name name)
{
    layer_function *found = getter(names[name]);
    if (!gll_layer_is_export(found))
        return found;
    const void *asker = (layer_address){.code = (layer_function *)getter}.data;
    return gll_layer_function(gll_layer_driver_in_scope(name, asker), name);
}

/* A library need not export the newer functions, if it has a getter. */
static layer_function *ask_library(void *library, layer_name name)
{
    layer_function *found = look_up(library, name).code;
    for (layer_name i = 0; !found && i <= LAYER_glXGetProcAddressARB; i++) {
        layer_getter *getter = (layer_getter *)look_up(library, i).code;
        found = getter ? getter(names[name]) : NULL;
        found = gll_layer_is_export(found) ? NULL : found;
    }
    return found;
}

layer_function *gll_layer_function(layer_driver *driver, layer_name name)
{
    if (!driver)
        return NULL;
    if (!driver->functions[name]) {
        layer_address found = {.code = driver->getter ? ask_getter(driver->getter, name)
                                                      : ask_library(driver->library, name)};
        hold_library_of(found.data);
        driver->functions[name] = found.code;
    }
    return driver->functions[name];
}

/* ---- Who is calling ---- */

/* A loaded program or library: the one at `address` if that is set, else the one at `index`. */
typedef struct loaded_object {
    const void *address;
    unsigned index;
    char *file; /* from malloc; null if there is no such object */
} loaded_object;

static bool has_address(const struct dl_phdr_info *info, const void *address)
{
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int match_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    loaded_object *object = context;
    if (object->address ? !has_address(info, object->address) : object->index-- > 0)
        return false;
    object->file = strdup(info->dlpi_name);
    return true;
}

/* Gives false if there is no such object. Else `driver` is what it or its libraries define. */
static bool search_object(loaded_object object, layer_name hook, layer_driver **driver)
{
    dl_iterate_phdr(match_object, &object);
    if (!object.file)
        return false;
    void *library = open_loaded(object.file);
    free(object.file);
    if (library) {
        *driver = gll_layer_driver_of_symbol(look_up(library, hook).data);
        dlclose(library);
    }
    return true;
}

layer_driver *gll_layer_driver_in_scope(layer_name hook, const void *caller)
{
    if (look_up(RTLD_NEXT, hook).data)
        return &global;
    layer_driver *driver = NULL;
    if (caller)
        search_object((loaded_object){.address = caller}, hook, &driver);
    return driver;
}

static int count_changes(struct dl_phdr_info *info, size_t size, void *changes)
{
    (void)size;
    *(unsigned long long *)changes = info->dlpi_adds + info->dlpi_subs;
    return true;
}

/* A plug-in that was opened with RTLD_LOCAL has libraries that no one else sees. The search among
 * them is slow, so each thread remembers the answers until a library is loaded or unloaded. */
static layer_driver *search_for_driver(layer_name hook, const void *return_address)
{
    enum { REMEMBERED_CALLS = 61 };
    static _Thread_local struct call {
        const void *return_address;
        layer_name hook;
        unsigned long long changes;
        layer_driver *driver;
    } calls[REMEMBERED_CALLS];
    unsigned long long changes = 0;
    dl_iterate_phdr(count_changes, &changes);
    struct call *call = &calls[(uintptr_t)return_address % REMEMBERED_CALLS];
    if (call->return_address == return_address && call->hook == hook && call->changes == changes)
        return call->driver;

    /* After a tail call, the return address is that of the caller's caller. */
    layer_driver *driver = gll_layer_driver_in_scope(hook, return_address);
    for (unsigned i = 0; !driver && search_object((loaded_object){.index = i}, hook, &driver);)
        i++;
    *call = (struct call){return_address, hook, changes, driver};
    return driver;
}

layer_driver *gll_layer_driver_of_call(layer_name hook, const void *return_address)
{
    static _Atomic bool is_global[LAYER_HOOK_COUNT];
    if (is_global[hook])
        return &global;
    layer_driver *driver = search_for_driver(hook, return_address);
    if (driver == &global)
        is_global[hook] = true;
    return driver;
}
