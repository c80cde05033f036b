#version 450
// Sums prefixes across a work group: shared memory and twelve barriers.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

shared uint sums[64];

void main()
{
    uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x;
    uint sum = src[4u * i] & 0xffffu;
    for (uint distance = 1u; distance < 64u; distance *= 2u) {
        sums[local] = sum;
        barrier();
        if (local >= distance)
            sum += sums[local - distance];
        barrier();
    }
    dst[i] = sum;
}
