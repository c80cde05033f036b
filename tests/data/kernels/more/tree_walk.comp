#version 450
// Walks down a decision tree of twelve levels: each load's address depends on the last.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint key = src[4u * i], node = 1u;
    while (node < 4096u) {
        node = 2u * node + (key < src[node] ? 0u : 1u);
        key = key * 0x9e3779b1u + 1u;
    }
    dst[i] = node;
}
