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

#ifdef __cplusplus
}
#endif

#endif
