/* Weak stand-ins for the parts that are still to be linked in. */
#include "api/api.h"
#define WEAK __attribute__((weak))
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define MISSING(job) gll_fail(job, GLL_ERROR_UNSUPPORTED, 0, "%s is not built yet", __func__)
WEAK bool gll_backend_host(backend_target *target)
{
    return false;
}
WEAK void gll_backend_run(gll_job *job, const backend_code *code, const ir_interface *interface,
                          const ir_launch *launch)
{
    MISSING(job);
}
WEAK void gll_spirv_patch(gll_job *job, const void *bytes, size_t size, const lower_plan *plan,
                          util_text *out)
{
    MISSING(job);
}
