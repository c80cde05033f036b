#version 450
// Adds up damped waves: sine, cosine, exponential and square root.
// check: each output byte within 1
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    vec2 p = unpackSnorm2x16(src[4u * i]) * 4.0;
    vec4 colour = vec4(0.5);
    for (int source = 0; source < 4; source++) {
        float r = length(p - vec2(source - 2, source & 1));
        colour += 0.125 * exp(-0.25 * r) * vec4(sin(3.0 * r), cos(2.0 * r), sin(r + p.x), 0.0);
    }
    dst[i] = packUnorm4x8(colour);
}
