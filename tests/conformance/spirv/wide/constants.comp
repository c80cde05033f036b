#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(constant_id = 0) const double D = 0.25;
layout(constant_id = 1) const int64_t L = -5000000000l;
layout(constant_id = 2) const int N = -3;
layout(constant_id = 3) const float F = 1.5;
layout(constant_id = 4) const bool B = true;

const int64_t product = int64_t(N) * L + 1;
const int narrowed = int(product >> 20) + N;
const i64vec3 vector = i64vec3(L, N, product);
const i64vec2 swizzled = vector.zx / i64vec2(7, N);
const uint64_t chosen = B ? uint64_t(L) : 1ul;
const int count = int(L % 4) + 5;

double scaled(double x) { return x * F + D + narrowed; }

void main()
{
    double table[count];
    for (int i = 0; i < count; i++)
        table[i] = real(i);
    put(table[count - 1]);
    put(scaled(real(0)));
    put(u64vec2(swizzled));
    put(vector.y + narrowed);
    put(chosen);
    put(product < L);
    put(double(float(D)));
}
