/* Prints polyfills by name, for a program that builds its own shaders. */
#include "source/polyfill/define.h"
#include "source/polyfill/gl_targets.h"
#include "util/nearest.h"

typedef struct print_request {
    const char *const *names;
    size_t count;
    const char *target;
    const char *prefix;
    gll_write_fn *write;
    void *context;
} print_request;

static size_t find_by_name(gll_job *job, const char *name)
{
    if (!name)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "a built-in's name is null");
    util_nearest nearest = {.wanted = name, .length = strlen(name)};
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT && gll_polyfill_builtins[i].extension; i++) {
        if (strcmp(name, gll_polyfill_builtins[i].name) == 0)
            return i;
        gll_nearest_offer(&nearest, gll_polyfill_builtins[i].name);
    }
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "no polyfill for '%s'; the nearest is '%s'",
             name, nearest.best);
}

static polyfill_style style_for(const polyfill_target *target, const char *prefix)
{
    ir_type_set wide = target->es ? 0 : IR_TYPES_INT64 | IR_TYPES_DOUBLE;
    return (polyfill_style){
        .prefix = prefix,
        .types = IR_TYPES_INT32 | IR_TYPES_FLOAT32 | wide,
        .guarded_types = target->version >= 400 ? IR_TYPES_INT64 : wide,
    };
}

static void print(gll_job *job, void *context)
{
    const print_request *request = context;
    const polyfill_target *target = gll_find_gl_target(request->target);
    if (!target)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "polyfills need the target webgl2, gl330 or gl410");
    gll_polyfill_check_prefix(job, request->prefix);
    bool is_named[POLYFILL_BUILTIN_COUNT] = {0};
    for (size_t i = 0; i < request->count; i++)
        is_named[find_by_name(job, request->names[i])] = true;

    util_text out = {.arena = job->arena};
    polyfill_style style = style_for(target, request->prefix);
    gll_text_format(&out, "// Written by glsl-lower for %s.\n\n", target->name);
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT; i++) {
        const polyfill_builtin *builtin = &gll_polyfill_builtins[i];
        bool is_native = polyfill_is_in_version(builtin, target->version, target->es);
        if (is_named[i] && is_native && !request->prefix[0])
            gll_text_format(&out, "// %s has %s.\n\n", target->name, builtin->name);
        else if (request->count ? is_named[i] : builtin->extension && !is_native)
            gll_polyfill_define(&out, builtin, &style);
    }
    gll_polyfill_deliver(&out, request->write, request->context);
}

gll_status gll_polyfill_print(const char *const *names, size_t count, const char *target,
                              const char *prefix, gll_write_fn *write, void *context,
                              gll_error *error)
{
    if (!write || (count && !names))
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the names or the callback are null");
    print_request request = {names, count, target, prefix ? prefix : "gll_", write, context};
    return gll_job_run_once(0, print, &request, error);
}
