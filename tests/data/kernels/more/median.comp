#version 450
// Finds the median of eight half words by insertion sort: a local array with varying indices.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint sorted[8];
    for (int count = 0; count < 8; count++) {
        uint value = bitfieldExtract(src[4u * i + uint(count / 2)], count % 2 * 16, 16);
        int at = count;
        for (; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    dst[i] = sorted[3] + sorted[4];
}
