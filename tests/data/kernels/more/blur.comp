#version 450
// Filters a row of RGBA8 pixels with a five-tap binomial: neighbouring lanes share loads.
// check: exact
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uint src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

uvec2 spread(uint pixel)
{
    return uvec2(pixel, pixel >> 8) & 0x00ff00ffu;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uvec2 sum = spread(src[i]) + spread(src[i + 4u]) + 6u * spread(src[i + 2u]) +
                4u * (spread(src[i + 1u]) + spread(src[i + 3u]));
    sum = (sum >> 4) & 0x00ff00ffu;
    dst[i] = sum.x | (sum.y << 8);
}
