#version 450
// Counts a work group's values into 64 bins: atomics on shared memory.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

shared uint bins[64];

void main()
{
    uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x;
    bins[local] = 0u;
    barrier();
    for (uint word = 0u; word < 4u; word++)
        atomicAdd(bins[src[4u * i + word] >> 26], 1u);
    barrier();
    dst[i] = bins[local];
}
