#version 330 core
#extension GL_ARB_gpu_shader5 : enable
#pragma optimize(on)
#define JOIN(a, b) a ## b
#define TWICE(x) ((x) + \
                  (x))
#if defined(GL_core_profile) && (__VERSION__ >> 1) % 7 != 0x2 /* holds */
#define SCALE TWICE(JOIN(0, 7))
#elif !defined SCALE
#include "missing.h"
#else
#error no scale
#endif
#undef JOIN
#line 40 2
struct Light { bool on; float r[2]; };
uniform Lights { Light a, b; };
out vec4 colour;
void main() { colour = vec4(a == b, TWICE(0.7 * 10.0), __LINE__, __FILE__); }
