#version 450
#extension GL_ARB_gpu_shader_int64 : require
// A texture, derivatives, discard, the newer built-ins, 64-bit integers and doubles in one shader.

struct Light {
    vec3 direction;
    double power;
};

layout(binding = 2) uniform sampler2D albedo;
uniform uint64_t seed;
uniform dvec2 origin;
uniform Light light;
layout(std140) uniform View {
    vec4 tint;
    double zoom;
};
layout(std140) uniform Fog {
    float density;
} fog;

flat in uvec4 a;
out vec4 color;

void main()
{
    vec2 place = gl_FragCoord.xy / 256.0;
    vec4 texel = texture(albedo, place) * tint;
    if (texel.a < fwidth(place.x) + dFdx(place.y))
        discard;

    uint64_t hash = (seed + a.x) * 0x9e3779b97f4a7c15ul;
    uint bits = bitfieldReverse(uint(hash >> 32)) ^ packUnorm4x8(texel);
    dvec2 point = origin + dvec2(place) / zoom;
    float tint = float(length(point) * light.power);
    int exponent;
    float fraction = frexp(tint, exponent);
    color = vec4(bitCount(bits), findMSB(bits), ldexp(fraction, exponent - 1),
                 fma(fog.density, light.direction.z, tint));
}
