#version 450
// Something for every pass to remove, on scalars and vectors of each width.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_INTEL_shader_integer_functions2 : require
#extension GL_AMD_shader_trinary_minmax : require
layout(binding = 0) buffer Values {
    dvec3 d; dmat2 m; u64vec2 ul; i64vec2 l; vec4 f; uvec2 u; ivec3 i; i16vec2 s; f16vec2 h; uint8_t b;
};

void main()
{
    ivec3 exponents;
    uvec2 high, low;
    f.xyz = ldexp(frexp(f.xyz, exponents), i) + ldexp(f.w, 3) - mod(f.xyz, 2.0) / f.w;
    f = exp(f) + log(f) + pow(f, f.wzyx) + sqrt(f) + inversesqrt(f) + mid3(f, f.yxwz, vec4(1.0));
    d = ldexp(frexp(d, i), exponents) - floor(d) + ceil(d) * trunc(d) / roundEven(d) + fract(d);
    d = mix(sign(d), mod(d, 3.0), dot(d, d)) + sqrt(d) + dvec3(m / d.x * dvec2(l), ul.x);
    i = bitCount(i) + bitfieldReverse(i) + bitfieldExtract(i, i.x, i.y) + findLSB(i) + findMSB(i);
    i = bitfieldInsert(i, i.zyx, 4, i.z) / i + i % 7 - i / -3 + i % i.x;
    umulExtended(uaddCarry(u, u.yx, high), usubBorrow(u, high, low), high, low);
    imulExtended(i.x, i.y, i.y, i.z);
    u = high / low + u % 10u + addSaturate(u, low) + absoluteDifference(i.xy, i.yz);
    u += average(u, low) + countLeadingZeros(u) + countTrailingZeros(u) + multiply32x16(u, low);
    u.x = packHalf2x16(unpackSnorm2x16(u.x)) + packSnorm2x16(unpackUnorm2x16(u.y));
    u.y = packUnorm2x16(unpackHalf2x16(u.x)) + packSnorm4x8(unpackUnorm4x8(u.y)) +
          packUnorm4x8(unpackSnorm4x8(u.x));
    ul = ul * ul.yx - ul / uint64_t(u.x) + (ul << i.x) + u64vec2(d.xy) + subtractSaturate(ul, ul.yx);
    l = l * i.x - l % l.yx + abs(l >> ul.x) + i64vec2(f.xy) + averageRounded(l, i64vec2(s));
    s = s / s.yx - s % int16_t(3) + i16vec2(l);
    h = h / h.yx - mod(h, h.yx) + exp(h) + f16vec2(d.xy) + f16vec2(l);
    b = b / uint8_t(u.x) - b;
}
