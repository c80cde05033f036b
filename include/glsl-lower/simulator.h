/* Runs programs for gfx6, gfx8 and gfx9 without a GPU. A library of its own: glsl-lower-simulator.
 *
 * It launches the code as a driver would, decodes the bytes, and runs waves of 64 lanes. It is
 * stricter than hardware: code that lacks a wait or a wait state, or that reads a register it never
 * wrote, stops with GLL_ERROR_INTERNAL and the address of the instruction.
 */
#ifndef GLSL_LOWER_SIMULATOR_H
#define GLSL_LOWER_SIMULATOR_H

#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Like gll_program_run, on the calling thread. Each wave has the whole loop budget. A program for
 * another kind of target gives GLL_ERROR_ARGUMENT. */
GLL_API gll_status gll_simulator_run(const gll_program *program, const gll_dispatch *dispatch,
                                     gll_error *error);

/* Runs what GLL_FORMAT_HSACO wrote, from its bytes alone, with the registers that its kernel
 * descriptor asks for. A damaged object gives GLL_ERROR_INVALID, and so does wrong code in one. As
 * on hardware, the layouts of textures are not checked, and the buffers of loose uniforms, push
 * constants and inputs must lie apart from those that the shader writes. */
GLL_API gll_status gll_simulator_run_hsaco(const void *bytes, size_t size,
                                           const gll_dispatch *dispatch, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
