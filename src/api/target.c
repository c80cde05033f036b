/* The targets by name, and the passes that each needs. */
#include "api/api.h"
#include "source/polyfill/gl_targets.h"
#include "spirv/write/write.h"
#include "util/nearest.h"

#include <strings.h>

enum { HOST = -1 };

static const api_target TARGETS[] = {
    {"interp", "the reference interpreter", GLL_TARGET_INTERPRETER, 0},
    {"sse2", "x86-64, 4 lanes", GLL_TARGET_X86, BACKEND_SSE2},
    {"sse4.1", "x86-64 with SSE4.1, 4 lanes", GLL_TARGET_X86, BACKEND_SSE4_1},
    {"avx2", "x86-64 with AVX2, FMA, F16C, BMI1 and BMI2, 8 lanes", GLL_TARGET_X86, BACKEND_AVX2},
    {"host", "the best of those that this processor runs", GLL_TARGET_X86, HOST},
    {"gfx6", "AMD GCN 1 (Tahiti)", GLL_TARGET_AMDGPU, BACKEND_GFX6},
    {"gfx8", "AMD GCN 3 (Fiji)", GLL_TARGET_AMDGPU, BACKEND_GFX8},
    {"gfx9", "AMD GCN 5 (Vega, gfx900)", GLL_TARGET_AMDGPU, BACKEND_GFX9},
    {"gfx803", "Fiji and Polaris, the same as gfx8", GLL_TARGET_AMDGPU, BACKEND_GFX8},
    {"gfx900", "Vega 10, the same as gfx9", GLL_TARGET_AMDGPU, BACKEND_GFX9},
    {"gfx902", "Raven Ridge and Picasso", GLL_TARGET_AMDGPU, BACKEND_GFX902},
    {"gfx906", "Vega 20", GLL_TARGET_AMDGPU, BACKEND_GFX906},
    {"gfx90c", "Renoir and Cezanne", GLL_TARGET_AMDGPU, BACKEND_GFX90C},
    {"webgl2", "GLSL ES 3.00", GLL_TARGET_GLSL, 0},
    {"gl330", "GLSL 3.30", GLL_TARGET_GLSL, 1},
    {"gl410", "GLSL 4.10, as on macOS", GLL_TARGET_GLSL, 2},
};

static const api_target *host_target(void)
{
    backend_target best;
    bool is_x86 = gll_backend_host(&best);
    for (size_t i = 0; is_x86 && i < UTIL_COUNT(TARGETS); i++) {
        if (TARGETS[i].kind == GLL_TARGET_X86 && TARGETS[i].which == (int)best)
            return &TARGETS[i];
    }
    return &TARGETS[0];
}

bool gll_get_target(size_t index, gll_target_info *info)
{
    if (index >= UTIL_COUNT(TARGETS))
        return false;
    const api_target *target = &TARGETS[index];
    gll_target_kind kind = target->which == HOST ? host_target()->kind : target->kind;
    gll_target_info ours = {sizeof ours, target->name, target->description, kind};
    return UTIL_WRITE_SIZED(info, &ours);
}

/* The AMDGPU targets from `oldest` on, as "a, b and c". */
static const char *list_chips(gll_job *job, backend_target oldest)
{
    const char *list = NULL, *last = NULL;
    for (const api_target *target = TARGETS; target < TARGETS + UTIL_COUNT(TARGETS); target++) {
        if (target->kind != GLL_TARGET_AMDGPU || target->which < (int)oldest)
            continue;
        list = list ? UTIL_JOIN(job->scratch, list, ", ", last) : last;
        last = target->name;
    }
    return UTIL_JOIN(job->scratch, list, " and ", last);
}

/* A chip is never suggested, since one with a near name may have another encoding. */
static _Noreturn void refuse_target(gll_job *job, const char *name)
{
    enum { SLIP = 2 };
    util_nearest nearest = {.wanted = name, .length = strlen(name)};
    util_text others = {.arena = job->scratch};
    for (const api_target *target = TARGETS; target < TARGETS + UTIL_COUNT(TARGETS); target++) {
        gll_nearest_offer(&nearest, target->name);
        if (target->kind != GLL_TARGET_AMDGPU)
            gll_text_format(&others, "%s%s", others.size ? ", " : "", target->name);
    }
    if (nearest.distance <= SLIP && strncasecmp(name, "gf", 2) != 0 &&
        !util_starts_with(nearest.best, "gfx"))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "unknown target '%s'; did you mean '%s'?",
                 name, nearest.best);
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
             "unknown target '%.60s'; AMD's are %s, and the others %s", name,
             list_chips(job, BACKEND_GFX6), gll_text_string(&others));
}

const api_target *gll_api_target(gll_job *job, const char *name)
{
    for (const api_target *target = TARGETS; target < TARGETS + UTIL_COUNT(TARGETS); target++) {
        if (!strcmp(target->name, name))
            return target->which == HOST ? host_target() : target;
    }
    refuse_target(job, name);
}

void gll_api_require_hsa(gll_job *job, const api_target *target)
{
    if (target->kind != GLL_TARGET_AMDGPU || target->which < BACKEND_GFX8)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "the HSA runtime has no code objects for '%s'; the targets for hsaco are %s",
                 target->name, list_chips(job, BACKEND_GFX8));
}

lower_plan gll_api_plan(gll_job *job, const gll_options *options, const api_target *target,
                        dag_target *machine)
{
    lower_plan plan = {.flags = options->flags};
    gll_plan_add_names(job, &plan, options->passes);
    gll_plan_add_textures(job, &plan, options->textures, options->texture_count);
    if (target && (target->kind == GLL_TARGET_X86 || target->kind == GLL_TARGET_AMDGPU))
        gll_backend_plan(target->which, machine, &plan);
    if (target && target->kind == GLL_TARGET_GLSL)
        gll_plan_add_gl_target(job, &plan, gll_find_gl_target(target->name));
    gll_plan_add_lacks(job, &plan, options->lacks, options->lack_count);
    return plan;
}

lower_plan gll_api_plan_of(gll_job *job, const gll_options *options)
{
    const api_target *target = options->target ? gll_api_target(job, options->target) : NULL;
    return gll_api_plan(job, options, target, &(dag_target){0});
}

static void check_options(gll_job *job, void *options)
{
    gll_api_plan_of(job, options);
    gll_spirv_check_environment(job, ((const gll_options *)options)->target_env);
}

gll_status gll_options_check(const gll_options *options, gll_error *error)
{
    gll_options ours;
    if (!gll_api_read_options(&ours, options, error))
        return GLL_ERROR_ARGUMENT;
    return gll_job_run_once(0, check_options, &ours, error);
}
