/* How the rows of the vector ALU are run, and the longer meanings that they call on. */
#ifndef GLL_SIM_VECTOR_H
#define GLL_SIM_VECTOR_H

#include "backend/amdgpu/sim/instruction.h"

/* The results of a vector ALU instruction, before EXEC picks among them. */
struct sim_lanes {
    uint32_t low[SIM_LANES];
    uint32_t high[SIM_LANES];
    uint32_t flag[SIM_LANES];
};

/* Its sources, with the modifiers applied. A mask has become 0 or 1 in each lane. */
struct sim_inputs {
    const uint32_t *low[4];
    const uint32_t *high[4];
    sim_chip chip;
    uint32_t condition;
    bool clamp;
    bool errs; /* see approximate.c below */
};

void gll_sim_execute_vector(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_read_lane(sim_wave *wave, const sim_instruction *instruction);
void gll_sim_write_lane(sim_wave *wave, const sim_instruction *instruction);

/* ---- real.c: the float instructions whose meaning takes more than a line. Floats travel as
 * doubles, and `width` says which of the two they are. ---- */

/* The bit of v_cmp_class's mask that stands for this value. */
unsigned gll_sim_class(uint64_t bits, unsigned width);

double gll_sim_significand(sim_chip chip, double x);
int gll_sim_exponent(sim_chip chip, double x);

/* The steps of a division: v_div_scale's two results, v_div_fmas and v_div_fixup. */
double gll_sim_divide_scale(unsigned width, double x, double denominator, double numerator);
bool gll_sim_divide_rescales(unsigned width, double denominator, double numerator);
double gll_sim_divide_fma(unsigned width, double x, double y, double z, bool rescale);
double gll_sim_divide_fix_up(unsigned width, double quotient, double denominator, double numerator);

/* ---- approximate.c: the instructions that only approximate. If `errs` is set, each is as wrong as
 * AMD's ISA manuals allow, in a direction that its result's bits choose. Zeros, infinities and
 * powers of two stay exact, as in the manuals' examples. ---- */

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
