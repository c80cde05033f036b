#version 450
// Multiplies a tall matrix by one of 64 by 64: a long loop over a uniform and a strided load.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x, row = gl_WorkGroupID.x, column = gl_LocalInvocationID.x;
    precise float sum = 0.0;
    for (uint k = 0u; k < 64u; k++)
        sum += float(src[64u * row + k] & 0xffu) * float(src[64u * k + column] & 0xffu);
    dst[i] = floatBitsToUint(sum);
}
