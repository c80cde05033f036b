/* Takes a shader through the writers, and through Khronos's tools, before it is read afresh. */
#ifndef GLL_TESTS_DIFFERENTIAL_ROUTE_H
#define GLL_TESTS_DIFFERENTIAL_ROUTE_H

#include "util/job.h"
#include "util/text.h"

/* A route is the names of its steps with commas between, such as "spirv,opt,glsl". */
typedef enum route_state { ROUTE_READY, ROUTE_UNKNOWN_STEP, ROUTE_LACKS_TOOL } route_state;

route_state route_check(const char *route);

/* Whether a step may treat floats as GLL_RELAXED may. */
bool route_is_relaxed(const char *route);

/* From IR text to a SPIR-V module. The first writer runs the options' passes. */
util_text route_follow(gll_job *job, const char *route, const char *text,
                       const gll_options *options);

#endif
