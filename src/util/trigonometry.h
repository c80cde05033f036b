/* The constants of sines and arctangents, for the pass `trig` and for the back ends. */
#ifndef GLL_UTIL_TRIGONOMETRY_H
#define GLL_UTIL_TRIGONOMETRY_H

#define UTIL_PI 3.14159265358979323846

/* In three parts, the first two so short that their products are exact (Cody and Waite). */
static const float UTIL_MINUS_PI[] = {-3.140625f, -9.67502593994140625e-4f, -1.509957990978376e-7f};

/* Minimax polynomials, highest power first, each with its largest error before rounding. */
/* sin(x) / x in x^2, up to pi/2: 6.1e-9, relative. */
static const float UTIL_SINE[] = {2.60577342e-06f, -0.000198095998f, 0.00833306621f, -0.166666595f,
                                  1};
/* atan(x) / x in x^2, up to 1: 7.4e-7, relative. */
static const float UTIL_ARCTANGENT[] = {
    0.008105846f, -0.0377953121f, 0.0848396379f, -0.135445135f, 0.198978613f, -0.333284912f, 1};

#endif
