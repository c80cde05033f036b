/* The instructions that only approximate. If `errs` is set, each is as wrong as AMD's ISA manuals
 * allow, in a direction that its result's bits choose. Zeros, infinities and powers of two stay
 * exact, as in the manuals' examples. */
#ifndef GLL_SIM_APPROXIMATE_H
#define GLL_SIM_APPROXIMATE_H

#include "backend/amdgpu/sim/instruction.h"

/* v_rsq_f32, v_sqrt_f32, v_exp_f32 and v_log_f32 are within 1 ulp. */
float gll_sim_within_ulp(bool errs, double exact);

/* So is v_rcp_f32, and one step of Newton's iteration makes it correctly rounded. */
float gll_sim_reciprocal(bool errs, float x);

/* v_rcp_f64 and v_rsq_f64 are within 2^29 ulp. */
double gll_sim_estimate(bool errs, double exact);

/* v_sin_f32 and v_cos_f32 have no stated bound. They err by half of the 2^-11 that Vulkan allows a
 * sine, except at whole quarter turns. */
float gll_sim_sinusoid(bool errs, sim_chip chip, double (*function)(double), double turns);

#endif
