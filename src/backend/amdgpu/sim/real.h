/* The float instructions whose meaning takes more than a line. Floats travel as doubles, and
 * `width` says which of the two they are. */
#ifndef GLL_SIM_REAL_H
#define GLL_SIM_REAL_H

#include "backend/amdgpu/sim/instruction.h"

/* The bit of v_cmp_class's mask that stands for this value. */
unsigned gll_sim_class(uint64_t bits, unsigned width);

double gll_sim_significand(sim_chip chip, double x);
int gll_sim_exponent(sim_chip chip, double x);

/* The steps of a division: v_div_scale's two results, v_div_fmas and v_div_fixup. */
double gll_sim_divide_scale(unsigned width, double x, double denominator, double numerator);
bool gll_sim_divide_rescales(unsigned width, double denominator, double numerator);
double gll_sim_divide_fma(unsigned width, double x, double y, double z, bool rescale);
double gll_sim_divide_fix_up(unsigned width, double quotient, double denominator, double numerator);

#endif
