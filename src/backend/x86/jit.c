/* Runs x86 code: what the processor has, executable memory, and the call itself. */
#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS and MAP_POPULATE */
#include "backend/x86/machine.h"
#include "backend/x86/x86.h"

#include <errno.h>
#include <sys/mman.h>

#if defined(__x86_64__) && defined(__LP64__) && __has_include(<sys/platform/x86.h>)
/* glibc has read CPUID already, which in a virtual machine takes tens of microseconds. */
#include <sys/platform/x86.h>
#define HAS(glibc_name, compiler_name) CPU_FEATURE_ACTIVE(glibc_name)
#elif defined(__x86_64__) && defined(__LP64__)
#define HAS(glibc_name, compiler_name) __builtin_cpu_supports(compiler_name)
#else
#define HAS(glibc_name, compiler_name) false
#endif

bool gll_x86_host(backend_target *target)
{
    /* Not every compiler can ask for F16C, but every processor with FMA has it. */
    bool has_sse4_1 = HAS(SSSE3, "ssse3") && HAS(SSE4_1, "sse4.1");
    bool has_avx2 = has_sse4_1 && HAS(AVX2, "avx2") && HAS(FMA, "fma") && HAS(F16C, "fma") &&
                    HAS(BMI1, "bmi") && HAS(BMI2, "bmi2");
    *target = has_avx2 ? BACKEND_AVX2 : has_sse4_1 ? BACKEND_SSE4_1 : BACKEND_SSE2;
    return HAS(SSE2, "sse2");
}

typedef struct mapping {
    void *pages;
    size_t size;
} mapping;

static void unmap(void *resource)
{
    const mapping *mapped = resource;
    munmap(mapped->pages, mapped->size);
}

const uint8_t *gll_x86_map(util_arena *arena, const uint8_t *code, size_t size)
{
    enum { ONE_PAGE = 4096 }; /* whose fault costs less than populating it */
    mapping *mapped = UTIL_NEW(arena, mapping);
    mapped->size = size;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size > ONE_PAGE ? MAP_POPULATE : 0);
    mapped->pages = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (mapped->pages == MAP_FAILED)
        gll_fail(arena->job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory for code");
    gll_arena_on_destroy(arena, unmap, mapped);

    memcpy(mapped->pages, code, size);
    if (mprotect(mapped->pages, size, PROT_READ | PROT_EXEC) != 0)
        gll_fail(arena->job, errno == ENOMEM ? GLL_ERROR_OUT_OF_MEMORY : GLL_ERROR_UNSUPPORTED,
                 GLL_NOWHERE, "the system refuses to make generated code executable");
    return mapped->pages;
}

void gll_x86_require_host(gll_job *job, backend_target target)
{
    static const char *const needs[] = {
        [BACKEND_SSE2] = "'sse2', which needs x86-64",
        [BACKEND_SSE4_1] = "'sse4.1', which needs SSSE3 and SSE4.1",
        [BACKEND_AVX2] = "'avx2', which needs AVX2, FMA, F16C, BMI1 and BMI2",
    };
    backend_target best;
    if (!gll_x86_host(&best) || best < target)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, "this processor cannot run target %s",
                 needs[target]);
}

/* Generated code has no type signature for the sanitizer to read ahead of its entry. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static int
call(const uint8_t *code, const x86_launch *launch)
{
    x86_entry *entry;
    memcpy(&entry, &code, sizeof entry);
    return entry(launch);
}

bool gll_x86_call(const backend_code *code, const ir_launch *launch, void *workspace)
{
    if (launch->group_count == 0)
        return true;
    uint64_t row = launch->first_group / launch->groups[0];
    x86_launch arguments = {
        .buffers = (uintptr_t)launch->buffers,
        .workspace = (uintptr_t)workspace,
        .group_count = launch->group_count,
        .first_group = {(uint32_t)(launch->first_group % launch->groups[0]),
                        (uint32_t)(row % launch->groups[1]), (uint32_t)(row / launch->groups[1])},
        .groups = {launch->groups[0], launch->groups[1], launch->groups[2]},
        .invocations = launch->invocations,
        .loop_budget = launch->loop_budget,
    };
    if (launch->is_hostile)
        gll_ir_fill_with_garbage((gll_buffer){workspace, code->workspace_bytes});
    return call(code->bytes, &arguments) == GLL_OK;
}
