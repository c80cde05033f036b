#version 450
// Each float operation and conversion on edge values, where processors and C libraries differ.
// With CONSTANT the operands are known when compiling, and it is the folders that compute.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer In { uvec4 src[]; };
layout(std430, binding = 1) writeonly buffer Out { uint dst[]; };

uint at;
void put(uint value) { dst[at++] = value; }
void put(float value) { put(floatBitsToUint(value)); }
void put(uint64_t value) { put(uint(value)); put(uint(value >> 32)); }
void put(double value) { put(doubleBitsToUint64(value)); }
void put(float16_t value) { put(uint(float16BitsToUint16(value))); }

#define ARITHMETIC(x, y, z)                                                                        \
    put(x + y); put(x - y); put(x * y); put(x / y); put(-x); put(abs(x)); put(sqrt(x));            \
    put(inversesqrt(x)); put(fma(x, y, z)); put(mod(x, y)); put(min(x, y)); put(max(x, y));        \
    put(floor(x)); put(roundEven(x)); put(fract(x)); put(mix(x, y, z)); put(x < y ? x : z);        \
    put(ldexp(x, int(w.w) >> 23)); put(frexp(x, exponent)); put(uint(exponent)); put(float(x));    \
    put(double(x)); put(float16_t(x)); put(uint(x)); put(uint(int(x))); put(uint64_t(x));

void apply(uvec4 w)
{
    int exponent;
    vec3 f = uintBitsToFloat(w.xyz);
    dvec3 d = dvec3(packDouble2x32(w.wx), packDouble2x32(w.zy), packDouble2x32(w.xz));
    f16vec3 h = uint16BitsToFloat16(u16vec3(w.xyz >> 16));
    ARITHMETIC(f.x, f.y, f.z)
    ARITHMETIC(d.x, d.y, d.z)
    ARITHMETIC(h.x, h.y, h.z)
    put(exp(f.x)); put(exp2(f.x)); put(log(f.x)); put(log2(f.x)); put(pow(f.x, f.y));
    put(sin(f.x)); put(cos(f.x)); put(atan(f.x)); put(atan(f.x, f.y));
    put(dot(f, f.zxy)); put(dot(d, d.zxy));
    put(packHalf2x16(f.xy)); put(unpackHalf2x16(w.x).y); put(packSnorm2x16(f.xy));
    put(float(w.x)); put(float(packUint2x32(w.xy))); put(double(packUint2x32(w.xy)));
}

void main()
{
    at = 256u * gl_GlobalInvocationID.x;
#ifdef CONSTANT
    apply(uvec4(CONSTANT));
#else
    apply(src[gl_GlobalInvocationID.x]);
#endif
}
