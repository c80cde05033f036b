#version 450
// Runs Euclid's algorithm: integer division in a loop whose lanes diverge.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint a = src[4u * i], b = src[4u * i + 1u] >> 12, steps = 0u;
    while (b != 0u) {
        uint rest = a % b;
        a = b;
        b = rest;
        steps++;
    }
    dst[i] = a << 8 | steps;
}
