#version 450
// Shows the lowest bits of each double, which any loss of precision would change.
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 0) const double offset = 0.0lf;
layout(binding = 1) uniform Given { dvec2 origin; dvec3 weights; double zoom; };
layout(location = 0) flat in dvec3 weighted;
#ifdef FEWER // Only the vertex stage then splits `weighted`, to make room for `beside`.
const double beside = 0.3lf;
#else
layout(location = 1, component = 2) flat in double beside;
#endif
layout(location = 2) flat in dvec4 passed;
layout(location = 4) flat in uint64_t salt;
layout(location = 0) out vec4 color;

uint bits(double value)
{
    uvec2 words = unpackDouble2x32(value);
    return words.x + words.y;
}

void main()
{
    precise double shade = beside * gl_FragCoord.x + offset;
    uint mixed = bits(shade) + uint(salt >> 20) + bits(weights.z) * uint(gl_FragCoord.y);
    for (int i = 0; i < 4; i++)
        mixed = mixed * 31u + bits(passed[i]) + bits(weighted[i % 3]);
    color = unpackUnorm4x8(mixed);
}
